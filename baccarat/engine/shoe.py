"""How a shoe is used up: the burn, the cut card and the late stop on side bets."""

from dataclasses import dataclass
from itertools import islice

from baccarat.engine.cards import DECK, MAX_DECKS, POINTS, Card
from baccarat.engine.coup import MAX_CARDS, Coup, deal
from baccarat.engine.messages import Code, EngineError
from baccarat.engine.shuffle import shuffled

DEFAULT_CUT_CARD = 14
# The round that brings the cut card out may take five cards from behind it, and one more round follows.
MIN_CUT_CARD = 2 * MAX_CARDS - 1
MAX_BURN = 11
SIDE_BET_ROUNDS_IN_EIGHT_DECKS = 50


class ShoeProblem(Code):
    WRONG_DECKS = "A shoe holds 1 to {most} decks."
    WRONG_CUT_CARD = "In this shoe the cut card lies {least} to {most} cards from the end."
    TOO_SMALL_FOR_ODDS = "Odds need a shoe of at least {least} cards."


def burn_size(first_card: Card) -> int:
    """How many cards the burn takes, the turned-up one included.

    >>> burn_size("3s"), burn_size("Kd")
    (4, 11)
    """
    return 1 + (POINTS[first_card] or 10)


@dataclass(frozen=True, slots=True)
class ShoePlan:
    """A table's shoe handling. A position is the number of cards already out of the shoe."""

    decks: int = MAX_DECKS
    reshuffle: bool = False
    cut_card: int = DEFAULT_CUT_CARD

    def __post_init__(self) -> None:
        if not 1 <= self.decks <= MAX_DECKS:
            raise EngineError(ShoeProblem.WRONG_DECKS(most=MAX_DECKS))
        deepest = self.size - MAX_BURN - MAX_CARDS
        if not MIN_CUT_CARD <= self.cut_card <= deepest:
            raise EngineError(ShoeProblem.WRONG_CUT_CARD(least=MIN_CUT_CARD, most=deepest))

    @property
    def size(self) -> int:
        return self.decks * len(DECK)

    @property
    def default_side_bet_rounds(self) -> int:
        """Later than this, a player who counts cards can beat the side bets."""
        return SIDE_BET_ROUNDS_IN_EIGHT_DECKS * self.decks // MAX_DECKS

    def is_last_round(self, position: int) -> bool:
        """Whether a round that starts here ends the shoe: the cut card is next, or already out."""
        return self.reshuffle or position >= self.size - self.cut_card

    def burn(self, seed: bytes, client_seed: str) -> tuple[Card | None, int]:
        """The card turned up, if any, and the position of the first round."""
        if self.reshuffle:
            return None, 0
        first = next(shuffled(seed, client_seed, self.decks))
        return first, burn_size(first)

    def deal_at(self, seed: bytes, client_seed: str, position: int) -> Coup:
        return deal(islice(shuffled(seed, client_seed, self.decks), position, None))
