"""Named shifts. Each lasts until the next begins, so every instant is in exactly one."""

from collections.abc import Sequence
from datetime import date, datetime, time
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.conf import settings
from psycopg.sql import quote

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import prepared
from accounts.core.typed.text import require_line
from accounts.models import User
from baccarat.models import ShiftPlan

PERMISSION = "baccarat.add_shiftplan"
MOST_SHIFTS = 6
MAX_NAME_LENGTH = 24


class Shift(NamedTuple):
    name: str
    start: time

    def __str__(self) -> str:
        return f"{self.name} {self.start:%H:%M}"


FIRST_SHIFTS = (Shift("Day", time(6)), Shift("Swing", time(14)), Shift("Night", time(22)))
"""These hold before the house's first plan. Closed days were worked under them, so they can never change."""


def on(day: date) -> list[Shift]:
    """A gaming day's shifts, in the order in which they begin."""
    plan = ShiftPlan.objects.filter(first_day__lte=day).order_by("first_day", "pk").last()
    return _in_order(list(map(Shift, plan.names, plan.starts)) if plan else FIRST_SHIFTS)


def at(instant: datetime, day: date | None = None) -> Shift:
    """Give the `day` that a stored row is dated with, if there is one."""
    clock = instant.astimezone(ZoneInfo(settings.TIME_ZONE)).time()
    return max(on(day or days.day_of(instant)), key=lambda shift: (shift.start <= clock, shift.start))


def name_sql(instant: str, day: str) -> str:
    """`at(instant, day).name` as SQL. Qualify both columns with their table."""
    names = ", ".join(quote(shift.name) for shift in FIRST_SHIFTS)
    starts = ", ".join(f"'{shift.start}'" for shift in FIRST_SHIFTS)
    return f"""(
        SELECT a_shift.name FROM (
            SELECT id, first_day, names::text[], starts FROM baccarat_shiftplan WHERE first_day <= {day}
            UNION ALL SELECT 0, '-infinity', ARRAY[{names}], ARRAY[{starts}]::time[]
            ORDER BY first_day DESC, id DESC LIMIT 1
        ) a_plan, unnest(a_plan.names, a_plan.starts) a_shift (name, start)
        ORDER BY a_shift.start <= ({instant} AT TIME ZONE {quote(settings.TIME_ZONE)})::time DESC, a_shift.start DESC
        LIMIT 1
    )"""


def lock() -> days.Moment:
    prepared.rows("SELECT pg_advisory_xact_lock(hashtext('shifts'), 0)")
    return days.enter()


@action
def change(manager: User, shifts: Sequence[Shift], reason: str) -> ShiftPlan:
    """The new shifts hold from the next gaming day."""
    rights.require(manager, PERMISSION)
    reason, shifts = audit.require_reason(reason), _checked(shifts)
    moment = lock()
    first_day = moment.day + days.ONE_DAY
    before = on(first_day)
    if shifts == before:
        raise Refusal(Code.INVALID, "Those are the shifts already planned.")
    plan = ShiftPlan.objects.create(
        first_day=first_day,
        names=[shift.name for shift in shifts],
        starts=[shift.start for shift in shifts],
        set_by=manager,
        set_at=moment.now,
        gaming_day=moment.day,
    )
    old, new = ({"shifts": list(map(str, each))} for each in (before, shifts))
    audit.event(moment, manager, "shifts_changed", plan, reason, old, new).save()
    return plan


def _checked(shifts: Sequence[Shift]) -> list[Shift]:
    if not 1 <= len(shifts) <= MOST_SHIFTS:
        raise Refusal(Code.INVALID, "Give from 1 to {most} shifts.", most=MOST_SHIFTS)
    message = "Give each shift a name, in at most {most} characters."
    shifts = [Shift(require_line(name, "name", MAX_NAME_LENGTH, message), start) for name, start in shifts]
    names, starts = {shift.name.casefold() for shift in shifts}, {shift.start for shift in shifts}
    if min(len(names), len(starts)) < len(shifts):
        raise Refusal(Code.INVALID, "No two shifts may have the same name, or start at the same time.")
    return _in_order(shifts)


def _in_order(shifts: Sequence[Shift]) -> list[Shift]:
    return sorted(shifts, key=lambda shift: (shift.start < settings.CASINO_DAY_START, shift.start))
