"""Puts the game engine's English, and the values in a sentence's gaps, into the reader's language.

The engine knows nothing of Django, and this app may not import it. So its messages are recognised by their shape.
"""

from collections.abc import Mapping
from datetime import datetime
from enum import Enum

from django.utils.translation import pgettext

from accounts.core import times

CONTEXT = "game"
"""Keeps the hand called Player, and the bet called Small, apart from the other meanings of those words."""


def say(message: str) -> str:
    """Word an engine `Message`, or a spot's name or help line. Any other text is returned as it is."""
    code, values = getattr(message, "code", None), getattr(message, "values", None)
    if not (isinstance(code, Enum) and isinstance(values, Mapping)):
        return pgettext(CONTEXT, message) if message else ""
    return pgettext(CONTEXT, code.value).format_map({name: of(value) for name, value in values.items()})


def of(value: object) -> object:
    """A value as it should fill a sentence's gap."""
    if isinstance(value, datetime):
        return times.in_words(value)
    if isinstance(value, str):
        return say(value) if hasattr(value, "is_from_engine") else value
    return getattr(value, "local_name", value)
