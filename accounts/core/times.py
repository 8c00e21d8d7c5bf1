"""Times inside sentences."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.conf import settings


def in_words(instant: datetime) -> str:
    local = instant.astimezone(ZoneInfo(settings.TIME_ZONE))
    return f"{local:%H:%M %Z} on {local.day} {local:%B %Y}"
