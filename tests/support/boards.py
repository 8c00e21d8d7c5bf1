"""Dealing chosen results, and reading the marks back from a drawn board."""

import re

from baccarat.play import dealer
from tests.support import floor


def marks_in(html, asked=None):
    """Each mark as (column, row, marker). With `asked`, only those that this side's ask-road button shows."""
    lines = re.findall(r'<polyline(?: data-if="(\w+)")? marker-mid="url\(#([\w-]+)\)" points="(.*?)"', html)
    return sorted(
        (*map(int, point.split(",")), marker)
        for side, marker, points in lines
        if side == (asked or "")
        for point in points.split()[1:-1]
    )


def deal_results(cast, results):
    """Deal these winners, such as "BBPT", at the dealer's table. The cards vary, so that one shoe can hold them."""
    for letter in results:
        round = floor.in_play(cast.studio) or dealer.open_betting(cast.dealer, cast.studio.pk)
        place = round.shoe.rounds_dealt
        player, banker = {"B": (7, 9), "P": (9, 7), "T": (9, 9)}[letter]
        points = [place, place + 3, player - place, banker - place - 3]
        cards = [
            "TA23456789"[value % 10] + "shdc"[(place // 10 + slot) % 4] for slot, value in enumerate(points)
        ]
        dealer.submit_cards(cast.dealer, dealer.close_betting(cast.dealer, round.pk).pk, cards)
