"""What a column's heading says that it holds."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple


class Kind(Enum):
    PLAYER = auto()
    BANKER = auto()
    CARDS = auto()
    """In dealing order."""
    WINNER = auto()
    SHOE = auto()
    COUP = auto()
    BURN = auto()
    OTHER = auto()
    UNNAMED = auto()


HANDS = (Kind.PLAYER, Kind.BANKER)


class Heading(NamedTuple):
    kind: Kind
    place: int = 0
    """The card's position in its hand or round, if the heading gives one."""


_PLACES = {"first": "1", "second": "2", "third": "3", "draw": "3", "一": "1", "二": "2", "三": "3"}
_CARD = "(?:cards?|hand|c|手?牌|第|[张張])*"
_PLACE = f"{_CARD}(?:(?P<place>[0-9]{{1,3}})(?:st|nd|rd|th)?)?{_CARD}"
_NUMBER = "(?:no|nr|num|number|id|[号號数數])?"
_PATTERNS = {
    Kind.PLAYER: f"(?:players?|punto|p|[闲閒閑]家?){_PLACE}",
    Kind.BANKER: f"(?:bankers?|bank|banco|b|[庄莊]家?){_PLACE}",
    Kind.COUP: f"(?:round|coup|hand|game|局|序)?{_NUMBER}",
    Kind.CARDS: f"(?=.*(?:card|牌)|c[0-9]){_PLACE}(?:dealt)?",
    Kind.WINNER: "winners?|outcomes?|results?|[结結]果|[赢贏]家",
    Kind.SHOE: f"(?:shoe|牌?靴){_NUMBER}",
    Kind.BURN: "burn(?:t|ed)?(?:cards?)?",
}


@lru_cache(maxsize=1024)
def read(cell: str) -> Heading:
    """
    >>> read("Player's 3rd card"), read("Player total").kind
    (Heading(kind=<Kind.PLAYER: 1>, place=3), <Kind.OTHER: 8>)
    """
    if not cell:
        return Heading(Kind.UNNAMED)
    text = re.sub("|".join(_PLACES), lambda word: _PLACES[word[0]], re.sub(r"[\W_]", "", cell.lower()))
    for kind, pattern in _PATTERNS.items():
        if len(text) < 30 and (found := re.fullmatch(pattern, text)):
            return Heading(kind, int(found.groupdict().get("place") or 0))
    return Heading(Kind.OTHER)
