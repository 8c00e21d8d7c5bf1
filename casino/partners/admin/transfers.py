"""Partners' transfers, and what a player's page says of their partner."""

from collections.abc import Iterator

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest

from accounts.admin.common.base import ReadOnlyAdmin, Section
from accounts.admin.common.columns import Amount, Column, Link, Time
from accounts.admin.players import sections
from accounts.models import Wallet
from casino.partners import personal
from casino.partners.models import Partner, PartnerPlayer, Transfer

PARTNER = Link("partners.partner", "partner_id", "partner", "partner.name")


@admin.register(Transfer)
class TransferAdmin(ReadOnlyAdmin):
    list_display = (
        "id",
        Time("created_at", "time"),
        PARTNER,
        "external_id",
        Link("accounts.wallet", "player_id", "player", "player.user.username"),
        "direction",
        Amount("amount"),
        Amount("balance_after"),
    )
    details = (
        Link("accounts.cashmovement", "cash_id", "cash movement"),
        "gaming_day",
        Column(lambda transfer: "Test" if transfer.is_test else "Real", "money"),
    )
    list_select_related = ("partner", "player__user")
    list_filter = ("partner", "direction")
    lookups = ("partner", "player")
    search_help_text = "Id, player, partner's id or YYYY-MM-DD"
    player_field = "player"
    day_field = "gaming_day"
    time_field = "created_at"

    def matches(self, term: str) -> Iterator[Q]:
        yield from super().matches(term)
        # Both indexes start with the partner.
        theirs = Q(partner__in=list(Partner.objects.values_list("pk", flat=True)), external_id=term)
        yield theirs
        yield Q(player__in=list(PartnerPlayer.objects.filter(theirs).values_list("pk", flat=True)))


def partner_section(request: HttpRequest, wallet: Wallet) -> Section | None:
    if wallet.partner_id is None:
        return None
    player = PartnerPlayer.objects.select_related("partner").get(pk=wallet.pk)
    known_as = "Erased" if player.external_id.startswith(personal.ERASED) else player.external_id
    row = [PARTNER.seen_by(request.user)(player), known_as]
    return Section("Partner", ["partner", "its id for this player"], [row], has_more=False, url="")


sections.register(partner_section)
