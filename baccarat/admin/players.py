"""Adds play to the player's page."""

from collections.abc import Iterator

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest

from accounts.admin.common.base import SECTION_ROWS, Section
from accounts.admin.common.columns import Column, admin_url
from accounts.admin.wallets import WalletAdmin
from accounts.core import money
from accounts.models import Wallet
from baccarat.admin import maximums
from baccarat.models import Bet
from baccarat.records import player_totals

_HEADINGS = ["money", "rounds", "turnover", "average bet", "theoretical house win", "actual house win"]

admin.site.unregister(Wallet)


@admin.register(Wallet)
class PlayerAdmin(WalletAdmin):
    related = {"baccarat.session": "player", **WalletAdmin.related}
    details = (*WalletAdmin.details, Column(maximums.describe, "maximum stakes"))
    form_actions = (*WalletAdmin.form_actions, maximums.ChangePlayerMaximums())

    def get_sections(self, request: HttpRequest, record: Wallet) -> Iterator[Section | None]:
        if request.user.has_perm("baccarat.view_bet"):
            rows = [_row(totals) for totals in player_totals.of(record.pk)]
            yield Section("All play", _HEADINGS, rows, has_more=False, url="")
        yield from super().get_sections(request, record)
        url = f"{admin_url('baccarat.bet', 'changelist')}?player={record.pk}"
        yield self.section(request, "baccarat.bet", Q(pk__in=_latest_bets(record.pk)), url)


def _latest_bets(player_id: int) -> list[int]:
    """In order of round, as the player's index is. The player is matched as a range, so that no other index will do."""
    bets = Bet.objects.filter(player__gte=player_id, player__lte=player_id).order_by(
        "-player_id", "-round_id"
    )
    return list(bets.values_list("pk", flat=True)[: SECTION_ROWS + 1])


def _row(totals: player_totals.Totals) -> list[str]:
    amounts = totals.turnover, totals.average_bet, totals.theoretical_win, totals.actual_win
    return ["Test" if totals.is_test else "Real", f"{totals.rounds:,}", *map(money.display, amounts)]
