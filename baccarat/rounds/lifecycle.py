"""The life of a round at a shared or dealer table: opening it, settling it, and changing the shoe.

Unless it is an action, a function here expects its caller to hold the table's lock.
"""

from typing import NamedTuple

from django.db.models import Q, QuerySet

from accounts import ledger
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import paging, prepared
from accounts.core.actions import action
from accounts.core.batch import Batch
from accounts.core.refusals import Code, Refusal
from baccarat import shoes
from baccarat.betting import sessions, settling
from baccarat.engine.coup import Coup
from baccarat.models import Bet, Round, RuleSet, Shoe, Table
from baccarat.models.rounds import IN_PLAY, RESTORED
from baccarat.rounds import announcements

CANCELLED = Q(status=Round.Status.VOID, voided_by=None) & ~Q(void_reason=RESTORED)
"""Rounds that were withdrawn with no bet and no card. They are no part of a table's history."""

_LARGEST_ID = 2**63 - 1
_ROUND_AND_SHOE = f"""
    SELECT {prepared.columns(Round)}, {prepared.columns(Shoe)}
    FROM baccarat_round JOIN baccarat_shoe ON baccarat_shoe.id = shoe_id WHERE baccarat_round.id = %s::bigint
"""
_STAKED = """
    SELECT spot, sum(stake)::bigint, count(DISTINCT player_id) FROM baccarat_bet
    WHERE round_id = %s::bigint AND result = '' AND voided_day IS NULL GROUP BY spot ORDER BY spot
"""


class Staked(NamedTuple):
    amount: int
    players: int


def lock(table_id: int) -> Table:
    """First in the lock order after the key. Play at a private table never takes it."""
    return Table.objects.select_for_update(no_key=True).get(pk=table_id)


def lock_round(round_id: int) -> Round:
    """Lock a round's table, which guards the round and its shoe, and read all three afresh."""
    of_round = "WHERE id = (SELECT table_id FROM baccarat_round WHERE id = %s::bigint) FOR NO KEY UPDATE"
    locked = prepared.select(Table, of_round, round_id) if abs(round_id) <= _LARGEST_ID else []
    if not locked:
        raise Refusal(Code.NOT_FOUND, "There is no such round.")
    (values,), width = prepared.rows(_ROUND_AND_SHOE, [round_id]), len(Round._meta.concrete_fields)
    round = prepared.instance(Round, values[:width])
    round.table, round.shoe = locked[0], prepared.instance(Shoe, values[width:])
    return round


def round_in_play(table: Table) -> Round | None:
    """Safe to read without the lock, as are the next five."""
    if table.is_private:
        return None
    for round in Round.objects.select_related("shoe").filter(IN_PLAY, table=table):
        round.table = table
        return round
    return None


def last_finished(table: Table) -> Round | None:
    return paging.newest_with(Round.objects.filter(~IN_PLAY & ~CANCELLED), table_id=table.pk)


def active_shoe(table: Table) -> Shoe | None:
    return next(iter(Shoe.objects.filter(table=table, player=None, ended_at=None)), None)


def shoe_on_boards(table: Table, round: Round | None) -> Shoe | None:
    """The shoe whose roads are on show, given the round in play.

    A shoe that has ended keeps them until the next one deals, or a dealer starts another. Otherwise its last
    round would never be seen there.
    """
    shoe = round.shoe if round else active_shoe(table)
    is_dealing = round is not None and round.status == Round.Status.CLOSED
    if shoe and (shoe.rounds_dealt or is_dealing or shoe.reshuffle or shoe.is_physical):
        return shoe
    last = None if table.is_private else last_finished(table)
    return last.shoe if last and not last.shoe.reshuffle else shoe


def open_bets(round: Round) -> QuerySet[Bet]:
    # Not UNDECIDED, which would tempt the planner to an index that holds every bet ever taken back.
    return Bet.objects.filter(round=round, result="", voided_day=None).order_by("pk")


def staked(round: Round) -> dict[str, Staked]:
    """By spot: what lies on the table."""
    return {spot: Staked(amount, players) for spot, amount, players in prepared.rows(_STAKED, [round.pk])}


def rules_in_force(table: Table, round: Round | None) -> RuleSet:
    """A round keeps the rules it opened with, so an edit shows once the round in play is over."""
    return round.rule_set if round else table.rule_set


def open_next(batch: Batch, table: Table, shoe: Shoe | None, moment: Moment) -> Round | None:
    """With no round in play: open one, unless the table is stopped or waits for a dealer's new shoe."""
    if shoe and not shoe.ended_at and (reason := _reason_to_end(table, shoe)):
        shoes.end(batch, shoe, moment.now, reason)
    if table.state != Table.State.OPEN or moment.house.stopped_reason:
        return None
    if shoe is None or shoe.ended_at:
        if table.mode == Table.Mode.DEALER:
            return None
        shoe = shoes.shuffle(batch, table, moment.now)
        shoes.begin(batch, shoe)
    round = Round(
        table=table,
        shoe=shoe,
        rules_id=table.rule_set.pk,
        number=shoe.next_number,
        status=Round.Status.OPEN,
        opened_at=moment.now,
    )
    batch.add(round)
    return round


def _reason_to_end(table: Table, shoe: Shoe) -> str:
    if shoe.end_reason:
        return shoe.end_reason
    if table.state == Table.State.CLOSED:
        return "The table closed"
    return "" if shoe.plan == table.rule_set.terms.plan else "The table's shoe handling changed"


def finish(round: Round, coup: Coup) -> None:
    """Settle every bet and open the next round, in a fixed number of statements."""
    bets = list(open_bets(round))
    wallets = ledger.lock_all({bet.player_id for bet in bets})
    moment = days.enter()
    batch = Batch()
    stays = sessions.for_settling(batch, round, bets, wallets, moment)
    batch.change(round, peel=0, dealer_id=round.dealer_id)
    shoes.use(batch, round.shoe, round, coup.cards, moment.now)
    settling.settle(batch, round, coup, bets, wallets, stays, moment)
    open_next(batch, round.table, round.shoe, moment)
    batch.write()
    announcements.announce(round.table_id)


def cancel_if_empty(batch: Batch, round: Round, moment: Moment, why: str) -> bool:
    """Withdraw an open round that nobody has a bet on. No card was dealt, so none is used."""
    if round.status != Round.Status.OPEN or open_bets(round).exists():
        return False
    batch.change(
        round,
        status=Round.Status.VOID,
        due_at=None,
        voided_at=moment.now,
        voided_day=moment.day,
        void_reason=why,
    )
    return True


@action
def follow_settings(table_id: int) -> None:
    """Bring play into line with the table's state, its rules and its shoe. A round with bets finishes first."""
    table = lock(table_id)
    announcements.announce(table_id)
    if table.is_private:
        return
    moment = days.enter()
    batch = Batch()
    round = round_in_play(table)
    if round is None:
        open_next(batch, table, active_shoe(table), moment)
    elif (why := _reason_to_cancel(round, moment)) and cancel_if_empty(batch, round, moment, why):
        open_next(batch, table, round.shoe, moment)
    batch.write()


def _reason_to_cancel(round: Round, moment: Moment) -> str:
    if round.table.state != Table.State.OPEN or moment.house.stopped_reason:
        return "Play was stopped"
    if round.rules_id != round.table.rules_id:
        return "The rules changed"
    return "The shoe was ended" if round.shoe.end_reason else ""
