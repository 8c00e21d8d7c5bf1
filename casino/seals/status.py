"""How sealing stands, in words for staff."""

from datetime import datetime, timedelta

from django.template.defaultfilters import pluralize

from casino.seals import sealing
from casino.seals.format import Origin

GRACE = timedelta(minutes=15)
ORIGINS = {
    Origin.CLOSE: "As the day closed",
    Origin.UPGRADE: "On upgrade: the day had closed before sealing began",
    Origin.LATE: "Late: some time after the day closed",
}


def trouble(now: datetime) -> str:
    """It goes by the database alone. Only the workers have the key, so this process cannot say whether they do."""
    count = sealing.waiting(sealing.latest()).filter(closed_at__lt=now - GRACE).count()
    if not count:
        return ""
    return (
        f"{count:,} closed day{pluralize(count, ' is,s are')} not sealed. "
        "Ask the operator to run casino seals on a worker, which may lack its key."
    )
