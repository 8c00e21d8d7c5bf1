"""Betting on a round that several players share, at a shared or a dealer table."""

from collections import Counter
from collections.abc import Collection, Mapping
from datetime import timedelta
from typing import NamedTuple

from accounts import ledger
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import money, prepared, rights
from accounts.core.actions import action
from accounts.core.batch import Batch
from accounts.core.refusals import Code, Refusal
from accounts.models import User, Wallet
from baccarat import betting, tables
from baccarat.models import Bet, Round, Table
from baccarat.play import voiding
from baccarat.records import access
from baccarat.rounds import announcements, lifecycle

_GAP = """
    SELECT coalesce(sum(CASE spot WHEN 'banker' THEN stake WHEN 'player' THEN -stake END), 0)::bigint
    FROM baccarat_bet WHERE round_id = %s::bigint AND is_test = %s AND result = '' AND voided_day IS NULL
"""


class Placed(NamedTuple):
    round: Round
    bets: list[Bet]
    """All that the player now has on the round."""
    wallet: Wallet


@action
def place(player: User, round_id: int, slip: betting.Slip) -> Placed:
    (round, held, wallet), moment = _approach(player, round_id)
    if round.status == Round.Status.VOID and round.voided_by_id is None:
        # The round was withdrawn because something changed, and that is the more useful thing to say.
        betting.require_open(round.table, moment)
        betting.require_version(slip, round.table.rule_set)
    _require_betting(round, moment)
    batch = Batch()
    bets = betting.accept(batch, round, wallet, slip, moment, already=_by_spot(held))
    _check_differential(round, wallet, slip.stakes)
    betting.take_stakes(batch, bets, wallet, moment)
    _start_clock(batch, round, moment)
    batch.write()
    announcements.announce(round.table_id, minor=True)
    return Placed(round, held + bets, wallet)


@action
def take_back(player: User, round_id: int, spots: Collection[str] = (), *, latest: bool = False) -> Placed:
    """Take back the player's bets: those on `spots`, or only the `latest` slip, or else all."""
    (round, held, wallet), moment = _approach(player, round_id)
    _require_betting(round, moment)
    leaving = [bet for bet in held if not spots or bet.spot in spots]
    if latest:
        leaving = [bet for bet in leaving if bet.placed_at == leaving[-1].placed_at]
    if not leaving:
        raise Refusal(Code.WRONG_STATE, "You have no such bet on this round.")
    _check_differential(round, wallet, {spot: -amount for spot, amount in _by_spot(leaving).items()})
    batch = Batch()
    voiding.reverse_bets(batch, leaving, {player.pk: wallet}, moment, "taken back")
    for bet in leaving:
        batch.change(bet, taken_back=True)
    batch.write()
    announcements.announce(round.table_id, minor=True)
    return Placed(round, [bet for bet in held if not bet.taken_back], wallet)


@action
def start_clock(table_id: int) -> None:
    """Someone is watching. Until then, or until a bet, an idle table waits in its open round."""
    idle = Round.objects.filter(
        table=table_id, table__mode=Table.Mode.SHARED, status=Round.Status.OPEN, due_at=None
    )
    round = lifecycle.round_in_play(lifecycle.lock(table_id)) if idle.exists() else None
    if round and round.is_waiting:
        batch = Batch()
        _start_clock(batch, round, days.enter())
        batch.write()
        announcements.announce(table_id, minor=True)


def _start_clock(batch: Batch, round: Round, moment: Moment) -> None:
    if round.is_waiting:
        batch.change(round, due_at=moment.now + timedelta(seconds=round.table.betting_seconds))


def _approach(player: User, round_id: int) -> tuple[Placed, Moment]:
    rights.require_player(player)
    round = lifecycle.lock_round(round_id)
    tables.require_mode(round.table, Table.Mode.SHARED, Table.Mode.DEALER)
    wallet = ledger.lock(player.pk)
    return Placed(round, access.own_bets(player, round), wallet), days.enter()


def _require_betting(round: Round, moment: Moment) -> None:
    """The deadline holds by the database's clock, whether or not the table runner has got to it yet."""
    if round.status != Round.Status.OPEN or (round.due_at and moment.now >= round.due_at):
        raise Refusal(Code.BETTING_CLOSED, "Betting on that round has closed.")


def _by_spot(bets: list[Bet]) -> Counter[str]:
    stakes: Counter[str] = Counter()
    for bet in bets:
        stakes[bet.spot] += bet.stake
    return stakes


def _check_differential(round: Round, wallet: Wallet, change: Mapping[str, int]) -> None:
    """Real and test money each have a gap of their own, so that neither can make room for the other."""
    limit, shift = round.table.differential, change.get("banker", 0) - change.get("player", 0)
    if limit is None or not shift:
        return
    ((gap,),) = prepared.rows(_GAP, [round.pk, wallet.is_test])
    # Narrowing is always allowed: staff may have lowered the limit below the gap that stands.
    if abs(gap + shift) > max(limit, abs(gap)):
        heavier, lighter = ("banker", "player") if gap + shift > 0 else ("player", "banker")
        raise Refusal(
            Code.DIFFERENTIAL,
            f"That would leave {money.display(abs(gap + shift))} more on {heavier.title()} than on "
            f"{lighter.title()}. The table allows a gap of {money.display(limit)}.",
            field=heavier if change.get(heavier, 0) > 0 else lighter,
        )
