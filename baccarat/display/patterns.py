"""Patterns as players read them. Wherever one is named, show `NOTE` too."""

from django.utils.translation import gettext_lazy as _

from accounts.models import House
from baccarat.engine import patterns
from baccarat.engine.patterns import Pattern
from baccarat.engine.roads import Scoreboard

NOTE = _("Patterns describe past rounds. They predict nothing.")

_NAMES = {
    Pattern.BANKER_STREAK: _("Banker streak"),
    Pattern.PLAYER_STREAK: _("Player streak"),
    Pattern.PING_PONG: _("Ping-pong"),
    Pattern.DOUBLE_PING_PONG: _("Double ping-pong"),
    Pattern.ONE_TWO: _("One-two"),
}


def name(code: str) -> str:
    return str(_NAMES[Pattern(code)])


def shown(scoreboard: Scoreboard, house: House) -> list[Pattern]:
    """The patterns that hold, or none if the operator has turned them off."""
    return patterns.of(scoreboard) if house.show_patterns else []
