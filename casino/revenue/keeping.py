"""Keeping the summaries of closed days, oldest first. Each day is one transaction, so it is safe to kill or run twice.

They follow from the bets, the shifts and the tax rates, none of which changes for a closed day. So a rebuild gives
the same values, and days closed by an earlier release are filled in like any other.
"""

import math
import time
from datetime import date

from django.db import connection
from django.db.models import Min

from accounts.calendar.days import ONE_DAY
from accounts.core.actions import action
from accounts.models import House
from baccarat.models import Bet
from casino.revenue import lines
from casino.revenue.figures import COLUMNS, SUMS, Figures
from casino.revenue.models import FloorDay, PlayerMonth, RevenueLine, RevenueMark, ShiftMonth

_ADDED = ", ".join(f"{name} = kept.{name} + excluded.{name}" for name in Figures._fields)


def catch_up(seconds: float = math.inf) -> bool:
    """Keep each closed day, beginning no new one after this long. Returns whether all were reached."""
    stop_at, closed_through = time.monotonic() + seconds, House.objects.get().closed_through
    while closed_through and RevenueMark.day() < closed_through:
        if time.monotonic() >= stop_at:
            return False
        _keep_next(closed_through)
    return True


@action
def discard() -> None:
    """Figures stay right, but are slow to read until the job has caught up."""
    _lock_mark()
    for model in (RevenueLine, FloorDay, PlayerMonth, ShiftMonth):
        model.objects.all().delete()
    RevenueMark().save(force_update=True)


def _lock_mark() -> RevenueMark:
    return RevenueMark.objects.select_for_update().get_or_create()[0]


@action
def _keep_next(closed_through: date) -> None:
    mark = _lock_mark()
    if mark.kept_through >= closed_through:
        return
    day = mark.kept_through + ONE_DAY
    if mark.kept_through == date.min:
        day = min(Bet.objects.aggregate(first=Min("settled_day"))["first"] or date.max, closed_through)
    _add(day)
    mark.kept_through = day
    mark.save(force_update=True)


def _add(day: date) -> None:
    # Stored in this order, the lines of one table or dealer lie together.
    statement = f"""
        WITH line AS ({lines.sql()}), lines AS (
            INSERT INTO revenue_revenueline ({lines.KEY}, {COLUMNS})
            SELECT * FROM line ORDER BY table_id, dealer_id, shift
        ), floor AS (
            INSERT INTO revenue_floorday (day, table_id, dealer_id, shift, {COLUMNS})
            SELECT day, table_id, dealer_id, shift, {SUMS} FROM line GROUP BY 1, 2, 3, 4
        ), shifts AS (
            INSERT INTO revenue_shiftmonth AS kept (month, player_id, shift, {COLUMNS})
            SELECT %(month)s, player_id, shift, {SUMS} FROM line GROUP BY shift, player_id
            ON CONFLICT (shift, month, player_id) DO UPDATE SET {_ADDED}
        )
        INSERT INTO revenue_playermonth AS kept (month, player_id, {COLUMNS})
        SELECT %(month)s, player_id, {SUMS} FROM line GROUP BY player_id
        ON CONFLICT (month, player_id) DO UPDATE SET {_ADDED}
    """
    parameters = lines.parameters(day, day) | {"month": day.replace(day=1)}
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL jit = off; SET LOCAL work_mem = '32MB'")
        cursor.execute(statement, parameters)
