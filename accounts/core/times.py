"""Times inside sentences."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.conf import settings
from django.utils.formats import date_format


def in_words(instant: datetime) -> str:
    return date_format(instant.astimezone(ZoneInfo(settings.TIME_ZONE)), "SENTENCE_DATETIME_FORMAT")
