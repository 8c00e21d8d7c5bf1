"""Checks revenue's summaries against the bets, by a different road from the job that keeps them."""

from collections.abc import Iterator
from datetime import date

from accounts.core.sql.snapshots import stream
from accounts.models import House
from baccarat.staffing import shifts
from casino.books.differences import Difference
from casino.revenue import lines, tax
from casino.revenue.figures import ANY_LEFT, COLUMNS, NEGATED
from casino.revenue.models import RevenueMark

_IN_PERIOD = "BETWEEN %(first)s AND %(last)s"

# A round's first result stands from its settling, and each correction's from its approval. Each stands until the next
# correction or the void.
_RESULTS = f"""
    WITH round AS (
        SELECT id, table_id, dealer_id, rules_id, settled_day, settled_at, voided_day, voided_at FROM baccarat_round
        WHERE id IN (
            SELECT id FROM baccarat_round WHERE settled_day {_IN_PERIOD}
            UNION ALL SELECT id FROM baccarat_round WHERE voided_day {_IN_PERIOD}
            UNION ALL SELECT round_id FROM baccarat_correction WHERE gaming_day {_IN_PERIOD}
        )
    )
    SELECT result.*, coalesce(next.gaming_day, voided_day) AS until_day, coalesce(corrected_at, voided_at) AS until_at
    FROM (
        SELECT *, NULL::bigint AS correction_id, 0 AS number, settled_day AS from_day, settled_at AS from_at FROM round
        UNION ALL
        SELECT round.*, fix.id, number, gaming_day, corrected_at
        FROM round JOIN baccarat_correction fix ON round_id = round.id
    ) result LEFT JOIN baccarat_correction next ON next.round_id = result.id AND next.number = result.number + 1
"""
_EACH_PLAYERS_BETS = """
    SELECT player_id, sum(stake) AS stake, sum(returned) AS returned, sum(commission) AS commission,
        sum(stake * (%(edges)s::jsonb -> (result.rules_id || ' ' || spot))::numeric) AS edge,
        sum(at_risk * (spot NOT IN ('banker', 'player'))::int)
            + abs(sum(at_risk * ((spot = 'banker')::int - (spot = 'player')::int))) AS valid
    FROM (
        SELECT player_id, spot, stake, stake * (coalesce(fixed.result, bet.result) <> 'push')::int AS at_risk,
            coalesce(fixed.returned, bet.returned) AS returned, coalesce(fixed.commission, bet.commission) AS commission
        FROM baccarat_bet bet
        LEFT JOIN baccarat_correctedbet fixed ON bet_id = bet.id AND fixed.correction_id = result.correction_id
        WHERE round_id = result.id AND settled_day IS NOT NULL AND NOT is_test
    ) bet GROUP BY player_id
"""

# Each coarser row is set against its lines with the opposite sign, so every group should add up to nothing.
_SUMS_THAT_DIFFER = f"""
    SELECT 'Day ' || to_char(day, 'YYYY-MM-DD') AS subject, 'table' AS kind FROM (
        SELECT day, table_id, dealer_id, shift, {COLUMNS} FROM revenue_revenueline
        UNION ALL SELECT day, table_id, dealer_id, shift, {NEGATED} FROM revenue_floorday
    ) sides WHERE day >= %(first)s GROUP BY day, table_id, dealer_id, shift HAVING {ANY_LEFT}
    UNION
    SELECT 'Month ' || to_char(month, 'YYYY-MM'), 'player' FROM (
        SELECT date_trunc('month', day::timestamp)::date AS month, player_id, {COLUMNS}
        FROM revenue_revenueline WHERE day >= %(month)s
        UNION ALL SELECT month, player_id, {NEGATED} FROM revenue_playermonth WHERE month >= %(month)s
    ) sides GROUP BY month, player_id HAVING {ANY_LEFT}
    UNION
    SELECT 'Month ' || to_char(month, 'YYYY-MM'), 'shift' FROM (
        SELECT date_trunc('month', day::timestamp)::date AS month, player_id, shift, {COLUMNS}
        FROM revenue_revenueline WHERE day >= %(month)s
        UNION ALL SELECT month, player_id, shift, {NEGATED} FROM revenue_shiftmonth WHERE month >= %(month)s
    ) sides GROUP BY month, player_id, shift HAVING {ANY_LEFT}
    ORDER BY 1, 2
"""


def _is_misrounded(stored: str, exact: str, unit: str) -> str:
    """It must be the nearest whole number, and the even one if two are as near."""
    return f"(2 * abs({exact} - {stored} * {unit}), abs(mod({stored}, 2))) > ({unit}, 0)"


def _days_that_differ() -> str:
    return f"""
        SELECT DISTINCT day FROM (
            SELECT event.day, table_id, player_id, dealer_id, shift, sign * stake AS turnover, sign * valid AS valid,
                sign * returned AS returned, sign * commission AS commission, sign * edge AS edge,
                sign * (stake - returned) AS win, 0 AS theoretical_win, 0 AS tax
            FROM ({_RESULTS}) result, LATERAL (
                SELECT day, sign, {shifts.name_sql("counted.at", "counted.day")} AS shift FROM (
                    SELECT day, sign, CASE WHEN day > settled_day THEN at ELSE settled_at END AS at
                    FROM (VALUES (from_day, from_at, 1), (until_day, until_at, -1)) ends (day, at, sign)
                ) counted WHERE day {_IN_PERIOD} OFFSET 0
            ) event, LATERAL ({_EACH_PLAYERS_BETS}) bets
            UNION ALL
            SELECT {lines.KEY}, -turnover, -valid_turnover, -returned, -commission, 0, 0, theoretical_win, tax
            FROM revenue_revenueline WHERE day >= %(first)s
        ) sides GROUP BY {lines.KEY}
        HAVING sum(turnover) <> 0 OR sum(valid) <> 0 OR sum(returned) <> 0 OR sum(commission) <> 0
            OR {_is_misrounded("sum(theoretical_win)", "sum(edge)", "%(edge_unit)s::numeric")}
            OR {_is_misrounded("sum(tax)", f"sum(win) * {tax.percent_sql('sides.day')}", "100")}
        ORDER BY day
    """


def check_revenue(first: date = date.min) -> Iterator[Difference]:
    """The summaries from that day on. Days that are not kept yet are read from their bets, so they need no check."""
    kept_through = RevenueMark.day()
    if kept_through > (House.objects.get().closed_through or date.min):
        yield Difference(f"Day {kept_through}", "its revenue is summarised, though it has not closed")
    params = lines.parameters(first, kept_through) | {"month": first.replace(day=1)}
    for row in stream(_days_that_differ(), params):
        yield Difference(f"Day {row.day}", "its revenue summaries differ from its bets")
    for row in stream(_SUMS_THAT_DIFFER, params):
        yield Difference(row.subject, f"its revenue by {row.kind} differs from its revenue lines")
