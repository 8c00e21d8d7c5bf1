"""Revenue's lines, worked out from the bets: one for each day, table, player, dealer and shift.

A void or a correction made after its round's day counts on the day and in the shift in which it was made, at that
day's tax rate. It stays with the round's table and dealer.
"""

import json
from datetime import date
from math import lcm
from typing import Any

from django.db import connection

from baccarat.models.tables import rule_set
from baccarat.records.dated_bets import DATED_BETS, Cause
from baccarat.records.valid_turnover import VALID_STAKE
from baccarat.staffing import shifts
from casino.revenue import tax
from casino.revenue.figures import COLUMNS, Figures

KEY = "day, table_id, player_id, dealer_id, shift"

# The row that takes a result off is dated by the correction after the one that gave that result.
_COUNTED_AT = f"""CASE dated.cause
    WHEN '{Cause.VOID}' THEN round.voided_at
    WHEN '{Cause.CORRECTED_CARDS}' THEN (
        SELECT corrected_at FROM baccarat_correction
        WHERE round_id = dated.round_id AND id >= coalesce(dated.version_id, 0) + (dated.sign < 0)::int
        ORDER BY id LIMIT 1
    )
    ELSE round.settled_at
END"""

_RULES_PLAYED = """
    SELECT rules_id FROM baccarat_round WHERE settled_day BETWEEN %(first)s AND %(last)s
    UNION SELECT rules_id FROM baccarat_round WHERE voided_day BETWEEN %(first)s AND %(last)s
    UNION SELECT rules_id FROM baccarat_round round JOIN baccarat_correction ON round_id = round.id
        WHERE gaming_day BETWEEN %(first)s AND %(last)s
"""


def _half_even(top: str, bottom: str) -> str:
    """An exact quotient of two numerics, rounded as Python rounds. PostgreSQL's own takes a half away from zero."""
    whole = f"div({top}, {bottom})"
    goes_on = f"(2 * abs(mod({top}, {bottom})), abs(mod({whole}, 2))) > ({bottom}, 0)"
    return f"({whole} + CASE WHEN {goes_on} THEN sign({top}) ELSE 0 END)::bigint"


def bets_sql() -> str:
    """Real players' `DATED_BETS` that count, each with its valid stake and the rest of its line's `KEY`."""
    shift = shifts.name_sql("placed.counted_at", "dated.day")
    # OFFSET 0 fixes the order of the join. The planner's statistics never know of today's rows.
    return f"""
        SELECT * FROM (
            SELECT *, {VALID_STAKE} AS valid_stake FROM ({DATED_BETS}) dated WHERE sign <> 0 AND NOT is_test
        ) dated, LATERAL (
            SELECT table_id, dealer_id, rules_id, {shift} AS shift, counted_at
            FROM (
                SELECT table_id, dealer_id, rules_id, {_COUNTED_AT} AS counted_at
                FROM baccarat_round round WHERE id = dated.round_id
            ) placed OFFSET 0
        ) round
    """


def sql(of_bets: str = "true") -> str:
    """The lines of the days `first` to `last`, with `KEY` and the `Figures`. It needs `parameters`."""
    return f"""
        SELECT {KEY}, {COLUMNS} FROM (
            SELECT *, {_half_even("edge", "%(edge_unit)s::numeric")} AS theoretical_win,
                {_half_even("taxed", "100")} AS tax
            FROM (
                SELECT {KEY}, sum(sign * stake)::bigint AS turnover,
                    sum(sign * valid_stake)::bigint AS valid_turnover, sum(sign * returned)::bigint AS returned,
                    sum(sign * commission)::bigint AS commission,
                    sum(sign * stake * (%(edges)s::jsonb -> (rules_id || ' ' || spot))::numeric) AS edge,
                    sum(sign * (stake - returned)) * {tax.percent_sql("bet.day")} AS taxed
                FROM ({bets_sql()}) bet WHERE {of_bets} GROUP BY {KEY} OFFSET 0
            ) exact
        ) rounded WHERE ({COLUMNS}) <> ({", ".join("0" for _ in Figures._fields)})
    """


def parameters(first: date, last: date) -> dict[str, Any]:
    """Each house edge goes as a whole number of one common unit, so that PostgreSQL can add them exactly.

    Read them in the snapshot that reads the lines, unless the days are closed.
    """
    period = {"first": first, "last": last}
    with connection.cursor() as cursor:
        played = cursor.execute(_RULES_PLAYED, period).fetchall()
    edges = {f"{pk} {spot}": 1 - rtp for (pk,) in played for spot, rtp in rule_set(pk).terms.rtp.items()}
    unit = lcm(*(edge.denominator for edge in edges.values()))
    in_units = {key: int(edge * unit) for key, edge in edges.items()}
    return period | {"edges": json.dumps(in_units), "edge_unit": str(unit)}
