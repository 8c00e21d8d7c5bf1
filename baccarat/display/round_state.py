"""What a page needs to deal a round on screen.

It takes its fields from the API's serializers, and adds only the commentary and the stacking of chips.
"""

from collections.abc import Iterable, Sequence

from django.utils.translation import gettext as _

from accounts.core.wording import say
from baccarat.engine import commentary
from baccarat.engine.spots import SPOTS
from baccarat.models import Bet, Round
from baccarat.serializers.answers import Json
from baccarat.serializers.rounds import BetSerializer, RoundSerializer

# Live events carry these to everyone at the table, so none of them may be a player's own.
_read_round = RoundSerializer.reader("id", "status", "winner")
_AMOUNTS = ("stake", "returned", "commission")
_read_bet = BetSerializer.reader("spot", "result", *_AMOUNTS)


def public(round: Round) -> Json:
    """What anyone at the table may see of a round."""
    steps = [{**step, "note": say(step["note"])} for step in commentary.steps(round.shown_cards)]
    state = _read_round(round) | {"steps": steps}
    if round.correction:  # A page shows a round again when this changes.
        state["corrections"] = round.correction.number
    # A void round may have had a winner, which a page must not crown.
    if round.status != Round.Status.SETTLED:
        return state | {"winner": None, "verdict": ""}
    return state | {"verdict": verdict(round.cards.split(), is_corrected=bool(round.correction))}


def verdict(cards: Sequence[str], *, is_corrected: bool = False) -> str:
    said = say(commentary.verdict(cards))
    return _("Corrected: {verdict}").format(verdict=said) if is_corrected else said


def with_bets(round: Round, bets: Iterable[Bet]) -> Json:
    return public(round) | {"bets": stacks(bets)}


def stacks(bets: Iterable[Bet]) -> list[Json]:
    """One for each spot. Top-ups are separate bets in the books, but one stack on the felt."""
    by_spot: dict[str, Json] = {}
    for bet in map(_read_bet, bets):
        earlier = by_spot.get(bet["spot"])
        for amount in _AMOUNTS:
            bet[amount] = (bet[amount] or 0) + (earlier[amount] if earlier else 0)
        bet["name"] = say(SPOTS[bet["spot"]].name)
        by_spot[bet["spot"]] = bet
    return list(by_spot.values())
