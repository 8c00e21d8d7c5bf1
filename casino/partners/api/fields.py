from typing import Any

from rest_framework import serializers

from casino.partners.models.players import MAX_ID_LENGTH


class IdField(serializers.CharField):
    """Nothing is trimmed, since two ids that differ must never become one."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_ID_LENGTH, trim_whitespace=False, **options)
