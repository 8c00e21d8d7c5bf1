"""Finding a table, round or shoe for someone. What is not theirs to see is not found."""

from accounts.core import prepared
from accounts.core.refusals import Code, Refusal
from accounts.models import User
from baccarat.models import Bet, Round, Shoe, Table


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
    own = "WHERE round_id = %s::bigint AND player_id = %s::bigint AND NOT taken_back"
    return sorted(prepared.select(Bet, own, round.pk, user.pk), key=lambda bet: bet.pk)
