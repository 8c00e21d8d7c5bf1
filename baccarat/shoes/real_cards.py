"""Checking the cards that a dealer reports against the drawing rules and what the shoe can hold."""

from collections import Counter
from collections.abc import Sequence

from accounts.core.refusals import Code, Refusal
from baccarat.engine import notation
from baccarat.engine.cards import Card
from baccarat.engine.coup import next_side
from baccarat.models import Round

_RANKS = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
_SUITS = {"s": "spades", "h": "hearts", "d": "diamonds", "c": "clubs"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


def wrong(detail: str) -> Refusal:
    return Refusal(Code.WRONG_CARDS, detail, field="cards")


def name(card: Card) -> str:
    return f"{_RANKS.get(card[0], card[0])} of {_SUITS[card[1]]}"


def read(text: str) -> Card:
    try:
        return notation.read_card(text)
    except notation.UnreadableCardsError as error:
        raise wrong(f"Unreadable card: {error}") from None


def check(round: Round, cards: Sequence[Card], *, whole: bool) -> None:
    """`cards` is all of this round's so far. With `whole`, they must also complete it."""
    for count, card in enumerate(cards):
        if next_side(cards[:count]) is None:
            raise wrong(f"Too many cards: the round is complete after {count}, before the {name(card)}.")
    if whole and (side := next_side(cards)):
        raise wrong(f"Too few cards: after {len(cards)}, {side.title()} must draw another.")
    seen, decks = _seen_before(round), round.shoe.decks
    for card in cards:
        seen[card] += 1
        if seen[card] > decks:
            raise wrong(
                f"That would be the {_ORDINALS[decks]} {name(card)} ({card}), and this shoe holds only {decks}."
            )


def _seen_before(round: Round) -> Counter[Card]:
    """A void round's cards stay used. Of the burn, only the first card is ever seen."""
    earlier = Round.objects.filter(shoe=round.shoe_id).exclude(pk=round.pk).values_list("cards", flat=True)
    return Counter(" ".join([round.shoe.burn_card, *earlier]).split())
