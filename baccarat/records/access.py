"""Finding a table, a round, a shoe or a player's own bets. A record that the user may not see is "not found"."""

from collections.abc import Iterable, Mapping

from accounts.core.refusals import Code, Refusal
from accounts.core.sql import prepared
from accounts.core.sql.lookups import lookup
from accounts.models import User
from baccarat.models import Bet, Round, Shoe, Table

_STANDING_BETS = f"""
    SELECT {prepared.columns(Bet)} FROM unnest({prepared.IDS}, {prepared.IDS}) wanted (player_id, round_id), LATERAL (
        SELECT * FROM baccarat_bet
        WHERE player_id = wanted.player_id AND round_id = wanted.round_id AND NOT taken_back OFFSET 0
    ) baccarat_bet
    ORDER BY baccarat_bet.id
"""
_by_slug = lookup(Table, "slug = wanted")
_by_former_slug = lookup(Table, "id = (SELECT table_id FROM baccarat_formerslug WHERE slug = wanted)")


def table(slug: str) -> Table:
    """By its slug, or by one that it had before."""
    if found := _by_slug(slug) or _by_former_slug(slug):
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
    found = standing_bets_on(round_ids.items())
    return {player_id: found[player_id, round_id] for player_id, round_id in round_ids.items()}


def standing_bets_on(pairs: Iterable[tuple[int, int]]) -> dict[tuple[int, int], list[Bet]]:
    """The same, for each pair of a player's id and a round's."""
    found: dict[tuple[int, int], list[Bet]] = {pair: [] for pair in pairs}
    for values in prepared.rows(_STANDING_BETS, list(map(list, zip(*found, strict=True)))) if found else []:
        bet = prepared.instance(Bet, values)
        found[bet.player_id, bet.round_id].append(bet)
    return found
