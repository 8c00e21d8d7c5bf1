"""How sealing stands, in words for staff."""

from datetime import datetime, timedelta

from django.conf import settings
from django.template.defaultfilters import pluralize

from casino.seals import keys, sealing
from casino.seals.format import Origin

GRACE = timedelta(minutes=15)
ORIGINS = {
    Origin.CLOSE: "As the day closed",
    Origin.UPGRADE: "On upgrade: the day had closed before sealing began",
    Origin.LATE: "Late: some time after the day closed",
}


def trouble(now: datetime) -> str:
    """It asks nothing of the file storage, and allows that only the workers may have the key."""
    head = sealing.latest()
    count = sealing.waiting(head).filter(closed_at__lt=now - GRACE).count()
    if head and not count:
        return ""
    try:
        no_key = "" if keys.held() or settings.CASINO_LOCAL else keys.NONE_SET
    except keys.Unusable as error:
        no_key = str(error)
    waits = (
        f"{count:,} closed day{pluralize(count, ' is,s are')} not sealed" if count else "No day is sealed yet"
    )
    if no_key:
        return f"{waits}, and {no_key}. Ask the operator to run casino seals."
    return f"{waits}. Ask the operator to run casino seals." if count else ""
