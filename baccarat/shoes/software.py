"""Software shoes: shuffling, burning and drawing. Only this module and reconciliation read a seed."""

import secrets
from collections.abc import Mapping
from datetime import datetime

from django.db.models import Q

from accounts.core.sql import prepared
from accounts.core.sql.batch import Batch, new_row
from baccarat.engine.coup import Coup
from baccarat.engine.shuffle import SEED_BYTES, commitment
from baccarat.models import Round, Session, Shoe, ShoeSeed, Table

# Each LIMIT makes PostgreSQL use an index, even if the tables were tiny when it prepared the statement.
# The shoe is sought in order, which only `one_private_shoe` offers. Given `=`, PostgreSQL may choose the index of
# shoes by table, and then read every shoe that the table has ever had.
_PRIVATE_IN_USE = f"""
    SELECT wanted.player_id, {", ".join(map(prepared.columns, (Table, Shoe, ShoeSeed, Session)))}
    FROM unnest({prepared.IDS}, {prepared.IDS}) wanted (player_id, table_id)
    JOIN baccarat_table ON baccarat_table.id = wanted.table_id
    LEFT JOIN LATERAL (
        SELECT * FROM baccarat_shoe
        WHERE (player_id, table_id) >= (wanted.player_id, wanted.table_id) AND ended_at IS NULL
        ORDER BY player_id, table_id LIMIT 1
    ) baccarat_shoe ON (baccarat_shoe.player_id, baccarat_shoe.table_id) = (wanted.player_id, wanted.table_id)
    LEFT JOIN LATERAL (SELECT * FROM baccarat_shoeseed WHERE shoe_id = baccarat_shoe.id LIMIT 1)
        baccarat_shoeseed ON true
    LEFT JOIN LATERAL (SELECT * FROM baccarat_session WHERE id = session_id LIMIT 1) baccarat_session ON true
"""


def shuffle(
    batch: Batch, table: Table, now: datetime, player_id: int | None = None, session: Session | None = None
) -> Shoe:
    """A new shoe. Its seed comes from the operating system and from nothing else."""
    seed = secrets.token_bytes(SEED_BYTES)
    plan = table.rule_set.terms.plan
    shoe = new_row(
        Shoe,
        table=table,
        player_id=player_id,
        session=session,
        decks=plan.decks,
        reshuffle=plan.reshuffle,
        cut_card=plan.cut_card,
        commitment=commitment(seed),
        started_at=now,
    )
    shoe.secret = new_row(ShoeSeed, shoe=shoe, seed=seed)
    batch.add(shoe, shoe.secret)
    return shoe


def begin(batch: Batch, shoe: Shoe) -> None:
    """Burn the opening cards, unless that has been done. After this the client seed cannot change."""
    if shoe.position == 0 and not shoe.reshuffle:
        card, position = shoe.plan.burn(bytes(shoe.secret.seed), shoe.client_seed)
        batch.change(shoe, burn_card=card, position=position)


def next_coup(shoe: Shoe) -> Coup:
    """The cards of the round in play. They follow from the stored seed, so a retry deals the same ones."""
    return shoe.plan.deal_at(bytes(shoe.secret.seed), shoe.client_seed, shoe.position)


def use(batch: Batch, shoe: Shoe, round: Round, cards: tuple[str, ...], now: datetime) -> None:
    """Move these cards from the shoe to the round, and end the shoe if that was its last round."""
    if shoe.next_is_last:
        end(batch, shoe, now, None if shoe.reshuffle else Shoe.EndCode.CUT_CARD)
    batch.change(round, position=shoe.position, cards=" ".join(cards))
    batch.change(shoe, position=shoe.position + len(cards), rounds_dealt=shoe.rounds_dealt + 1)


def end(batch: Batch, shoe: Shoe, now: datetime, code: Shoe.EndCode | None = None) -> None:
    """This publishes the seed, so the shoe must have no round in play. A reason that it already has is kept."""
    batch.change(shoe, ended_at=now)
    if code and not shoe.end_reason:
        batch.change(shoe, end_code=code.value, end_reason=code.label)


def end_with_session(batch: Batch, shoe: Shoe, now: datetime) -> None:
    """End a private shoe whose session has lapsed, unless it is kept for the next session."""
    if outlasts_session(shoe):
        batch.change(shoe, session=None)
    else:
        end(batch, shoe, now, Shoe.EndCode.SESSION_ENDED)


def outlasts_session(shoe: Shoe) -> bool:
    """A shoe that has a client seed and has not dealt waits for the next session, so the seed is not lost."""
    return bool(shoe.client_seed) and not shoe.position


def was_left(shoe: Shoe, next_shoe: Shoe) -> bool:
    """Whether the player ended this private shoe by leaving the table.

    Older rows have no `end_code`, so this goes by the times. A shoe that ends for any reason but the end of its
    session is replaced at the same instant. A shoe with no session cannot have been ended by idling.
    """
    if shoe.ended_at == next_shoe.started_at:
        return False
    return shoe.session is None or shoe.session.ending == Session.Ending.LEFT


def published_seed(shoe: Shoe) -> str | None:
    """The seed in hex, once the shoe has ended."""
    if shoe.ended_at is None or shoe.is_physical:
        return None
    return bytes(shoe.secret.seed).hex()


def private_in_use(player_id: int, table: Table) -> Shoe | None:
    return private_seats({player_id: table.pk})[player_id][1]


def private_seats(
    table_ids: Mapping[int, int], *, skip_locked: bool = False
) -> dict[int, tuple[Table, Shoe | None]]:
    """Read each player's table afresh, and their shoe there with its seed and session. Both maps are by player id.

    `skip_locked` leaves out a table that is locked so firmly that a new round's foreign key would wait for it.
    """
    found: dict[int, tuple[Table, Shoe | None]] = {}
    if not table_ids:
        return found
    sql = _PRIVATE_IN_USE + "FOR KEY SHARE OF baccarat_table SKIP LOCKED" * skip_locked
    for player_id, *values in prepared.rows(sql, [list(table_ids), list(table_ids.values())]):
        table, shoe, secret, session = prepared.instances([Table, Shoe, ShoeSeed, Session], values)
        if shoe:
            shoe.secret, shoe.session = secret, session
        found[player_id] = table, shoe
    return found


def active_for(player_id: int | None) -> dict[int, Shoe]:
    """The shoe that would deal to this player at each table, by table id."""
    found = Shoe.objects.filter(Q(player=player_id) | Q(player=None), ended_at=None)
    return {shoe.table_id: shoe for shoe in found}
