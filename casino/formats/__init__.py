"""Django's default formats for dates and times, one folder a language. Every time names its zone."""

from datetime import datetime

from django.utils.dateformat import TimeFormat


def _zone_name(self: TimeFormat) -> str:
    if isinstance(self.data, datetime) and self.data.tzinfo:
        return self.data.tzname() or ""
    return _djangos_zone_name(self)


# Django's `T` is blank in the hour that repeats when the clocks go back, where it is needed most.
# Django imports this package before it formats any date.
_djangos_zone_name = TimeFormat.T
TimeFormat.T = _zone_name  # type: ignore[method-assign]
