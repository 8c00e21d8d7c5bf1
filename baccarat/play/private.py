"""Private tables: each player has a shoe of their own, and a round is one transaction."""

from accounts import ledger
from accounts.calendar import days
from accounts.core import paging, rights
from accounts.core.actions import action
from accounts.core.rates import allowances
from accounts.core.refusals import Code, Refusal
from accounts.core.sql.batch import Batch
from accounts.models import User
from baccarat import shoes, tables
from baccarat.betting import Slip, reservations
from baccarat.models import Shoe, Table
from baccarat.play import bets, seats
from baccarat.play.bets import Played, Ticket
from baccarat.play.seats import Seat

MAX_CLIENT_SEED_LENGTH = 128


def play(player: User, table: Table, slip: Slip) -> Played:
    """Bet, deal and settle one round. The table is read again, since the caller's copy may be old."""
    return bets.play(Ticket(player, Table.objects.get(pk=table.pk), slip))


@action
def take_seat(
    player: User, table: Table, client_seed: str | None = None, commitment: str | None = None
) -> Seat:
    """Shuffle the player's next shoe if they have none, so that its commitment shows before any bet.

    A client seed protects only a shoe shuffled before it was sent, so it may name the commitment it is for.
    """
    rights.require_player(player)
    tables.require_mode(table, Table.Mode.PRIVATE)
    wallet, moment, batch = ledger.lock(player.pk), days.enter(), Batch()
    table, shoe = shoes.private_seats({player.pk: table.pk})[player.pk]
    seat = Seat(wallet, seats.ready_shoe(batch, table, shoe, wallet, moment), moment)
    if seat.shoe is not shoe or client_seed is not None:  # Anyone may still see a shoe that they have.
        reservations.require_admitted(table, wallet, moment.house)
    if seat.shoe is not shoe and not _has_played_since_last_seat(player):
        allowances.spend(player.pk, allowances.UNPLAYED_SHOES)
    if commitment not in (None, seat.shoe.commitment):
        raise Refusal(
            Code.SHOE_CHANGED, "There is a new shoe since you last looked. Choose a new client seed for it."
        )
    if client_seed is not None and client_seed != seat.shoe.client_seed:
        if len(client_seed) > MAX_CLIENT_SEED_LENGTH or not client_seed.isprintable():
            raise Refusal(
                Code.INVALID,
                "A client seed is at most {most} printable characters.",
                most=MAX_CLIENT_SEED_LENGTH,
                field="client_seed",
            )
        if seat.shoe.position:
            raise Refusal(
                Code.SHOE_BEGUN, "This shoe has begun. Leave the table to end it and get a new one."
            )
        batch.change(seat.shoe, client_seed=client_seed)
    batch.assign_ids()
    batch.write()
    return seat


def _has_played_since_last_seat(player: User) -> bool:
    """Someone who leaves after every round, to check its shoe, pays for each new one by playing."""
    newest = paging.newest_with(Shoe.objects.all(), player_id=player.pk)
    return newest is not None and bool(newest.session_id or newest.rounds_dealt)
