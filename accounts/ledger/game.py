"""What this app needs to know about bets. It imports no game, so the game registers itself when Django starts."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from django.core.exceptions import ImproperlyConfigured


class BetDescription(NamedTuple):
    name: str
    """Such as "Round 12, Banker", in the reader's language."""
    taken_back: bool
    """Whether its own player withdrew it. Any other reversed bet was voided."""


class Game(NamedTuple):
    bet_model: str
    """The label of the model that `Entry.bet_id` refers to."""
    describe_bets: Callable[[Collection[int]], Mapping[int, BetDescription]]
    """Takes the ids of bets, and must need only one query however many there are."""
    has_open_stakes: Callable[[int], bool]
    """Takes a player's id."""


_game: Game | None = None


def register(game: Game) -> None:
    global _game
    _game = game


def registered() -> Game:
    if _game is None:
        raise ImproperlyConfigured("No installed app has called accounts.ledger.game.register().")
    return _game
