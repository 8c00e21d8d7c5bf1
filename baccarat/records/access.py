"""Finding a table, a round, a shoe or a player's own bets. A record that the user may not see is "not found"."""

from collections.abc import Mapping
from datetime import datetime

from accounts.core import prepared
from accounts.core.refusals import Code, Refusal
from accounts.models import User, Wallet
from baccarat.models import Bet, Round, Session, Shoe, Table

RECENT_ROUNDS = 100
"""How many of a player's latest rounds, at any table, are searched for their last rounds at one table."""

_STANDING_BETS = f"""
    SELECT {prepared.columns(Bet)} FROM unnest({prepared.IDS}, {prepared.IDS}) wanted (player_id, round_id), LATERAL (
        SELECT * FROM baccarat_bet
        WHERE player_id = wanted.player_id AND round_id = wanted.round_id AND NOT taken_back OFFSET 0
    ) baccarat_bet
    ORDER BY baccarat_bet.id
"""
# OFFSET 0 makes PostgreSQL look the rounds up one by one, so it stops as soon as it has found two.
_LAST_TWO_ROUNDS = f"""
    SELECT {prepared.columns(Round)} FROM (
        SELECT DISTINCT round_id FROM baccarat_bet WHERE player_id = %s::bigint AND NOT taken_back
        ORDER BY round_id DESC LIMIT {RECENT_ROUNDS}
    ) recent, LATERAL (SELECT * FROM baccarat_round WHERE id = round_id OFFSET 0) baccarat_round
    WHERE table_id = %s::bigint ORDER BY round_id DESC LIMIT 2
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


def wallet_of(user: User) -> Wallet | None:
    """The user's wallet, without locking it. Staff have none."""
    return next(iter(prepared.select(Wallet, "WHERE player_id = %s", user.pk)), None)


def running_net(user: User, table: Table, now: datetime) -> int:
    """What the player has won or lost in their current session at the table, or 0 if they have none."""
    unended = prepared.select(
        Session, "WHERE player_id = %s AND table_id = %s AND ended_at IS NULL", user.pk, table.pk
    )
    return sum(session.net for session in unended if now < session.lapses_at)


def last_two_rounds(user: User, table: Table) -> list[Round]:
    """The last two rounds at the table that the player has a bet on, newest first."""
    return [prepared.instance(Round, row) for row in prepared.rows(_LAST_TWO_ROUNDS, [user.pk, table.pk])]


def own_bets(user: User, round: Round) -> list[Bet]:
    return standing_bets({user.pk: round.pk})[user.pk]


def standing_bets(round_ids: Mapping[int, int]) -> dict[int, list[Bet]]:
    """For each player's id: their bets on the round given for them, oldest first, less those taken back."""
    found: dict[int, list[Bet]] = {player_id: [] for player_id in round_ids}
    for values in prepared.rows(_STANDING_BETS, [list(found), list(round_ids.values())]) if found else []:
        bet = prepared.instance(Bet, values)
        found[bet.player_id].append(bet)
    return found
