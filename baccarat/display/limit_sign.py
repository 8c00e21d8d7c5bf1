"""The limit sign on the felt, which has room for only a few lines."""

from functools import reduce
from typing import NamedTuple

from django.utils.translation import gettext as _

from baccarat.tables.paytable import Row


class SignLine(NamedTuple):
    bets: str
    limits: tuple[int, int] | None
    """None for side bets whose limits differ. The pay table has those."""


def _listed(bets: str, bet: str) -> str:
    return _("{bets}, {bet}").format(bets=bets, bet=bet)


def lines(rows: list[Row]) -> list[SignLine]:
    """Bets with the same limits share a line, and each line names the bets that it applies to."""
    names: dict[tuple[int, int] | None, list[str]] = {}
    for row in rows:
        if not row.is_side_bet:
            names.setdefault((row.minimum, row.maximum), []).append(row.name)
    if side := {(row.minimum, row.maximum) for row in rows if row.is_side_bet}:
        names.setdefault(side.pop() if len(side) == 1 else None, []).append(_("side bets"))
    if len(names) == 1:
        return [SignLine(_("All bets"), *names)]
    return [SignLine(reduce(_listed, bets), limits) for limits, bets in names.items()]
