"""Checking the cards that a dealer reports against the drawing rules and what the shoe can hold."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import pgettext_lazy

from accounts.core.refusals import Code, Refusal
from baccarat.engine import notation
from baccarat.engine.cards import Card
from baccarat.engine.coup import next_side
from baccarat.engine.spots import SPOTS
from baccarat.models import Round
from baccarat.models.corrections import standing_cards

_RANKS = {
    "A": pgettext_lazy("card", "ace"),
    "J": pgettext_lazy("card", "jack"),
    "Q": pgettext_lazy("card", "queen"),
    "K": pgettext_lazy("card", "king"),
}
_CARDS = {
    "s": pgettext_lazy("card", "{rank} of spades"),
    "h": pgettext_lazy("card", "{rank} of hearts"),
    "d": pgettext_lazy("card", "{rank} of diamonds"),
    "c": pgettext_lazy("card", "{rank} of clubs"),
}
_ORDINALS = (
    pgettext_lazy("copy of a card", "second"),
    pgettext_lazy("copy of a card", "third"),
    pgettext_lazy("copy of a card", "fourth"),
    pgettext_lazy("copy of a card", "fifth"),
    pgettext_lazy("copy of a card", "sixth"),
    pgettext_lazy("copy of a card", "seventh"),
    pgettext_lazy("copy of a card", "eighth"),
    pgettext_lazy("copy of a card", "ninth"),
)


@dataclass(frozen=True)
class _CardName:
    card: Card

    def __str__(self) -> str:
        rank, suit = self.card[0], self.card[1]
        return _CARDS[suit].format(rank=_RANKS.get(rank, rank.replace("T", "10")))


def read(text: str) -> Card:
    try:
        return notation.read_card(text)
    except notation.UnreadableCardsError as error:
        raise Refusal(Code.WRONG_CARDS, "Unreadable card: {why}", field="cards", why=error.message) from None


def check(round: Round, cards: Sequence[Card], *, whole: bool) -> None:
    """Check all the cards of the round so far. With `whole`, they must also complete the round."""
    for count, card in enumerate(cards):
        if next_side(cards[:count]) is None:
            detail = "Too many cards: the round is complete after {count}, before the {card}."
            raise Refusal(Code.WRONG_CARDS, detail, field="cards", count=count, card=_CardName(card))
    if whole and (side := next_side(cards)):
        detail = "Too few cards: after {count}, {side} must draw another."
        raise Refusal(Code.WRONG_CARDS, detail, field="cards", count=len(cards), side=SPOTS[side].name)
    seen, decks = _seen_before(round), round.shoe.decks
    for card in cards:
        seen[card] += 1
        if seen[card] > decks:
            raise Refusal(
                Code.WRONG_CARDS,
                "That would be the {nth} {name} ({card}), and this shoe holds only {decks}.",
                field="cards",
                nth=_ORDINALS[decks - 1],
                name=_CardName(card),
                card=card,
                decks=decks,
            )


def _seen_before(round: Round) -> Counter[Card]:
    """Count the cards that stand in the shoe's other rounds, void ones too, and the one burn card that was shown."""
    others = (
        Round.objects.filter(shoe=round.shoe_id).exclude(pk=round.pk).values_list(standing_cards(), flat=True)
    )
    return Counter(" ".join([round.shoe.burn_card, *others]).split())
