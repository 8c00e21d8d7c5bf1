"""Software shoes: shuffling, burning and drawing. Only this and reconciliation read a seed."""

import secrets
from datetime import datetime

from django.db.models import Q

from accounts.core import prepared
from accounts.core.batch import Batch
from baccarat.engine.coup import Coup
from baccarat.engine.shuffle import SEED_BYTES, commitment
from baccarat.models import Round, Session, Shoe, ShoeSeed, Table

SESSION_ENDED = "The session ended"

_PRIVATE_IN_USE = f"""
    SELECT seed, {prepared.columns(Shoe)}, {prepared.columns(Session)}
    FROM baccarat_shoe JOIN baccarat_shoeseed ON shoe_id = baccarat_shoe.id
    LEFT JOIN baccarat_session ON baccarat_session.id = session_id
    WHERE baccarat_shoe.player_id = %s AND baccarat_shoe.table_id = %s AND baccarat_shoe.ended_at IS NULL
"""


def shuffle(
    batch: Batch, table: Table, now: datetime, player_id: int | None = None, session: Session | None = None
) -> Shoe:
    """A new shoe. Its seed comes from the operating system and from nothing else."""
    seed = secrets.token_bytes(SEED_BYTES)
    plan = table.rule_set.terms.plan
    shoe = Shoe(
        table=table,
        player_id=player_id,
        session=session,
        decks=plan.decks,
        reshuffle=plan.reshuffle,
        cut_card=plan.cut_card,
        commitment=commitment(seed),
        started_at=now,
    )
    batch.add(shoe, ShoeSeed(shoe=shoe, seed=seed))
    return shoe


def begin(batch: Batch, shoe: Shoe) -> None:
    """Burn, unless the shoe has begun. After this its client seed is fixed."""
    if shoe.position == 0 and not shoe.reshuffle:
        card, position = shoe.plan.burn(bytes(shoe.secret.seed), shoe.client_seed)
        batch.change(shoe, burn_card=card, position=position)


def next_coup(shoe: Shoe) -> Coup:
    """The cards of the round in play. They follow from the stored seed, so a retry deals the same ones."""
    return shoe.plan.deal_at(bytes(shoe.secret.seed), shoe.client_seed, shoe.position)


def use(batch: Batch, shoe: Shoe, round: Round, cards: tuple[str, ...], now: datetime) -> None:
    """Move these cards from the shoe to the round, and end the shoe if that was its last round."""
    if shoe.next_is_last:
        end(batch, shoe, now, "" if shoe.reshuffle else "Dealt to the cut card")
    batch.change(round, position=shoe.position, cards=" ".join(cards))
    batch.change(shoe, position=shoe.position + len(cards), rounds_dealt=shoe.rounds_dealt + 1)


def end(batch: Batch, shoe: Shoe, now: datetime, reason: str) -> None:
    """Only for a shoe with no round in play: this publishes its seed."""
    batch.change(shoe, ended_at=now, end_reason=shoe.end_reason or reason)


def end_with_session(batch: Batch, shoe: Shoe, now: datetime) -> None:
    """End a private shoe whose session has lapsed, unless its player has seeded it and it has yet to deal.

    That one waits for their next session, so that their next round is dealt with the seed that they set.
    """
    if shoe.client_seed and not shoe.position:
        batch.change(shoe, session=None)
    else:
        end(batch, shoe, now, SESSION_ENDED)


def published_seed(shoe: Shoe) -> str | None:
    """The seed in hex, once the shoe has ended."""
    if shoe.ended_at is None or shoe.is_physical:
        return None
    return bytes(shoe.secret.seed).hex()


def private_in_use(player_id: int, table: Table) -> Shoe | None:
    """With its seed and its session, in one query."""
    for seed, *values in prepared.rows(_PRIVATE_IN_USE, [player_id, table.pk]):
        width = len(Shoe._meta.concrete_fields)
        shoe = prepared.instance(Shoe, values[:width])
        shoe.secret = ShoeSeed(shoe_id=shoe.pk, seed=seed)
        shoe.session = prepared.instance(Session, values[width:]) if shoe.session_id else None
        return shoe
    return None


def active_for(player_id: int | None) -> dict[int, Shoe]:
    """By table: the shoe that this player would be dealt from."""
    found = Shoe.objects.filter(Q(player=player_id) | Q(player=None), ended_at=None)
    return {shoe.table_id: shoe for shoe in found}
