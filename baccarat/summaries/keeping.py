"""The job that moves the summaries on. Each step is one transaction, so it is safe to kill or to run twice."""

import math
import time

from django.db import connection

from accounts.core.actions import action
from accounts.core.sql import ids
from accounts.models import House
from baccarat.models import HourSummary, PlayerSummary, Round, SummaryMark
from baccarat.models.rounds import IN_PLAY
from baccarat.summaries import changes

ROUNDS_IN_A_STEP = 5000

_ADD = f"""
    WITH added AS ({changes.ALL}), hours AS (
        INSERT INTO baccarat_hoursummary AS kept
            (day, hour, rules_id, spot, is_test, is_correction, turnover, returned)
        SELECT day, hour, rules_id, spot, is_test, is_correction, sum(turnover), sum(returned)
        FROM added GROUP BY 1, 2, 3, 4, 5, 6
        ON CONFLICT (day, hour, rules_id, spot, is_test, is_correction) DO UPDATE
        SET turnover = kept.turnover + excluded.turnover, returned = kept.returned + excluded.returned
    )
    INSERT INTO baccarat_playersummary AS kept
        (player_id, day, rules_id, spot, is_test, is_correction, dealer_id, rounds, turnover, returned, commission)
    SELECT player_id, day, rules_id, spot, is_test, is_correction, dealer_id,
        sum(rounds), sum(turnover), sum(returned), sum(commission)
    FROM added GROUP BY 1, 2, 3, 4, 5, 6, 7
    ON CONFLICT (player_id, day, rules_id, spot, is_test, is_correction, coalesce(dealer_id, 0)) DO UPDATE
    SET rounds = kept.rounds + excluded.rounds, turnover = kept.turnover + excluded.turnover,
        returned = kept.returned + excluded.returned, commission = kept.commission + excluded.commission
"""


def catch_up(seconds: float = math.inf) -> bool:
    """Summarise the play so far, beginning no new step after this long. Returns whether all of it was reached."""
    stop_at, last_round = time.monotonic() + seconds, ids.last_safe(Round)
    if last_round is None:
        return False
    while _step(last_round) < last_round:
        if time.monotonic() >= stop_at:
            return False
    return True


@action
def discard() -> None:
    """Figures stay right, but are slow to read until the job has caught up."""
    _lock_mark()
    HourSummary.objects.all().delete()
    PlayerSummary.objects.all().delete()
    SummaryMark().save(force_update=True)


def _lock_mark() -> SummaryMark:
    return SummaryMark.objects.select_for_update().get_or_create()[0]


@action
def _step(last_safe_round: int) -> int:
    mark = _lock_mark()
    last_round = max(mark.last_round, min(mark.last_round + ROUNDS_IN_A_STEP, last_safe_round))
    moved = SummaryMark(
        last_round=last_round,
        left_out=sorted(
            pk for pk in Round.objects.filter(IN_PLAY).values_list("pk", flat=True) if pk <= last_round
        ),
        # Voids and corrections are counted by day, since none can be dated in a day that has closed.
        voids_through=House.objects.get().closed_through or mark.voids_through,
    )
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL jit = off")
        cursor.execute(_ADD, changes.between(mark, moved))
    moved.save(force_update=True)
    return last_round
