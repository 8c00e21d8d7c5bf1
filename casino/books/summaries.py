"""Checks the summaries against the bets that they claim to cover. It shares no SQL with the job that keeps them."""

from collections.abc import Iterator
from datetime import date

from django.conf import settings

from accounts.core.sql.snapshots import stream
from baccarat.models import SummaryMark
from casino.books import recent
from casino.books.differences import Difference

# Each stored row is set against the bets with the opposite sign, so every group should add up to nothing.
_DAYS_THAT_DIFFER = f"""
    WITH due AS (
        SELECT event.day, event.day > bet.settled_day AS is_correction, rules_id, dealer_id, player_id, spot, is_test,
            date_bin(
                '1 hour', CASE WHEN event.day > bet.settled_day THEN voided_at ELSE settled_at END,
                (event.day + %(day_start)s::time) AT TIME ZONE %(zone)s
            ) AS hour,
            sum(sign * stake) AS turnover, sum(sign * returned) AS returned, sum(sign * commission) AS commission,
            sum(sign) FILTER (WHERE place = 1) AS rounds
        FROM (
            SELECT round_id, player_id, spot, is_test, stake, returned, commission, settled_day, voided_day,
                row_number() OVER (PARTITION BY player_id, round_id ORDER BY spot) AS place
            FROM baccarat_bet bet WHERE settled_day IS NOT NULL AND {recent.BETS}
        ) bet JOIN baccarat_round round ON round.id = round_id, LATERAL (VALUES
            (bet.settled_day, 1, round_id <= %(last_round)s AND round_id <> ALL(%(left_out)s::bigint[])),
            (greatest(bet.voided_day, bet.settled_day), -1, bet.voided_day <= %(voids_through)s)
        ) event (day, sign, is_covered)
        WHERE is_covered GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
        UNION ALL
        -- What each correction changed, and the same off again if the round was then voided.
        SELECT event.day, event.day > bet.settled_day, rules_id, dealer_id, player_id, spot, is_test,
            date_bin(
                '1 hour', CASE WHEN event.day > bet.settled_day THEN event.at ELSE settled_at END,
                (event.day + %(day_start)s::time) AT TIME ZONE %(zone)s
            ),
            0, sign * (change.returned - previous_returned), sign * (change.commission - previous_commission), 0
        FROM baccarat_correctedbet change
        JOIN baccarat_correction fix ON fix.id = change.correction_id
        JOIN baccarat_bet bet ON bet.id = change.bet_id
        JOIN baccarat_round round ON round.id = bet.round_id,
        LATERAL (VALUES (change.gaming_day, corrected_at, 1), (bet.voided_day, voided_at, -1)) event (day, at, sign)
        WHERE event.day <= %(voids_through)s
    )
    SELECT day, 'hour' AS kind FROM (
        SELECT day, hour, rules_id, spot, is_test, is_correction, turnover, returned FROM due
        UNION ALL
        SELECT day, hour, rules_id, spot, is_test, is_correction, -turnover, -returned FROM baccarat_hoursummary
    ) sides WHERE {recent.dated("day")} GROUP BY day, hour, rules_id, spot, is_test, is_correction
    HAVING sum(turnover) <> 0 OR sum(returned) <> 0
    UNION
    SELECT day, 'player' FROM (
        SELECT day, player_id, dealer_id, rules_id, spot, is_test, is_correction,
            turnover, returned, commission, rounds
        FROM due
        UNION ALL
        SELECT day, player_id, dealer_id, rules_id, spot, is_test, is_correction,
            -turnover, -returned, -commission, -rounds
        FROM baccarat_playersummary
    ) sides WHERE {recent.dated("day")}
    GROUP BY day, player_id, dealer_id, rules_id, spot, is_test, is_correction
    HAVING sum(turnover) <> 0 OR sum(returned) <> 0 OR sum(commission) <> 0 OR sum(rounds) <> 0
    ORDER BY 1, 2
"""


def check_summaries(since: date = date.min) -> Iterator[Difference]:
    mark = SummaryMark.objects.first() or SummaryMark()
    params = recent.params(since) | {
        "last_round": mark.last_round,
        "left_out": mark.left_out,
        "voids_through": mark.voids_through,
        "day_start": settings.CASINO_DAY_START,
        "zone": settings.TIME_ZONE,
    }
    for row in stream(_DAYS_THAT_DIFFER, params):
        yield Difference(f"Day {row.day}", f"its summaries by {row.kind} differ from its bets")
