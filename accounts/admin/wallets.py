"""A player's page, and the ledger's entries."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib import admin
from django.db.models import BooleanField, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.http import HttpRequest

from accounts.admin.branding import TERMS_ACCEPTED
from accounts.admin.cash import PLAYER, Adjust, Deposit, PayOut
from accounts.admin.common.base import ReadOnlyAdmin, Section
from accounts.admin.common.columns import Amount, Column, Link, Time
from accounts.admin.player_status import Block, FlagTest, Unblock, UnflagTest
from accounts.admin.protection import ImposeLimits, StartBreak, limits_section
from accounts.core.web import signed_in
from accounts.ledger import descriptions, game, statement
from accounts.models import Entry, Wallet
from accounts.models.people import name_key
from accounts.protection import breaks

STATEMENT_ROWS = 20


def _status(wallet: Wallet) -> str:
    if not wallet.player.is_active:
        return "Cannot sign in"
    if getattr(wallet, "is_on_break", False):
        return wallet.get_break_kind_display()
    return "Blocked" if wallet.blocked_reason else "In debt" if wallet.balance < 0 else "Active"


@admin.register(Wallet)
class WalletAdmin(ReadOnlyAdmin):
    list_display = (
        Column("player"),
        Amount("balance"),
        Column(_status, "status"),
        "is_test",
        "blocked_reason",
    )
    details = (
        Column(breaks.describe, "latest break"),
        Time("player.last_login", "last sign-in"),
        TERMS_ACCEPTED,
    )
    record_template = "admin/cash/player.html"
    list_select_related = ("player",)
    list_filter = ("is_test",)
    search_help_text = "Id, or start of a name"
    related = {"accounts.cashmovement": "wallet"}
    form_actions = (
        Deposit(),
        PayOut(),
        Adjust(),
        ImposeLimits(),
        StartBreak(),
        Block(),
        Unblock(),
        FlagTest(),
        UnflagTest(),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        is_on_break = RawSQL("break_until > clock_timestamp()", (), BooleanField())
        wallets: QuerySet[Any] = super().get_queryset(request).annotate(is_on_break=is_on_break)
        return wallets

    def get_sections(self, request: HttpRequest, record: Wallet) -> Iterator[Section | None]:
        yield limits_section(record)
        yield from super().get_sections(request, record)

    def matches(self, term: str) -> Iterator[Q]:
        yield from super().matches(term)
        yield Q(player__username_key__startswith=name_key(term))

    def record_context(self, request: HttpRequest, record: Wallet) -> dict[str, Any]:
        shown = statement.page_context(signed_in(request), record.pk, request.GET, STATEMENT_ROWS)
        return super().record_context(request, record) | shown


class _BetLink(Column):
    """The game registers its bets only after this module is imported, so the link is made for each page."""

    def seen_by(self, user: Any) -> Column:
        return Link(game.registered().bet_model, "bet_id", "bet").seen_by(user)


class _KindFilter(admin.ChoicesFieldListFilter):
    """The ledger has one kind of entry for a withdrawal that is put back, whoever stopped it."""

    def choices(self, changelist: Any) -> Iterator[Any]:
        for choice in super().choices(changelist):
            if choice["display"] == Entry.Kind.RELEASE.label:
                choice["display"] = "Withdrawal declined or cancelled"
            yield choice


@admin.register(Entry)
class EntryAdmin(ReadOnlyAdmin):
    list_display = (
        "id",
        Time("created_at", "time"),
        PLAYER,
        Column("heading", "kind"),
        Amount("amount"),
        Amount("balance_after"),
        Column("description"),
    )
    details = (
        _BetLink("bet_id"),
        Link("accounts.cashmovement", "cash_id", "cash movement"),
        Link("accounts.entry", "reverses_id", "reverses entry"),
        "book",
        "sequence",
        "gaming_day",
        "is_test",
    )
    list_select_related = ("wallet__player",)
    list_filter = (("kind", _KindFilter),)
    lookups = ("wallet", "cash", "bet_id")
    search_help_text = "Id, player or YYYY-MM-DD"
    player_field = "wallet"
    day_field = "gaming_day"
    time_field = "created_at"

    def prepare_rows(self, rows: Sequence[Entry]) -> None:
        descriptions.describe(rows)
