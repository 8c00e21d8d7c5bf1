"""Adds play to the player's page."""

from collections.abc import Iterator

from django.contrib import admin
from django.http import HttpRequest

from accounts.admin.common.base import Section
from accounts.admin.wallets import WalletAdmin
from accounts.core import money
from accounts.models import Wallet
from baccarat.records import player_totals

_HEADINGS = ["money", "rounds", "turnover", "average bet", "theoretical house win", "actual house win"]

admin.site.unregister(Wallet)


@admin.register(Wallet)
class PlayerAdmin(WalletAdmin):
    related = {"baccarat.session": "player", **WalletAdmin.related, "baccarat.bet": "player"}

    def get_sections(self, request: HttpRequest, record: Wallet) -> Iterator[Section | None]:
        if request.user.has_perm("baccarat.view_bet"):
            rows = [_row(totals) for totals in player_totals.of(record.pk)]
            yield Section("All play", _HEADINGS, rows, has_more=False, url="")
        yield from super().get_sections(request, record)


def _row(totals: player_totals.Totals) -> list[str]:
    amounts = totals.turnover, totals.average_bet, totals.theoretical_win, totals.actual_win
    return ["Test" if totals.is_test else "Real", f"{totals.rounds:,}", *map(money.display, amounts)]
