"""Betting on a round that several players share, at a shared or a dealer table."""

from collections.abc import Collection
from typing import NamedTuple

from accounts import ledger
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql.batch import Batch
from accounts.models import User, Wallet
from baccarat import tables
from baccarat.betting import Slip, checks, combinations, volume
from baccarat.betting.differential import Gaps
from baccarat.models import Bet, Round, Table
from baccarat.models.rounds import stakes_by_spot
from baccarat.play import bets, voiding
from baccarat.play.bets import Ticket
from baccarat.records import access
from baccarat.rounds import announcements, grace, lifecycle


class Placed(NamedTuple):
    round: Round
    bets: list[Bet]
    """All that the player now has on the round."""
    wallet: Wallet


def place(player: User, round_id: int, slip: Slip) -> Placed:
    round, held, seat = bets.play(Ticket(player, round_id, slip))
    return Placed(round, held, seat.wallet)


@action
def take_back(
    player: User,
    round_id: int,
    spots: Collection[str] = (),
    *,
    latest: bool = False,
    arrived: float | None = None,
) -> Placed:
    """Take back the player's bets: those on `spots`, or only the `latest` slip, or else all.

    Like a slip, it is in time if it `arrived` before the deadline.
    """
    rights.require_player(player)
    (arrival,) = grace.lock_rounds([(round_id, arrived)], wait=arrived is None)
    if isinstance(arrival, Refusal):
        raise arrival
    round = arrival.round
    tables.require_mode(round.table, Table.Mode.SHARED, Table.Mode.DEALER)
    wallet, moment = ledger.lock(player.pk), days.enter()
    checks.require_betting_time(round, moment, arrival.at)
    held = access.own_bets(player, round)
    leaving = [bet for bet in held if not spots or bet.spot in spots]
    if latest:
        leaving = [bet for bet in leaving if bet.placed_at == leaving[-1].placed_at]
    if not leaving:
        raise Refusal(Code.WRONG_STATE, "You have no such bet on this round.")
    change = {spot: -amount for spot, amount in stakes_by_spot(leaving).items()}
    combinations.require_to_take_back(round.table, change, [bet.spot for bet in held if bet not in leaving])
    Gaps([round]).require_room(round, wallet, change)
    volume.count_taken_back(player.pk, leaving)
    batch = Batch()
    voiding.reverse_bets(batch, leaving, {player.pk: wallet}, moment, "taken back")
    for bet in leaving:
        batch.change(bet, taken_back=True)
    batch.write()
    announcements.announce(round.table_id, minor=True)
    return Placed(round, [bet for bet in held if not bet.taken_back], wallet)


@action
def start_clock(table_id: int) -> None:
    """Start the betting clock of an idle shared table, because someone is watching it."""
    idle = Round.objects.filter(
        table=table_id, table__mode=Table.Mode.SHARED, status=Round.Status.OPEN, due_at=None
    )
    round = lifecycle.round_in_play(lifecycle.lock(table_id)) if idle.exists() else None
    if round and round.is_waiting:
        batch = Batch()
        lifecycle.start_clock(batch, round, days.enter())
        batch.write()
        announcements.announce(table_id, minor=True)
