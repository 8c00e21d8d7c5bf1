"""The life of a round at a shared or dealer table: opening it, settling it, and changing the shoe.

Unless it is an action, a function here expects its caller to hold the table's lock.
"""

from collections.abc import Iterable
from datetime import timedelta
from operator import attrgetter
from typing import NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull

from accounts import ledger
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import paging
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import prepared, stalls
from accounts.core.sql.batch import Batch
from accounts.models import User, Wallet
from baccarat import shoes
from baccarat.betting import sessions, settling
from baccarat.engine.coup import Coup
from baccarat.models import Bet, Round, RuleSet, Shoe, Table
from baccarat.models.rounds import IN_PLAY
from baccarat.rounds import announcements, countdown

# PostgreSQL may answer Exists by reading every bet. This subquery is tested last, so it runs only for void rounds.
_ANY_BET = Subquery(Bet.objects.filter(round=OuterRef("pk"), taken_back=False).values("pk")[:1])
CANCELLED = Q(status=Round.Status.VOID, voided_by=None, position=None) & Q(IsNull(_ANY_BET, True))
"""Rounds that the system withdrew with no bet and no card. A table's history leaves them out."""

_LARGEST_ID = 2**63 - 1
_TABLES_OF_ROUNDS = f"""
    WHERE id = ANY(ARRAY(SELECT table_id FROM baccarat_round WHERE id = ANY({prepared.IDS})))
    ORDER BY id FOR NO KEY UPDATE
"""
_ROUNDS_AND_SHOES = f"""
    SELECT {prepared.columns(Round)}, {prepared.columns(Shoe)}
    FROM baccarat_round, LATERAL (SELECT * FROM baccarat_shoe WHERE id = shoe_id LIMIT 1) baccarat_shoe
    WHERE baccarat_round.id = ANY({prepared.IDS})
"""
_IN_PLAY_AND_SHOE = f"""
    SELECT {prepared.columns(Round)}, {prepared.columns(Shoe)}
    FROM baccarat_round, LATERAL (SELECT * FROM baccarat_shoe WHERE id = shoe_id LIMIT 1) baccarat_shoe
    WHERE baccarat_round.table_id = %s::bigint AND status IN ('open', 'closed')
"""
# The table is matched as a range, or PostgreSQL may scan back by id through every newer round.
_NEWEST_FINISHED = """
    WHERE table_id BETWEEN %s::bigint AND %s::bigint AND status IN ('settled', 'void')
    ORDER BY table_id DESC, id DESC LIMIT 1
"""
_STANDING = "WHERE round_id = %s::bigint AND voided_day IS NULL"
_BETTORS = f"SELECT array_agg(DISTINCT player_id), count(*) FROM baccarat_bet {_STANDING}"
# Settling or voiding a bet takes Python under a tenth of this, so it leaves room for a very busy machine.
_IDLE_SECONDS_PER_BET = 0.001
_STAKED = """
    SELECT spot, sum(stake)::bigint, count(DISTINCT player_id) FROM baccarat_bet
    WHERE round_id = %s::bigint AND result = '' AND voided_day IS NULL GROUP BY spot ORDER BY spot
"""


class Staked(NamedTuple):
    amount: int
    players: int


def lock(table_id: int) -> Table:
    """Lock a table. Do so after the idempotency key and before any wallet. Private bets never take this lock."""
    return Table.objects.select_for_update(no_key=True).get(pk=table_id)


def lock_if_free(table_id: int) -> Table | None:
    locked = prepared.select(Table, "WHERE id = %s::bigint FOR NO KEY UPDATE SKIP LOCKED", table_id)
    return next(iter(locked), None)


def lock_round(round_id: int) -> Round:
    for round in lock_rounds([round_id]).values():
        countdown.close_if_due(round)
        return round
    raise Refusal(Code.NOT_FOUND, "There is no such round.")


def lock_rounds(round_ids: Iterable[int], *, skip_locked: bool = False) -> dict[int, Round]:
    """Lock the rounds' tables, then read the rounds and their shoes. A table's lock guards all three."""
    ids = [pk for pk in round_ids if abs(pk) <= _LARGEST_ID]
    if not ids:
        return {}
    tables = {
        table.pk: table
        for table in prepared.select(Table, _TABLES_OF_ROUNDS + "SKIP LOCKED" * skip_locked, ids)
    }
    rounds = {}
    for values in prepared.rows(_ROUNDS_AND_SHOES + "FOR KEY SHARE SKIP LOCKED" * skip_locked, [ids]):
        round, shoe = prepared.instances([Round, Shoe], values)
        if round.table_id in tables:  # Skip a round that was made after the tables were locked.
            round.table, round.shoe = tables[round.table_id], shoe
            rounds[round.pk] = round
    return rounds


def lock_bets(round: Round, wallet_seconds: float | None = None) -> tuple[list[Bet], dict[int, Wallet]]:
    """Lock the wallets of all who have a bet standing on the round, and then read those bets."""
    ((player_ids, count),) = prepared.rows(_BETTORS, [round.pk])
    if not count:
        return [], {}
    stalls.allow(count * _IDLE_SECONDS_PER_BET)
    wallets = ledger.lock_crowd(player_ids, wallet_seconds)
    return sorted(prepared.select(Bet, _STANDING, round.pk), key=attrgetter("id")), wallets


def round_to_act_on(table: Table) -> Round | None:
    """The round in play, closed if its countdown has run out."""
    if round := round_in_play(table):
        countdown.close_if_due(round)
    return round


def round_in_play(table: Table) -> Round | None:
    """This and the next six functions only read, and do not need the table's lock."""
    if table.is_private:
        return None
    for values in prepared.rows(_IN_PLAY_AND_SHOE, [table.pk]):
        found = prepared.instances([Round, Shoe], values)
        round: Round = found[0]
        round.table, round.shoe = table, found[1]
        return round
    return None


def last_finished(table: Table) -> Round | None:
    newest = next(iter(prepared.select(Round, _NEWEST_FINISHED, table.pk, table.pk)), None)
    if newest is None or newest.status == Round.Status.SETTLED:
        return newest
    return paging.newest_with(Round.objects.filter(~IN_PLAY & ~CANCELLED), table_id=table.pk)


def active_shoe(table: Table) -> Shoe | None:
    return next(iter(Shoe.objects.filter(table=table, player=None, ended_at=None)), None)


def shoe_on_boards(table: Table, round: Round | None) -> Shoe | None:
    """The shoe whose roads the table shows, given the round in play.

    An ended shoe's roads stay up until the next shoe deals or a dealer starts another. Otherwise players would
    never see its last round on the roads.
    """
    shoe = round.shoe if round else active_shoe(table)
    is_dealing = round is not None and round.status == Round.Status.CLOSED
    if shoe and (shoe.rounds_dealt or is_dealing or shoe.reshuffle or shoe.is_physical):
        return shoe
    last = None if table.is_private else last_finished(table)
    return last.shoe if last and not last.shoe.reshuffle else shoe


def open_bets(round: Round) -> QuerySet[Bet]:
    # With the UNDECIDED filter, PostgreSQL might choose an index that holds every bet ever taken back.
    return Bet.objects.filter(round=round, result="", voided_day=None).order_by("pk")


def staked(round: Round) -> dict[str, Staked]:
    """The total stake and the number of players on each spot."""
    return {spot: Staked(amount, players) for spot, amount, players in prepared.rows(_STAKED, [round.pk])}


def rules_in_force(table: Table, round: Round | None) -> RuleSet:
    """A round keeps the rules it opened with, so an edit shows once the round in play is over."""
    return round.rule_set if round else table.rule_set


def open_next(batch: Batch, table: Table, shoe: Shoe | None, moment: Moment) -> Round | None:
    """Open a round at a table that has none, unless it takes no bets or needs a new shoe from its dealer."""
    if shoe and not shoe.ended_at and ((code := _why_end(table, shoe)) or shoe.end_reason):
        shoes.end(batch, shoe, moment.now, code)
    if table.why_no_bets(moment.house):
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
        due_at=countdown.deadline(table, moment.now),
    )
    batch.add(round)
    return round


def start_clock(batch: Batch, round: Round, moment: Moment) -> None:
    """An idle shared table waits in its open round until someone bets or watches."""
    if round.is_waiting:
        batch.change(round, due_at=moment.now + timedelta(seconds=round.table.betting_seconds))


def _why_end(table: Table, shoe: Shoe) -> Shoe.EndCode | None:
    if table.state == Table.State.CLOSED:
        return Shoe.EndCode.TABLE_CLOSED
    return None if shoe.plan == table.rule_set.terms.plan else Shoe.EndCode.HANDLING_CHANGED


def finish(round: Round, coup: Coup, *, wallet_seconds: float | None = None) -> None:
    """Settle every bet and open the next round, in a fixed number of statements."""
    bets, wallets = lock_bets(round, wallet_seconds)
    moment = days.enter()
    batch = Batch()
    by_player = sessions.for_settling(batch, round, bets, wallets, moment)
    batch.change(round, peel=0, dealer_id=round.dealer_id)
    shoes.use(batch, round.shoe, round, coup.cards, moment.now)
    settling.settle(batch, round, coup, bets, wallets, by_player, moment)
    open_next(batch, round.table, round.shoe, moment)
    batch.write()
    announcements.announce(round.table_id)


def cancel_if_empty(batch: Batch, round: Round, moment: Moment, code: Round.VoidCode) -> bool:
    """Withdraw an open round that nobody has a bet on. No card was dealt, so none is used.

    One that a countdown closed goes only with its shoe. Its dealer may have drawn a card that is not entered yet,
    and betting must not open again on that card.
    """
    shoe_ends = code == Round.VoidCode.SHOE_CHANGED or bool(round.shoe.end_reason)
    shoe_ends |= round.table.state == Table.State.CLOSED
    may_go = round.status == Round.Status.OPEN or (shoe_ends and countdown.is_untouched(round))
    if not may_go or open_bets(round).exists():
        return False
    mark_void(batch, round, moment, code)
    return True


def mark_void(
    batch: Batch, round: Round, moment: Moment, why: Round.VoidCode | str, staff: User | None = None
) -> None:
    """`why` is the system's code, or the reason that a member of staff typed."""
    code, reason = (why.value, why.label) if isinstance(why, Round.VoidCode) else ("", why)
    batch.change(round, status=Round.Status.VOID, due_at=None, voided_at=moment.now, voided_day=moment.day)
    batch.change(round, voided_by=staff, void_code=code, void_reason=reason)


@action
def follow_settings(table_id: int) -> None:
    """Bring play into line with the table's state, its rules and its shoe. A round with bets finishes first."""
    table = lock(table_id)
    announcements.announce(table_id)
    if table.is_private:
        return
    moment = days.enter()
    batch = Batch()
    round = round_to_act_on(table)
    if round is None:
        open_next(batch, table, active_shoe(table), moment)
    elif (code := _why_cancel(round, moment)) and cancel_if_empty(batch, round, moment, code):
        open_next(batch, table, round.shoe, moment)
    batch.write()


def _why_cancel(round: Round, moment: Moment) -> Round.VoidCode | None:
    if round.table.why_no_bets(moment.house):
        return Round.VoidCode.STOPPED
    if round.rules_id != round.table.rules_id:
        return Round.VoidCode.RULES_CHANGED
    return Round.VoidCode.SHOE_ENDED if round.shoe.end_reason else None
