"""A player's page, and the ledger's entries."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib import admin
from django.db.models import BooleanField, Q, QuerySet, Value
from django.db.models.expressions import RawSQL
from django.http import HttpRequest

from accounts.admin.branding import TERMS_ACCEPTED
from accounts.admin.cash import PLAYER, Adjust, Deposit, PayOut
from accounts.admin.common.actions import FormAction
from accounts.admin.common.base import ReadOnlyAdmin, Section
from accounts.admin.common.columns import Amount, Column, Link, Time
from accounts.admin.invitations import Invite
from accounts.admin.player_status import Block, FlagTest, Unblock, UnflagTest
from accounts.admin.players import editing, finding, leaving, panels, sections
from accounts.admin.protection import ImposeLimits, StartBreak, limits_section
from accounts.calendar import days
from accounts.core.web import signed_in
from accounts.identity import records
from accounts.ledger import descriptions, game, statement
from accounts.models import Entry, Wallet
from accounts.protection import breaks

STATEMENT_ROWS = 20

# These buttons stand beside what they change. The others are at the top of the page.
_IN_PANELS: dict[str, Sequence[FormAction]] = {
    "identity": (editing.EditDetails(), editing.SetVerification()),
    "account": (
        editing.SetTier(),
        editing.SetTags(),
        Invite(),
        leaving.Export(),
        leaving.Close(),
        leaving.Reopen(),
        leaving.Erase(),
    ),
    "notes": (editing.AddNote(),),
}


def _status(wallet: Wallet) -> str:
    if not wallet.player.is_active:
        return "Erased" if records.of(wallet.player).erased_at else "Closed"
    if getattr(wallet, "is_on_break", False):
        return wallet.get_break_kind_display()
    return "Blocked" if wallet.blocked_reason else "In debt" if wallet.balance < 0 else "Active"


def _verification(wallet: Any) -> str:
    return panels.verification(records.of(wallet.player), wallet.today)


_RECORD_COLUMNS = (
    Column(lambda wallet: records.of(wallet.player).legal_name, "legal name"),
    Column(lambda wallet: records.of(wallet.player).member_number, "member number"),
    Column(lambda wallet: records.of(wallet.player).tier, "tier"),
    Column(_verification, "verification"),
)


@admin.register(Wallet)
class WalletAdmin(ReadOnlyAdmin):
    list_display = (
        Column("player"),
        Amount("balance"),
        Column(_status, "status"),
        "is_test",
        "blocked_reason",
    )
    details: Sequence[str | Column] = (
        Column(breaks.describe, "latest break"),
        Time("player.last_login", "last sign-in"),
        TERMS_ACCEPTED,
    )
    record_template = "admin/players/player.html"
    list_select_related = ("player__record__tier",)
    list_filter = ("is_test",)
    search_help_text = "Name, member number, email or id"
    related = {"accounts.cashmovement": "wallet"}
    form_actions: Sequence[FormAction] = (
        Deposit(),
        PayOut(),
        Adjust(),
        ImposeLimits(),
        StartBreak(),
        Block(),
        Unblock(),
        FlagTest(),
        UnflagTest(),
        *(action for actions in _IN_PANELS.values() for action in actions),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        is_on_break = RawSQL("break_until > clock_timestamp()", (), BooleanField())
        wallets: QuerySet[Any] = (
            super().get_queryset(request).annotate(is_on_break=is_on_break, today=Value(days.today()))
        )
        return wallets

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        player, *rest = super().get_list_display(request)
        return [player, *_RECORD_COLUMNS, *rest]

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [*self._record_filters(request), *super().get_list_filter(request)]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        names = {each.parameter_name for each in self._record_filters(request)}
        return value.isprintable() if lookup in names else super().lookup_allowed(lookup, value, request)

    def _record_filters(self, request: HttpRequest | None) -> list[Any]:
        sees_tags = request and request.user.has_perm(panels.WHOLE_RECORD)
        return [finding.VerificationFilter, finding.TierFilter, *([finding.TagFilter] if sees_tags else [])]

    def get_sections(self, request: HttpRequest, record: Wallet) -> Iterator[Section | None]:
        yield limits_section(record)
        yield from super().get_sections(request, record)

    def matches(self, term: str) -> Iterator[Q]:
        # Read as an id too, player16 or member 0018 would bring up a stranger beside them.
        if not finding.names_someone(term):
            yield from super().matches(term)
        yield from finding.matches(term)

    def record_context(self, request: HttpRequest, record: Wallet) -> dict[str, Any]:
        shown = statement.page_context(signed_in(request), record.pk, request.GET, STATEMENT_ROWS)
        context = super().record_context(request, record)
        buttons = dict(context["buttons"])
        context["panel_buttons"] = {
            panel: [(each.label, buttons.pop(each.label)) for each in actions if each.label in buttons]
            for panel, actions in _IN_PANELS.items()
        }
        # An erased account can never be used again, but may still need an adjustment after a correction.
        is_erased = records.of(record.player).erased_at
        context["buttons"] = [each for each in buttons.items() if not is_erased or each[0] == Adjust.label]
        lists = (
            *sections.registered(request, record),
            *context["sections"],
            sections.sign_ins(request, record),
        )
        context["sections"] = [each for each in lists if each and each.rows]
        return context | shown | panels.context(signed_in(request), record.player)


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
