"""Days and times as staff type them into a list's search box and filters."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from django.utils import timezone

from accounts.admin.common.columns import time_text
from accounts.calendar import days
from accounts.core.refusals import Code, Refusal
from accounts.core.typed import numerals

MINUTE = timedelta(minutes=1)
LEEWAY = 5 * MINUTE
"""People remember a time only roughly."""

# These match more than is valid, so that a mistyped date is reported rather than searched for as text.
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DAY = re.compile(
    r"(?<!\S)(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{4}-\d{1,2}"
    rf"|\d\d? {_MONTH}(?: \d+)?|{_MONTH} \d\d?,? \d{{4}})(?:,?(?!\S)|T(?=\d))"
)
_TWELVE_HOUR = re.compile(r"(?i)(?<![^\s-])\d\d?(?:[:.]\d\d)* ?[ap]\.?m\b")
_CLOCK = r"(\d{1,2}:\d{1,2})(?::\d\d)?"
_TIMES = re.compile(rf"(?<!\S){_CLOCK}(?:\s*(?:-|to)\s*{_CLOCK})?(?!\S)")


class Period(NamedTuple):
    start: datetime
    end: datetime

    def __str__(self) -> str:
        return f"{time_text(self.start)} to {time_text(self.end)}"

    @property
    def days(self) -> tuple[date, date]:
        """The first and last gaming day that it touches."""
        return days.day_of(self.start), days.day_of(self.end)


def read_day(text: str) -> date | None:
    """Read 2026-03-31, or 31 Mar 2026, which is how a player's pages show a day."""
    text = numerals.plain(text)
    for written in ("%d %b %Y", "%d %B %Y"):
        with suppress(ValueError):
            return datetime.strptime(text, written).replace(tzinfo=UTC).date()
    try:
        return date.fromisoformat(text) if "-" in text else None
    except ValueError:
        return None


def require_day(text: str) -> date:
    if day := read_day(text):
        return day
    message = "“{text}” is not a date. Write one as YYYY-MM-DD, such as 2026-03-31."
    raise Refusal(Code.INVALID, message, text=text)


def split(term: str) -> tuple[str, date | Period | None]:
    """The words of a search, and its gaming day or period. Times are the casino's, on a calendar date."""
    day, term = None, numerals.plain(term)
    if typed := _DAY.search(term):
        day, term = require_day(typed[1]), _DAY.sub("", term, count=1)
    if typed := _TWELVE_HOUR.search(term):
        raise _not_a_time(typed[0])
    if not (typed := _TIMES.search(term)):
        return " ".join(term.split()), day
    try:
        period = _period(day or timezone.localdate(days.now()), typed[1], typed[2])
        _ = period.days  # It overflows at the ends of the calendar.
    except (ValueError, OverflowError):
        raise _not_a_time(typed[0]) from None
    # A time copied from a page brings its zone's name along.
    zone = timezone.localtime(period.start).tzname()
    return " ".join(word for word in _TIMES.sub("", term, count=1).split() if word != zone), period


def _not_a_time(text: str) -> Refusal:
    detail = "“{text}” is not a time on the 24-hour clock. Write one as 14:05, or a period as 14:00-15:30."
    return Refusal(Code.INVALID, detail, text=text)


def _period(day: date, first: str, last: str | None) -> Period:
    start, end = _clock(first), _clock(last or first)
    last_day = day + days.ONE_DAY if end < start else day
    margin = timedelta() if last else LEEWAY
    return Period(min(_instants(day, start)) - margin, max(_instants(last_day, end)) + MINUTE + margin)


def _clock(text: str) -> time:
    hour, minute = text.split(":")
    return time(int(hour), int(minute))


def _instants(day: date, clock: time) -> list[datetime]:
    """A time comes twice on the night that the clocks go back."""
    zone = timezone.get_current_timezone()
    return [datetime.combine(day, clock.replace(fold=fold), zone).astimezone(UTC) for fold in (0, 1)]
