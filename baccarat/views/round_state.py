"""What a page needs to deal a round on screen: its cards one by one with their commentary, and the chips."""

from collections.abc import Iterable

from baccarat.engine import commentary
from baccarat.engine.spots import SPOTS
from baccarat.models import Bet, Round
from baccarat.views.table_state import Json


def public(round: Round) -> Json:
    """What anyone at the table may see of a round."""
    coup = round.coup if round.status == Round.Status.SETTLED else None
    return {
        "id": round.pk,
        "status": round.status,
        "steps": commentary.steps(round.shown_cards),
        "winner": coup.score.winner if coup else None,
        "verdict": commentary.verdict(coup.cards) if coup else "",
    }


def with_bets(round: Round, bets: Iterable[Bet]) -> Json:
    return public(round) | {"bets": stacks(bets)}


def stacks(bets: Iterable[Bet]) -> list[Json]:
    """One for each spot. Top-ups are separate bets in the books, but one stack on the felt."""
    by_spot: dict[str, Json] = {}
    for bet in bets:
        blank = {"spot": bet.spot, "name": SPOTS[bet.spot].name, "stake": 0, "returned": 0, "commission": 0}
        stack = by_spot.setdefault(bet.spot, blank | {"result": bet.result})
        for amount in ("stake", "returned", "commission"):
            stack[amount] += getattr(bet, amount)
    return list(by_spot.values())
