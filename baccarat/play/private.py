"""Private tables: each player has a shoe of their own, and a round is one transaction."""

from typing import NamedTuple

from accounts import ledger
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.batch import Batch
from accounts.core.refusals import Code, Refusal
from accounts.models import User, Wallet
from baccarat import betting, shoes, tables
from baccarat.betting import sessions, settling
from baccarat.models import Bet, Round, Shoe, Table

MAX_CLIENT_SEED_LENGTH = 128


class Seat(NamedTuple):
    """A player's place at a private table."""

    wallet: Wallet
    shoe: Shoe
    """The shoe that deals next. Its `session` is the player's, once they have played."""
    moment: Moment


class Played(NamedTuple):
    round: Round
    bets: list[Bet]
    seat: Seat


@action
def play(player: User, table: Table, slip: betting.Slip) -> Played:
    batch = Batch()
    wallet, shoe, moment = _sit(batch, player, table)
    session = shoe.session or sessions.start(batch, table, wallet, moment)
    batch.change(shoe, session=session)
    round = Round(
        table=table,
        shoe=shoe,
        rules_id=table.rule_set.pk,
        session=session,
        number=shoe.next_number,
        opened_at=moment.now,
    )
    batch.add(round)
    bets = betting.accept(batch, round, wallet, slip, moment, already={})

    shoes.begin(batch, shoe)
    coup = shoes.next_coup(shoe)
    shoes.use(batch, shoe, round, coup.cards, moment.now)
    if shoe.ended_at:
        shoe = shoes.shuffle(batch, table, moment.now, player.pk, session)

    betting.take_stakes(batch, bets, wallet, moment)
    settling.settle(batch, round, coup, bets, {player.pk: wallet}, {player.pk: session}, moment)
    batch.write()
    return Played(round, bets, Seat(wallet, shoe, moment))


@action
def take_seat(
    player: User, table: Table, client_seed: str | None = None, commitment: str | None = None
) -> Seat:
    """Shuffle the player's next shoe if they have none, so that its commitment shows before any bet.

    A client seed protects only a shoe shuffled before it was sent, so it may name the commitment it is for.
    """
    batch = Batch()
    seat = _sit(batch, player, table)
    if commitment not in (None, seat.shoe.commitment):
        raise Refusal(
            Code.SHOE_CHANGED, "There is a new shoe since you last looked. Choose a new client seed for it."
        )
    if client_seed is not None and client_seed != seat.shoe.client_seed:
        if len(client_seed) > MAX_CLIENT_SEED_LENGTH or not client_seed.isprintable():
            raise Refusal(
                Code.INVALID,
                f"A client seed is at most {MAX_CLIENT_SEED_LENGTH} printable characters.",
                field="client_seed",
            )
        if seat.shoe.position:
            raise Refusal(
                Code.SHOE_BEGUN, "This shoe has begun. Leave the table to end it and get a new one."
            )
        batch.change(seat.shoe, client_seed=client_seed)
    batch.number()
    batch.write()
    return seat


def _sit(batch: Batch, player: User, table: Table) -> Seat:
    rights.require_player(player)
    tables.require_mode(table, Table.Mode.PRIVATE)
    wallet = ledger.lock(player.pk)
    moment = days.enter()
    shoe = shoes.private_in_use(player.pk, table)
    session = shoe.session if shoe else None
    if shoe and session and sessions.end_if_over(batch, session, wallet, moment):
        shoes.end_with_session(batch, shoe, moment.now)
        session = None
    if shoe and not shoe.ended_at and shoe.plan != table.rule_set.terms.plan:
        shoes.end(batch, shoe, moment.now, "The table's shoe handling changed")
    if shoe is None or shoe.ended_at:
        shoe = shoes.shuffle(batch, table, moment.now, player.pk, session)
    return Seat(wallet, shoe, moment)
