"""Checks rounds against the shuffle. Shoes may still be in play, so no difference names a seed or a card."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import groupby, islice
from operator import attrgetter
from typing import Any

from accounts.core.sql.snapshots import stream
from baccarat.engine.cards import Card
from baccarat.engine.coup import MAX_CARDS
from baccarat.engine.shoe import burn_size
from baccarat.engine.shuffle import commitment, shuffled
from baccarat.models import Round
from baccarat.models.rounds import FACE_DOWN
from casino.books import recent
from casino.books.differences import Difference

_RECENT_ROUND = """(
    %(all)s OR settled_day >= %(since)s OR voided_day >= %(since)s OR status IN ('open', 'closed')
)"""
_SHOES = f"""
    SELECT shoe.id, decks, reshuffle, commitment, client_seed, burn_card, shoe.position AS used, seed,
        extra_cards, round.id AS round_id, round.position, status, round.cards,
        coalesce(latest.cards, round.cards) AS right_cards
    FROM baccarat_shoe shoe
    LEFT JOIN baccarat_shoeseed secret ON secret.shoe_id = shoe.id
    LEFT JOIN baccarat_round round ON round.shoe_id = shoe.id
    LEFT JOIN (
        SELECT DISTINCT ON (round_id) round_id, cards FROM baccarat_correction ORDER BY round_id, number DESC
    ) latest ON latest.round_id = round.id
    WHERE %(all)s OR shoe.id = ANY(ARRAY(
        SELECT shoe_id FROM baccarat_round WHERE {_RECENT_ROUND}
        UNION
        SELECT shoe_id FROM baccarat_correction JOIN baccarat_round round ON round.id = round_id
        WHERE gaming_day >= %(since)s
    ))
    ORDER BY shoe.id, round.position
"""
_SHOELESS = f"""
    SELECT id FROM baccarat_round round
    WHERE {_RECENT_ROUND} AND NOT EXISTS (SELECT FROM baccarat_shoe WHERE id = round.shoe_id) ORDER BY id
"""


def check_shoes(since: date = date.min) -> Iterator[Difference]:
    for row in stream(_SHOELESS, recent.params(since)):
        yield Difference(f"Round {row.id}", "its shoe does not exist")
    for _, group in groupby(stream(_SHOES, recent.params(since)), attrgetter("id")):
        rows = list(group)
        shoe, rounds = rows[0], [row for row in rows if row.round_id is not None]
        yield from _check_overlaps(shoe, rounds)
        yield from _check_extra_cards(shoe, rounds)
        if shoe.seed is None and not shoe.commitment:
            yield from _check_copies(shoe, rounds)
            continue
        if shoe.seed is None or commitment(shoe.seed) != shoe.commitment:
            yield Difference(f"Shoe {shoe.id}", "its seed is missing or does not match its commitment")
            continue
        order = list(islice(shuffled(shoe.seed, shoe.client_seed, max(shoe.decks, 1)), shoe.used + MAX_CARDS))
        yield from _check_cards(shoe, rounds, order)
        yield from _check_use(shoe, rounds, order[0])


def _check_overlaps(shoe: Any, rounds: list[Any]) -> Iterator[Difference]:
    reached = 0
    for round in rounds:
        if round.position is None or not round.cards:
            continue
        if round.position < reached:
            yield Difference(f"Round {round.round_id}", f"overlaps an earlier round of shoe {shoe.id}")
        reached = max(reached, round.position + len(round.cards.split()))
    if reached > shoe.used:
        yield Difference(
            f"Shoe {shoe.id}", f"has used {shoe.used} cards, but its rounds reach card {reached}"
        )


def _check_extra_cards(shoe: Any, rounds: list[Any]) -> Iterator[Difference]:
    """Positions place the cards as they were entered. The shoe counts apart what corrections add or take away."""
    due = sum(len(round.right_cards.split()) - len(round.cards.split()) for round in rounds)
    if shoe.extra_cards != due:
        yield Difference(
            f"Shoe {shoe.id}",
            f"counts {shoe.extra_cards:+} cards for its corrections, but they come to {due:+}",
        )


def _check_copies(shoe: Any, rounds: list[Any]) -> Iterator[Difference]:
    seen = Counter(" ".join([shoe.burn_card, *(round.right_cards for round in rounds)]).split())
    if max(seen.values(), default=0) > shoe.decks:
        yield Difference(f"Shoe {shoe.id}", "has shown a card more often than its decks hold it")


def _check_cards(shoe: Any, rounds: list[Any], order: list[Card]) -> Iterator[Difference]:
    for round in rounds:
        # A closed round's cards have not left the shoe yet.
        start = shoe.used if round.status == Round.Status.CLOSED else round.position
        if start is None:
            continue
        cards = round.cards.split()
        due = order[start : start + len(cards)]
        if len(due) < len(cards) or any(
            card not in (FACE_DOWN, true_card) for card, true_card in zip(cards, due, strict=True)
        ):
            yield Difference(f"Round {round.round_id}", f"its cards are not those of shoe {shoe.id}")


def _check_use(shoe: Any, rounds: list[Any], first_card: Card) -> Iterator[Difference]:
    """Skipping cards would choose a result as surely as changing them."""
    burnt = 0
    if shoe.used and not shoe.reshuffle:
        burnt = burn_size(first_card)
        if shoe.burn_card != first_card:
            yield Difference(f"Shoe {shoe.id}", "its burn card is not its first card")
    dealt = [round for round in rounds if round.position is not None]
    held = sum(len(round.cards.split()) for round in dealt)
    if burnt + held < shoe.used or (dealt and dealt[0].position < burnt):
        yield Difference(f"Shoe {shoe.id}", "its burn and its rounds do not account for the cards used")
