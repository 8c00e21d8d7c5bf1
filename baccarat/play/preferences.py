"""A player's choices at the table. They are kept with the account, so they follow it to any device."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import F, JSONField, Value
from django.db.models.expressions import CombinedExpression

from accounts.core.refusals import Code, Refusal
from accounts.models import House, User

_SWITCH = ("on", "off")


class Choice(NamedTuple):
    label: str
    values: tuple[str, ...]
    """The first is the default."""


CHOICES = {
    "speed": Choice("Speed", ("normal", "turbo")),
    "animations": Choice("Animations", _SWITCH),
    "hand": Choice("Buttons", ("right-handed", "left-handed")),
    "felt": Choice("Felt colour", ("green", "blue", "red", "purple", "black")),
    "history": Choice("History", _SWITCH),
    "summary": Choice("Summary", _SWITCH),
    "roads": Choice("Roads", _SWITCH),
    "audio": Choice("All audio", _SWITCH),
    "music": Choice("Music", _SWITCH),
    "voice": Choice("Voice", _SWITCH),
    "effects": Choice("Effects", _SWITCH),
    "dealer": Choice("Dealer's voice", ("female", "male")),
    "style": Choice(
        "Music style", ("jazz", "lounge", "blues", "chill", "casino", "classical", "neon", "heavy", "groovy")
    ),
    "chip": Choice("Chip size", ("0", "1", "2", "3", "4", "5")),
}


def _offered() -> dict[str, Choice]:
    no_turbo = House.objects.filter(no_turbo=True).exists()
    return CHOICES | {"speed": Choice("Speed", ("normal",))} if no_turbo else CHOICES


def of(user: User) -> dict[str, str]:
    """A stored choice that is not offered now gives way to the default, but stays stored."""
    stored = user.preferences
    return {
        name: stored[name] if stored.get(name) in choice.values else choice.values[0]
        for name, choice in _offered().items()
    }


def store(user: User, chosen: Mapping[str, str]) -> None:
    offered = _offered()
    for name, value in chosen.items():
        if name not in CHOICES or value not in CHOICES[name].values:
            raise Refusal(Code.INVALID, "There is no such option.", field=name)
        if value not in offered[name].values:  # Turbo is the only choice that an operator can switch off.
            raise Refusal(Code.FORBIDDEN, "This casino does not offer Turbo.", field=name)
    # Merged in the database, so that two tabs changing different options both succeed.
    merged = CombinedExpression(F("preferences"), "||", Value(dict(chosen), JSONField()))
    User.objects.filter(pk=user.pk).update(preferences=merged)
