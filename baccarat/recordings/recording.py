"""What reading a file gives."""

from dataclasses import dataclass, field

from baccarat.engine.cards import Card
from baccarat.engine.coup import Winner


@dataclass
class Recording:
    """Play that shares one set of boards. It has cards or outcomes, never both."""

    cards: list[Card] = field(default_factory=list)
    """In dealing order."""
    outcomes: list[Winner] = field(default_factory=list)
    sheet: str = ""
    shoe: str = ""


@dataclass
class Reading:
    recordings: list[Recording] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was left out or assumed, for the person to check."""
