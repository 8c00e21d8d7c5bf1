"""Finding a table, round or shoe for someone. What is not theirs to see is not found."""

from collections.abc import Mapping

from accounts.core import prepared
from accounts.core.refusals import Code, Refusal
from accounts.models import User
from baccarat.models import Bet, Round, Shoe, Table

_STANDING_BETS = f"""
    SELECT {prepared.columns(Bet)} FROM unnest({prepared.IDS}, {prepared.IDS}) wanted (player_id, round_id), LATERAL (
        SELECT * FROM baccarat_bet
        WHERE player_id = wanted.player_id AND round_id = wanted.round_id AND NOT taken_back OFFSET 0
    ) baccarat_bet
    ORDER BY baccarat_bet.id
"""


def table(slug: str) -> Table:
    """By its slug, or by one that it had before."""
    for where in ("WHERE slug = %s", "WHERE id = (SELECT table_id FROM baccarat_formerslug WHERE slug = %s)"):
        for found in prepared.select(Table, where, slug):
            return found
    raise Refusal(Code.NOT_FOUND, "There is no such table.")


def round_for(user: User, pk: int) -> Round:
    found = Round.objects.select_related("table", "shoe").filter(pk=pk).first()
    if found and (user.has_perm("baccarat.view_round") or found.bets.filter(player=user).exists()):
        return found
    raise Refusal(Code.NOT_FOUND, "You have no such round.")


def shoe_for(user: User, pk: int) -> Shoe:
    found = Shoe.objects.select_related("table").filter(pk=pk).first()
    if found and (
        user.has_perm("baccarat.view_shoe")
        or found.player_id == user.pk
        or Bet.objects.filter(player=user, round__shoe=found).exists()
    ):
        return found
    raise Refusal(Code.NOT_FOUND, "You have no such shoe.")


def own_bets(user: User, round: Round) -> list[Bet]:
    return standing_bets({user.pk: round.pk})[user.pk]


def standing_bets(round_ids: Mapping[int, int]) -> dict[int, list[Bet]]:
    """For each player's id: their bets on the round given for them, oldest first, less those taken back."""
    found: dict[int, list[Bet]] = {player_id: [] for player_id in round_ids}
    for values in prepared.rows(_STANDING_BETS, [list(found), list(round_ids.values())]) if found else []:
        bet = prepared.instance(Bet, values)
        found[bet.player_id].append(bet)
    return found
