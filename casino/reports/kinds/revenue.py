"""Revenue: a row for each day, month, table, player, dealer, shift or partner that had real play."""

from collections.abc import Generator
from contextlib import closing

from django.conf import settings

from casino.reports.kinds.common import Slugs, wallet_count
from casino.reports.layout import CURRENCY, TEST_PLAYER, Column, Kind, Row, Type, amount
from casino.reports.models import Report
from casino.revenue import names, reading, tax
from casino.revenue.scope import GROUPINGS, Scope

_ROUNDED = "rounded half-even once for each day, table, player, dealer and shift, and then added"
_FIGURES = [
    amount("turnover", "All stakes on real players' settled bets, pushes included."),
    amount("valid_turnover", "turnover without pushes. Of Banker and Player together, only the difference."),
    amount("returned", "All that went back to players, stakes included."),
    amount("commission", "Kept from Banker wins. It is already inside house_win."),
    amount("house_win", "turnover less returned."),
    amount("theoretical_win", f"Stakes times their exact fresh-shoe house edge, {_ROUNDED}."),
    amount("variance", "house_win less theoretical_win."),
    Column(
        "win_percent", Type.PERCENT, "house_win as a percentage of turnover; empty unless that is above 0."
    ),
    amount("tax", f"house_win times its day's rate of gaming tax, {_ROUNDED}. A loss is a credit."),
]
COLUMNS = [
    Column(
        "group",
        Type.TEXT,
        "The day, month, table's slug at the end of the period, username, shift or partner.",
    ),
    *_FIGURES,
    CURRENCY,
    TEST_PLAYER,
]


def rows(report: Report) -> Generator[Row, None, None]:
    by, slugs = report.group_by or GROUPINGS[0], Slugs()
    scope = Scope(report.first_day, report.last_day, report.table_id, report.player_id)
    partners = names.of_groups("partner", ())
    with closing(reading.stream(scope, by)) as groups:
        for key, username, figures in groups:
            if by in ("day", "month"):
                group = names.of_period(by, key)
            elif by == "table":
                group = slugs.on(report.last_day, key)
            elif by == "partner":
                group = partners[key]
            else:
                group = key if by == "shift" else username or names.WITHOUT_DEALER
            yield {
                "group": group,
                **{column.name: getattr(figures, column.name) for column in _FIGURES},
                "currency": settings.CASINO_CURRENCY,
                "test_player": False,
            }


def expected_rows(report: Report) -> int:
    """Only players can be many."""
    return wallet_count(report) if report.group_by == "player" else 1


KIND = Kind(
    "revenue",
    "Revenue",
    COLUMNS,
    rows,
    expected_rows,
    groupings=GROUPINGS,
    daily=False,
    also_for="reports.use_revenue_report",
    caveats=lambda first, last: {"Gaming tax": tax.caveat(first, last)},
)
