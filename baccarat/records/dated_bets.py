"""Which day a bet counts on, for every report. Each date is written once, so a closed day never changes.

`DATED_BETS` is SQL that takes the days `first` and `last`. Multiply each row's figures by its `sign`, and add them up.

- On the day it settled, a bet has one row, with the result that stood at the end of that day. Its `sign` is 1, or 0 if
  it was voided that day. `correction` is false and `cause` is NULL.
- Each correction on a later day has two rows: -1 for the result that stood, and 1 for the new one.
- A void on a later day has one row: -1 for the result that stood.

Those later rows have `correction` true, and a `Cause`. `version_id` is the `Correction` whose cards give the row's
result, or NULL for the round's own. `corrections` says how many corrections of that day the row takes in.
"""

from enum import StrEnum


class Cause(StrEnum):
    VOID = "void"
    CORRECTED_CARDS = "corrected_cards"


_IN_PERIOD = "BETWEEN %(first)s AND %(last)s"
_BET = """
    bet.id AS bet_id, bet.session_id, bet.player_id, bet.round_id, bet.is_test, bet.spot, bet.stake
"""
_RESULT = """
    version.correction_id AS version_id, coalesce(version.result, bet.result) AS result,
    coalesce(version.returned, bet.returned) AS returned, coalesce(version.commission, bet.commission) AS commission
"""


def _with_latest_version(condition: str) -> str:
    return f"""LEFT JOIN LATERAL (
        SELECT * FROM baccarat_correctedbet WHERE bet_id = bet.id AND {condition} ORDER BY correction_id DESC LIMIT 1
    ) version ON true"""


# Few bets are corrected, so one join with those is cheaper than a look-up for every bet.
_SETTLED = f"""
    SELECT bet.settled_day AS day, false AS correction, NULL::text AS cause,
        CASE WHEN bet.voided_day <= bet.settled_day THEN 0 ELSE 1 END AS sign,
        coalesce(version.so_far, 0)::int AS corrections, {_BET}, {_RESULT}
    FROM baccarat_bet bet LEFT JOIN (
        SELECT DISTINCT ON (bet_id, gaming_day) *, count(*) OVER (PARTITION BY bet_id, gaming_day) AS so_far
        FROM baccarat_correctedbet WHERE gaming_day {_IN_PERIOD} ORDER BY bet_id, gaming_day, correction_id DESC
    ) version ON version.bet_id = bet.id AND version.gaming_day = bet.settled_day
    WHERE bet.settled_day {_IN_PERIOD}
"""
_CORRECTED = f"""
    SELECT change.gaming_day, true, '{Cause.CORRECTED_CARDS}', side.sign, side.is_new, {_BET}, {_RESULT}
    FROM baccarat_correctedbet change JOIN baccarat_bet bet ON bet.id = change.bet_id
    CROSS JOIN (VALUES (-1, 0), (1, 1)) side (sign, is_new)
    {_with_latest_version("correction_id < change.correction_id + side.is_new")}
    WHERE change.gaming_day {_IN_PERIOD} AND change.gaming_day > bet.settled_day
"""
_VOIDED = f"""
    SELECT bet.voided_day, true, '{Cause.VOID}', -1, 0, {_BET}, {_RESULT}
    FROM baccarat_bet bet {_with_latest_version("true")}
    WHERE bet.voided_day {_IN_PERIOD} AND bet.voided_day > bet.settled_day
"""

DATED_BETS = f"{_SETTLED} UNION ALL {_CORRECTED} UNION ALL {_VOIDED}"
