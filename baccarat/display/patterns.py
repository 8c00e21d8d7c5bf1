"""Patterns as players read them. Wherever one is named, show `NOTE` too."""

from functools import partial

from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from accounts.models import House
from baccarat.display import bilingual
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


@bilingual.cached
def labelled(found: tuple[Pattern, ...]) -> SafeString:
    """A badge for each pattern."""
    badges = ((pattern.value, bilingual.both(partial(name, pattern))) for pattern in found)
    return format_html_join("", '<strong data-pattern="{}">{}</strong>', badges)
