"""The summaries together with all that they have not reached, as of one instant."""

from datetime import date, datetime
from typing import Any, NamedTuple

from django.db import connection

from accounts.core.sql.snapshots import snapshot
from baccarat.models import SummaryMark
from baccarat.summaries import changes

_DAY = f"""
    SELECT hour, rules_id, spot, is_test, is_correction, sum(turnover)::bigint, sum(returned)::bigint FROM (
        SELECT hour, rules_id, spot, is_test, is_correction, turnover, returned
        FROM baccarat_hoursummary WHERE day = %(first)s
        UNION ALL
        SELECT hour, rules_id, spot, is_test, is_correction, turnover, returned FROM ({changes.OF_DAYS}) newer
    ) parts GROUP BY 1, 2, 3, 4, 5 HAVING sum(turnover) <> 0 OR sum(returned) <> 0
"""
_PERIOD = f"""
    SELECT rules_id, spot, is_correction, sum(turnover)::bigint, sum(returned)::bigint FROM (
        SELECT rules_id, spot, is_test, is_correction, turnover, returned
        FROM baccarat_hoursummary WHERE day BETWEEN %(first)s AND %(last)s
        UNION ALL
        SELECT rules_id, spot, is_test, is_correction, turnover, returned FROM ({changes.OF_DAYS}) newer
    ) parts WHERE NOT is_test GROUP BY 1, 2, 3
"""
_PLAYER = f"""
    SELECT rules_id, spot, is_test, sum(rounds)::bigint, sum(turnover)::bigint, sum(returned)::bigint FROM (
        SELECT rules_id, spot, is_test, rounds, turnover, returned
        FROM baccarat_playersummary WHERE player_id = %(player)s
        UNION ALL
        SELECT rules_id, spot, is_test, rounds, turnover, returned FROM ({changes.OF_PLAYER}) newer
    ) parts GROUP BY 1, 2, 3 HAVING sum(turnover) <> 0
"""


class InHour(NamedTuple):
    hour: datetime
    rules_id: int
    spot: str
    is_test: bool
    is_correction: bool
    turnover: int
    returned: int


class InPeriod(NamedTuple):
    rules_id: int
    spot: str
    is_correction: bool
    turnover: int
    returned: int


class OnSpot(NamedTuple):
    rules_id: int
    spot: str
    is_test: bool
    rounds: int
    turnover: int
    returned: int


def of_day(day: date) -> list[InHour]:
    return [InHour(*row) for row in _read(_DAY, first=day, last=day)]


def of_period(first: date, last: date) -> list[InPeriod]:
    """Real players only."""
    return [InPeriod(*row) for row in _read(_PERIOD, first=first, last=last)]


def of_player(player_id: int) -> list[OnSpot]:
    """Over all days, as corrected and less the voids."""
    return [OnSpot(*row) for row in _read(_PLAYER, player=player_id)]


def _read(sql: str, **params: Any) -> list[Any]:
    # The mark and the rows must be of the same instant, or a run in between would count some bets twice.
    with snapshot(jit="off"), connection.cursor() as cursor:
        cursor.execute(sql, changes.between(SummaryMark.objects.first() or SummaryMark()) | params)
        rows: list[Any] = cursor.fetchall()
    return rows
