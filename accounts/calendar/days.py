"""The gaming day, and the day gate: an advisory lock that lets a day be closed while play goes on.

Every transaction that dates a row holds the lock in shared mode. Closing a day takes it exclusively.
"""

from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import connection

from accounts.calendar.house import require_same_settings
from accounts.core.sql import prepared
from accounts.models import House

ONE_DAY = timedelta(days=1)
GATE_LOCK = 0x6361_7369_6E6F_0001
ENTERS_IF_OPEN = f"""(
    SELECT set_config('lock_timeout', '100ms', true) <> '' AND pg_try_advisory_xact_lock_shared({GATE_LOCK})
)"""
"""An SQL condition that passes the gate, for a transaction that must not wait. It is false if the gate is shut.

Either way, the transaction then waits only briefly for any lock. Call `read` next.
"""
_WAITING_ALONE = f"""
    SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND mode = 'ExclusiveLock' AND NOT granted
        AND (classid::bigint << 32 | objid::bigint) = {GATE_LOCK}
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
_CLOCK_AND_HOUSE = f"SELECT clock_timestamp(), {prepared.columns(House)} FROM accounts_house"


class Moment(NamedTuple):
    """The time and gaming day that a transaction stamps on all it writes."""

    now: datetime
    day: date
    house: House


def start_of(day: date) -> datetime:
    """In UTC, so that comparisons are right in the hour that the clocks repeat."""
    return datetime.combine(day, settings.CASINO_DAY_START, ZoneInfo(settings.TIME_ZONE)).astimezone(UTC)


def end_of(day: date) -> datetime:
    return start_of(day + ONE_DAY)


def day_of(instant: datetime) -> date:
    day = instant.astimezone(ZoneInfo(settings.TIME_ZONE)).date()
    return day if instant >= start_of(day) else day - ONE_DAY


def now() -> datetime:
    """The database's clock, which every process on every machine shares."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT clock_timestamp()")
        instant: datetime = cursor.fetchone()[0]
    return instant


def today() -> date:
    return day_of(now())


def enter() -> Moment:
    """Take the gate in shared mode until the transaction ends, then read the clock. Take other locks first."""
    prepared.rows(f"SELECT pg_advisory_xact_lock_shared({GATE_LOCK})")
    return read()


def enter_alone() -> Moment:
    """Take the gate exclusively. This waits for every transaction that has entered, and holds up new ones."""
    prepared.rows(f"SELECT pg_advisory_xact_lock({GATE_LOCK})")
    return read()


def someone_waits_alone() -> bool:
    """All play queues behind them, so a long transaction inside the gate should give way."""
    return bool(prepared.rows(_WAITING_ALONE))


def read() -> Moment:
    """The moment. Outside the gate it is only for showing: nothing may be dated by it."""
    # In one statement with the gate, it would see the house as it was before the wait.
    ((instant, *values),) = prepared.rows(_CLOCK_AND_HOUSE)
    house = prepared.instance(House, values)
    require_same_settings(house)
    day = day_of(instant)
    if house.closed_through:  # A clock that was set back must not reopen a day.
        day = max(day, house.closed_through + ONE_DAY)
    return Moment(instant, day, house)
