"""A player's choices at the table. They are kept with the account, so they follow it to any device."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import F, JSONField, Value
from django.db.models.expressions import CombinedExpression
from django.utils.translation import gettext_noop

from accounts.core.refusals import Code, Refusal
from accounts.models import House, User

_ON = {"on": "", "off": ""}
_OFF = {"off": "", "on": ""}


class Choice(NamedTuple):
    label: str
    names: Mapping[str, str]
    """Each value and what players call it, in English. The first is the default."""

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(self.names)


CHOICES = {
    "speed": Choice(
        gettext_noop("Speed"), {"normal": gettext_noop("Normal"), "turbo": gettext_noop("Turbo")}
    ),
    "animations": Choice(gettext_noop("Animations"), _ON),
    "private-squeeze": Choice(gettext_noop("Squeeze the cards"), _OFF),
    "rules-line": Choice(gettext_noop("Explain the drawing rules"), _OFF),
    "marks": Choice(
        gettext_noop("Road marks"),
        {"classic": gettext_noop("Classic"), "colour-blind": gettext_noop("Colour-blind")},
    ),
    "hand": Choice(
        gettext_noop("Buttons"),
        {"right-handed": gettext_noop("Right-handed"), "left-handed": gettext_noop("Left-handed")},
    ),
    "felt": Choice(
        gettext_noop("Felt colour"),
        {
            "green": gettext_noop("Green"),
            "blue": gettext_noop("Blue"),
            "red": gettext_noop("Red"),
            "purple": gettext_noop("Purple"),
            "black": gettext_noop("Black"),
        },
    ),
    "history": Choice(gettext_noop("History"), _ON),
    "summary": Choice(gettext_noop("Summary"), _ON),
    "roads": Choice(gettext_noop("Roads"), _ON),
    "audio": Choice(gettext_noop("All audio"), _ON),
    "music": Choice(gettext_noop("Music"), _ON),
    "voice": Choice(gettext_noop("Voice"), _ON),
    "effects": Choice(gettext_noop("Effects"), _ON),
    "dealer": Choice(
        gettext_noop("Dealer's voice"), {"female": gettext_noop("Female"), "male": gettext_noop("Male")}
    ),
    "style": Choice(
        gettext_noop("Music style"),
        {
            "jazz": gettext_noop("Jazz"),
            "lounge": gettext_noop("Lounge"),
            "blues": gettext_noop("Blues"),
            "chill": gettext_noop("Chill"),
            "casino": gettext_noop("Casino"),
            "classical": gettext_noop("Classical"),
            "neon": gettext_noop("Neon"),
            "heavy": gettext_noop("Heavy"),
            "groovy": gettext_noop("Groovy"),
        },
    ),
    "chip": Choice(gettext_noop("Chip size"), dict.fromkeys("012345", "")),
}


def _offered() -> dict[str, Choice]:
    no_turbo = House.objects.filter(no_turbo=True).exists()
    normal = {"normal": gettext_noop("Normal")}
    return CHOICES | {"speed": CHOICES["speed"]._replace(names=normal)} if no_turbo else CHOICES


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
    merge(user, chosen)


def merge(user: User, chosen: Mapping[str, object]) -> None:
    """Checks nothing. The database merges them, so that two tabs changing different things both succeed."""
    merged = CombinedExpression(F("preferences"), "||", Value(dict(chosen), JSONField()))
    User.objects.filter(pk=user.pk).update(preferences=merged)
