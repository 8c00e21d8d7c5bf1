"""SQL for what rounds add to the summaries.

A round adds its bets when it settles, a correction adds what it changes, and a void takes off what then stands.
Each of those happens once and is never undone, so they can be counted separately and in any order.
"""

from datetime import date
from typing import Any

from django.conf import settings

from baccarat.models import SummaryMark
from baccarat.models.corrections import STANDING_BET

LARGEST_ID = 2**63 - 1

_PLACE = """
    SELECT {day} AS day, {is_correction} AS is_correction,
        date_bin('1 hour', {at}, ({day} + %(day_start)s::time) AT TIME ZONE %(zone)s) AS hour,
        round.rules_id, round.dealer_id, bet.player_id, bet.spot, bet.is_test,
"""
_WHOLE_BET = """
    {sign} * bet.stake AS turnover, {sign} * {paid}.returned AS returned, {sign} * {paid}.commission AS commission,
    {sign} * (row_number() OVER (PARTITION BY round.id, bet.player_id ORDER BY bet.spot) = 1)::int AS rounds
"""


def _place_of_change(day: str, at: str) -> str:
    """A change on the round's own day counts in the hour in which the round settled."""
    return _PLACE.format(
        day=f"greatest({day}, round.settled_day)",
        is_correction=f"{day} > round.settled_day",
        at=f"CASE WHEN {day} > round.settled_day THEN {at} ELSE round.settled_at END",
    )


_SETTLING = f"""
    {_PLACE.format(day="round.settled_day", is_correction="false", at="round.settled_at")}
    {_WHOLE_BET.format(sign=1, paid="bet")} FROM
"""
_UNCOUNTED = """
    ({id} > %(last_round)s AND {id} <= %(up_to_round)s OR {id} = ANY(%(left_out)s::bigint[]))
    AND {id} <> ALL(%(in_play)s::bigint[])
"""
_UNCOUNTED_DAYS = "{day} > %(voids_through)s AND {day} <= %(up_to_day)s"


def _bets_of(rounds: str, bets: str = "true") -> str:
    """OFFSET 0 fixes the order of the joins. The planner's statistics never know of the newest rows."""
    return f"""
        (SELECT * FROM baccarat_round WHERE {rounds} OFFSET 0) round,
        LATERAL (
            SELECT * FROM baccarat_bet WHERE round_id = round.id AND settled_day IS NOT NULL AND {bets} OFFSET 0
        ) bet
    """


def _voiding(rounds: str = "true", bets: str = "true") -> str:
    return f"""
        {_place_of_change("round.voided_day", "round.voided_at")} {_WHOLE_BET.format(sign=-1, paid="standing")}
        FROM {_bets_of(f"{_UNCOUNTED_DAYS.format(day='voided_day')} AND {rounds}", bets)}, {STANDING_BET}
    """


def _correcting(corrections: str = "true", bets: str = "true") -> str:
    return f"""
        {_place_of_change("fix.gaming_day", "fix.corrected_at")}
            0, change.returned - change.previous_returned, change.commission - change.previous_commission, 0
        FROM (
            SELECT * FROM baccarat_correction
            WHERE {_UNCOUNTED_DAYS.format(day="gaming_day")} AND {corrections} OFFSET 0
        ) fix,
        LATERAL {_bets_of("id = fix.round_id", bets)},
        LATERAL (SELECT * FROM baccarat_correctedbet WHERE bet_id = bet.id AND correction_id = fix.id OFFSET 0) change
    """


_IN_DAYS = "BETWEEN %(first)s AND %(last)s"
_NEW_ROUNDS = _UNCOUNTED.format(id="id")

ALL = f"{_SETTLING} {_bets_of(_NEW_ROUNDS)} UNION ALL {_correcting()} UNION ALL {_voiding()}"
# Adding zero hides the day's index, which holds all of the day's rounds.
OF_DAYS = f"""
    {_SETTLING} {_bets_of(f"{_NEW_ROUNDS} AND settled_day + 0 {_IN_DAYS}")}
    UNION ALL {_correcting(f"gaming_day {_IN_DAYS}")}
    UNION ALL {_voiding(f"greatest(voided_day, settled_day) {_IN_DAYS}")}
"""
OF_PLAYER = f"""
    {_SETTLING} (
        SELECT * FROM baccarat_bet WHERE player_id = %(player)s AND {_UNCOUNTED.format(id="round_id")} OFFSET 0
    ) bet, LATERAL (SELECT * FROM baccarat_round WHERE id = bet.round_id OFFSET 0) round
    WHERE bet.settled_day IS NOT NULL
    UNION ALL {_correcting(bets="player_id = %(player)s")}
    UNION ALL {_voiding(bets="player_id = %(player)s")}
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
