"""A table's two switches on which bets go together. They hold for all that a player has on a round."""

from collections.abc import Collection

from accounts.core.refusals import Code, Refusal
from baccarat.engine.spots import SPOTS
from baccarat.models import Table

_OPPOSITE = {"player": "banker", "banker": "player"}


def require_to_add(table: Table, added: Collection[str], held: Collection[str]) -> None:
    """Only the added spots are judged, since those held may date from before a switch was turned on."""
    spots = [*added, *held]
    for spot in added:
        if table.no_opposite_bets and _OPPOSITE.get(spot) in spots:
            detail = "At this table you cannot bet on both Banker and Player in one round."
            raise Refusal(Code.OPPOSITE_BETS, detail, field=spot)
        if table.main_bet_required and SPOTS[spot].is_side_bet and not has_main_bet(spots):
            detail = "At this table a side bet needs a bet on Player, Banker or Tie."
            raise Refusal(Code.MAIN_BET_REQUIRED, detail, field=spot)


def require_to_take_back(table: Table, leaving: Collection[str], staying: Collection[str]) -> None:
    if table.main_bet_required and staying and has_main_bet(leaving) and not has_main_bet(staying):
        detail = "That would leave a side bet without a main bet. Take your side bets back with it."
        raise Refusal(Code.MAIN_BET_REQUIRED, detail, field=next(iter(staying)))


def has_main_bet(spots: Collection[str]) -> bool:
    return not all(SPOTS[spot].is_side_bet for spot in spots)
