"""SQL for what rounds add to the summaries. A round adds its bets when it settles, and a void takes them off again.

Each of those happens once and is never undone, so they can be counted separately and in any order.
"""

from datetime import date
from typing import Any

from django.conf import settings

from baccarat.models import SummaryMark

LARGEST_ID = 2**63 - 1

_COLUMNS = """
    SELECT {day} AS day, {is_correction} AS is_correction,
        date_bin('1 hour', {at}, ({day} + %(day_start)s::time) AT TIME ZONE %(zone)s) AS hour,
        round.rules_id, round.dealer_id, bet.player_id, bet.spot, bet.is_test,
        {sign} * bet.stake AS turnover, {sign} * bet.returned AS returned, {sign} * bet.commission AS commission,
        {sign} * (row_number() OVER (PARTITION BY round.id, bet.player_id ORDER BY bet.spot) = 1)::int AS rounds
    FROM
"""
_SETTLING = _COLUMNS.format(day="round.settled_day", is_correction="false", at="round.settled_at", sign=1)
_VOIDING = _COLUMNS.format(
    day="greatest(round.voided_day, round.settled_day)",
    is_correction="round.voided_day > round.settled_day",
    at="CASE WHEN round.voided_day > round.settled_day THEN round.voided_at ELSE round.settled_at END",
    sign=-1,
)
_UNCOUNTED = """
    ({id} > %(last_round)s AND {id} <= %(up_to_round)s OR {id} = ANY(%(left_out)s::bigint[]))
    AND {id} <> ALL(%(in_play)s::bigint[])
"""
_UNCOUNTED_VOIDS = "voided_day > %(voids_through)s AND voided_day <= %(up_to_day)s"


def _bets_of(rounds: str, bets: str = "true") -> str:
    """OFFSET 0 fixes the order of the joins. The planner's statistics never know of the newest rows."""
    return f"""
        (SELECT * FROM baccarat_round WHERE {rounds} OFFSET 0) round,
        LATERAL (SELECT * FROM baccarat_bet WHERE round_id = round.id AND {bets} OFFSET 0) bet
        WHERE bet.settled_day IS NOT NULL
    """


_NEW_ROUNDS = _UNCOUNTED.format(id="id")

ALL = f"{_SETTLING} {_bets_of(_NEW_ROUNDS)} UNION ALL {_VOIDING} {_bets_of(_UNCOUNTED_VOIDS)}"
# Adding zero hides the day's index, which holds all of the day's rounds.
OF_DAY = f"""
    {_SETTLING} {_bets_of(f"{_NEW_ROUNDS} AND settled_day + 0 = %(day)s")}
    UNION ALL
    {_VOIDING} {_bets_of(f"{_UNCOUNTED_VOIDS} AND greatest(voided_day, settled_day) = %(day)s")}
"""
OF_PLAYER = f"""
    {_SETTLING} (
        SELECT * FROM baccarat_bet WHERE player_id = %(player)s AND {_UNCOUNTED.format(id="round_id")} OFFSET 0
    ) bet, LATERAL (SELECT * FROM baccarat_round WHERE id = bet.round_id OFFSET 0) round
    WHERE bet.settled_day IS NOT NULL
    UNION ALL
    {_VOIDING} {_bets_of(_UNCOUNTED_VOIDS, "player_id = %(player)s")}
"""


def between(mark: SummaryMark, until: SummaryMark | None = None) -> dict[str, Any]:
    """The parameters for the changes after one mark: those up to another, or else all."""
    until = until or SummaryMark(last_round=LARGEST_ID, voids_through=date.max)
    return {
        "last_round": mark.last_round,
        "left_out": mark.left_out,
        "voids_through": mark.voids_through,
        "up_to_round": until.last_round,
        "in_play": until.left_out,
        "up_to_day": until.voids_through,
        "day_start": settings.CASINO_DAY_START,
        "zone": settings.TIME_ZONE,
    }
