"""Puts the game engine's English into the reader's language.

The engine knows nothing of Django, and this app may not import it. So its messages are recognised by their shape.
"""

from collections.abc import Mapping
from enum import Enum

from django.utils.translation import pgettext

CONTEXT = "game"
"""Keeps the hand called Player, and the bet called Small, apart from the other meanings of those words."""


def say(message: str) -> str:
    """Word an engine `Message`, or a spot's name or help line. Any other text is returned as it is."""
    code, values = getattr(message, "code", None), getattr(message, "values", None)
    if not (isinstance(code, Enum) and isinstance(values, Mapping)):
        return pgettext(CONTEXT, message) if message else ""
    worded = {name: say(value) if hasattr(value, "code") else value for name, value in values.items()}
    return pgettext(CONTEXT, code.value).format_map(worded)
