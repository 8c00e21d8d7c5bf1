"""A round card by card, with running totals and the reason for each draw."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from baccarat.engine.cards import POINTS, Card, total
from baccarat.engine.coup import CoupProblem, Side, Winner, deal, is_natural, next_side
from baccarat.engine.messages import Code, EngineError, Message


class Reason(Code):
    """Why another card is drawn, or is not. Each says what happened, and then the rule for just that case."""

    NATURAL = "No more cards are drawn, because {total} is a natural."
    PLAYER_DRAWS = "Player draws on {player}, as on any total from 0 to 5."
    ONLY_BANKER_DRAWS = "Player stands on {player}. Banker draws on {banker}, because it is 5 or less."
    BOTH_STAND = "Player stands on {player} and Banker stands on {banker}, because both have 6 or 7."
    BANKER_ALWAYS_DRAWS = "Banker draws on {banker}, whatever Player's third card is."
    BANKER_3_DRAWS = "Banker draws on 3, because Player's third card counts {third}, not 8."
    BANKER_3_STANDS = "Banker stands on 3, because Player's third card counts 8."
    BANKER_4_DRAWS = "Banker draws on 4, because Player's third card counts {third}, which is within 2 to 7."
    BANKER_4_STANDS = (
        "Banker stands on 4, because Player's third card counts {third}, which is outside 2 to 7."
    )
    BANKER_5_DRAWS = "Banker draws on 5, because Player's third card counts {third}, which is within 4 to 7."
    BANKER_5_STANDS = (
        "Banker stands on 5, because Player's third card counts {third}, which is outside 4 to 7."
    )
    BANKER_6_DRAWS = "Banker draws on 6, because Player's third card counts {third}, which is within 6 to 7."
    BANKER_6_STANDS = (
        "Banker stands on 6, because Player's third card counts {third}, which is outside 6 to 7."
    )
    BANKER_7_STANDS = "Banker stands on 7, whatever Player's third card is."


class Outcome(Code):
    PLAYER_WINS = "Player wins, {player} over {banker}"
    BANKER_WINS = "Banker wins, {banker} over {player}"
    TIE = "Tie at {player}"


_OUTCOMES = {Winner.PLAYER: Outcome.PLAYER_WINS, Winner.BANKER: Outcome.BANKER_WINS, Winner.TIE: Outcome.TIE}


class Step(TypedDict):
    side: Side
    card: Card | None
    """None while it lies face down."""
    total: int | None
    """That side's total with this card."""
    note: Message | Literal[""]
    """What follows from the cards so far, and why."""


def steps(cards: Sequence[Card | None]) -> list[Step]:
    """`cards` is in dealing order. Nothing is said that depends on a card still face down."""
    told: list[Step] = []
    for index, card in enumerate(cards):
        known = [card for card in cards[: index + 1] if card]
        side = (Side.PLAYER, Side.BANKER)[index % 2] if index < 4 else next_side(known[:index])
        if side is None:
            raise EngineError(CoupProblem.TOO_MANY_CARDS())
        hand = [step["card"] for step in told if step["side"] is side] + [card]
        note: Message | Literal[""] = why(known) if len(known) == index + 1 else ""
        told.append(Step(side=side, card=card, total=total(filter(None, hand)) if card else None, note=note))
    return told


def why(cards: Sequence[Card]) -> Message | Literal[""]:
    """
    >>> why("2s 2d 3h 2c".split())
    'Player draws on 5, as on any total from 0 to 5.'
    >>> why("2s 2d 3h 2c Ks".split())
    "Banker stands on 4, because Player's third card counts 0, which is outside 2 to 7."
    """
    if len(cards) < 4:
        return ""
    player, banker, following = total(cards[0:4:2]), total(cards[1:4:2]), next_side(cards)
    banker_draws = following is Side.BANKER
    if len(cards) == 4:
        if is_natural(player) or is_natural(banker):
            return Reason.NATURAL(total=max(player, banker))
        if following is Side.PLAYER:
            return Reason.PLAYER_DRAWS(player=player)
        return (Reason.ONLY_BANKER_DRAWS if banker_draws else Reason.BOTH_STAND)(player=player, banker=banker)
    if len(cards) == 5 and next_side(cards[:4]) is Side.PLAYER:
        move = "DRAWS" if banker_draws else "STANDS"
        reason = Reason.BANKER_ALWAYS_DRAWS if banker < 3 else Reason[f"BANKER_{banker}_{move}"]
        return reason(third=POINTS[cards[4]], banker=banker)
    return ""


def verdict(cards: Sequence[Card]) -> Message:
    """
    >>> verdict("4s Kd 5h Kc".split())
    'Player wins, 9 over 0'
    """
    score = deal(cards).score
    return _OUTCOMES[score.winner](player=score.player, banker=score.banker)
