"""The one path of every bet, from a request to the ledger, at a private, shared or dealer table.

It takes a group of slips in one transaction, and one slip is a group of one:

1. `_lock_and_read` takes every lock in the agreed order, and reads only after its last wait.
2. `_decide` accepts or refuses each slip, and changes nothing.
3. `_write` stores all that was accepted, with its stakes, its pay-outs and its keys' answers.
4. `submit` gives each request its answer, once the transaction has committed.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from accounts import ledger, protection
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import groups, rights
from accounts.core.actions import action, busy
from accounts.core.keys import idempotency, used_keys
from accounts.core.keys.idempotency import Key
from accounts.core.refusals import Code, Refusal
from accounts.core.sql.batch import Batch, new_row
from accounts.models import Entry, User, Wallet
from accounts.protection import playtime, usage
from accounts.protection.usage import LimitUsage
from baccarat import shoes, tables
from baccarat.betting import (
    Slip,
    checks,
    combinations,
    maximums,
    reservations,
    sessions,
    settling,
    switch_checks,
    volume,
)
from baccarat.betting.differential import Gaps
from baccarat.engine.coup import Coup
from baccarat.models import Bet, Round, Shoe, Table
from baccarat.models.rounds import stakes_by_spot
from baccarat.play import seats
from baccarat.play.seats import Seat
from baccarat.records import access
from baccarat.rounds import announcements, backlog, grace, lifecycle

STAKE = Entry.Kind.STAKE
LONG_PAUSE_SECONDS = 1.0


class Played(NamedTuple):
    round: Round
    bets: list[Bet]
    """All that the player now has on the round."""
    seat: Seat


@dataclass(frozen=True, eq=False)
class Ticket:
    """A slip, with who sent it and where to."""

    player: User
    target: Table | int
    """A private table as it was when the slip arrived, or the id of a round at a shared or dealer table."""
    slip: Slip
    key: Key | None = None
    answer: Callable[[Played], object] = lambda played: None
    """Makes the JSON that is stored with the key, and that a repeat gets."""
    arrived: float | None = None
    """When the server had all of the request, by `time.monotonic()`. Without it, the slip arrives as it is decided."""

    @property
    def round_id(self) -> int | None:
        return None if isinstance(self.target, Table) else self.target


class Receipt(NamedTuple):
    answer: Any
    played: Played | None
    """None if the key had been used before, and so nothing was played now."""


Outcomes = dict[Ticket, Receipt | Refusal]


class _Context(NamedTuple):
    """All that one slip is decided on."""

    ticket: Ticket
    wallet: Wallet
    table: Table
    round: Round | None
    """None at a private table, where the bet makes its round."""
    shoe: Shoe | None
    held: list[Bet]
    arrived_at: datetime | None
    limits: list[LimitUsage]
    may_be_elsewhere: bool


def submit(key: Key, read_ticket: Callable[[], Ticket]) -> Receipt:
    """For a page or an API route. A repeat gets its first answer even if the request can no longer be read."""
    try:
        ticket = read_ticket()
    except Refusal as refusal:
        return Receipt(idempotency.replay_or_raise(key, refusal), None)
    if not groups.is_in_group():
        return take(ticket)
    with backlog.undecided(ticket.round_id, None if ticket.round_id is None else ticket.arrived):
        return groups.until_free(partial(_join_a_group, ticket))


def _join_a_group(ticket: Ticket) -> Receipt:
    try:
        while (receipt := groups.together(take_all, ticket, last=True)) is None:
            groups.set_aside()  # Newer requests go first, so one player's many slips hold nobody else up.
    except Refusal as refusal:
        if refusal.__cause__:  # It met a lock that cannot be skipped, which costs its whole group a wait.
            groups.set_aside(LONG_PAUSE_SECONDS)
        raise
    return receipt


def play(ticket: Ticket) -> Played:
    """For a ticket with no key, which is never a repeat."""
    played = take(ticket).played
    assert played
    return played


@action
def take(ticket: Ticket) -> Receipt:
    """Take one slip, waiting for its wallet if need be."""
    outcome = _take_group([ticket], wait=True)[ticket]
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


def take_all(tickets: Sequence[Ticket]) -> list[Receipt | Refusal | None]:
    """Take each player's first slip, all in one transaction. One whose wallet or table is locked is refused as busy.

    A player's further slips, copies of the first included, get None. They belong in the next group, where they
    see what the first one did.
    """
    if not all(ticket.key for ticket in tickets):
        raise ValueError("A group's commit can be lost, and only a key makes it safe to try its slips again.")
    first_of: dict[int, Ticket] = {}
    for ticket in sorted(tickets, key=lambda each: each.arrived or math.inf):
        first_of.setdefault(ticket.player.pk, ticket)
    outcomes = _take_group(list(first_of.values()), wait=False)
    for ticket in tickets:
        first = first_of[ticket.player.pk]
        if getattr(outcomes[first], "code", None) == Code.BUSY and first.target == ticket.target:
            outcomes[ticket] = busy()  # It would meet the same lock.
    return [outcomes.get(ticket) for ticket in tickets]


@action
def _take_group(tickets: Sequence[Ticket], *, wait: bool) -> Outcomes:
    """No two tickets are the same player's."""
    outcomes: Outcomes = {}
    moment, contexts, gaps = _lock_and_read(tickets, outcomes, wait)
    accepted = []
    for context in contexts:
        try:
            _decide(context, moment, gaps)
        except Refusal as refusal:
            outcomes[context.ticket] = refusal
            continue
        accepted.append(context)
        if context.round:  # Later slips must fit beside this one.
            gaps.add(context.round, context.wallet, context.ticket.slip.stakes)
    return outcomes | _write(accepted, moment)


def _lock_and_read(
    tickets: Sequence[Ticket], outcomes: Outcomes, wait: bool
) -> tuple[Moment, list[_Context], Gaps]:
    """Lock tables, then wallets, then pass the day gate. A slip that can go no further gets its outcome here.

    A private table is not locked. It is read after the gate, which whoever changes it must pass alone.
    """
    for ticket in tickets:
        if not ticket.player.is_player:
            outcomes[ticket] = rights.not_a_player()

    shared = {
        each: (pk, each.arrived)
        for each in tickets
        if (pk := each.round_id) is not None and each not in outcomes
    }
    arrivals: dict[int, grace.Arrival] = {}
    for ticket, arrival in zip(shared, grace.lock_rounds(list(shared.values()), wait=wait), strict=True):
        if isinstance(arrival, Refusal):
            outcomes[ticket] = arrival
        else:
            arrivals[ticket.player.pk] = arrival

    player_ids = [each.player.pk for each in tickets if each not in outcomes]
    if wait:
        wallets, moment = ledger.lock_all(player_ids), days.enter()
    else:  # Neither lock is waited for, so their order does not matter, and one round trip takes both.
        wallets = ledger.lock_all(player_ids, skip_locked=True, only_if=days.ENTERS_IF_OPEN)
        moment = days.read()
    # A copy of a slip that another process is taking holds the same wallet. So from here on, its key shows.
    _answer_repeats(tickets, outcomes)

    going = {each.player.pk: each for each in tickets if each not in outcomes and each.player.pk in wallets}
    table_ids = {pk: each.target.pk for pk, each in going.items() if isinstance(each.target, Table)}
    private = shoes.private_seats(table_ids, skip_locked=not wait)
    rounds = {pk: arrivals[pk].round for pk in going if pk in arrivals}
    held = access.standing_bets({pk: round.pk for pk, round in rounds.items()})
    limits = usage.measure_all([wallets[pk] for pk in going if wallets[pk].has_limits], moment)
    elsewhere = switch_checks.may_be_elsewhere(
        table_ids | {pk: to.table_id for pk, to in rounds.items()}, moment
    )

    contexts = []
    for ticket in tickets:
        pk = ticket.player.pk
        if pk in private:
            (table, shoe), round, arrived_at = private[pk], None, None
        elif pk in rounds:
            round, arrived_at = arrivals[pk]
            table, shoe = round.table, round.shoe
        else:
            outcomes.setdefault(ticket, busy())
            continue
        own = held.get(pk, []), arrived_at, limits.get(pk, []), pk in elsewhere
        contexts.append(_Context(ticket, wallets[pk], table, round, shoe, *own))
    return moment, contexts, Gaps(set(rounds.values()))


def _answer_repeats(tickets: Sequence[Ticket], outcomes: Outcomes) -> None:
    """A used key's first answer comes before any other outcome."""
    used = used_keys.find([ticket.key for ticket in tickets if ticket.key])
    for ticket in tickets:
        if ticket.key and ticket.key in used:
            try:
                outcomes[ticket] = Receipt(used_keys.first_answer(ticket.key, used[ticket.key]), None)
            except Refusal as refusal:
                outcomes[ticket] = refusal


def _decide(context: _Context, moment: Moment, gaps: Gaps) -> None:
    """Raise the first refusal that applies. The order is what a player would want to hear first."""
    ticket, wallet, table, round, shoe, held, arrived_at, limits, may_be_elsewhere = context
    slip, total = ticket.slip, sum(ticket.slip.stakes.values())
    if round is None:
        tables.require_mode(table, Table.Mode.PRIVATE)
        shoe = seats.usable_shoe(table, shoe, wallet, moment)
        rule_set, coup_number = table.rule_set, shoe.next_number if shoe else 1
    else:
        tables.require_mode(table, Table.Mode.SHARED, Table.Mode.DEALER)
        if round.status == Round.Status.VOID and round.voided_by_id is None:
            # The round was withdrawn because something changed, and that is the more useful thing to say.
            checks.require_open(table, moment)
            checks.require_version(slip.rules_version, table.rule_set)
        checks.require_betting_time(round, moment, arrived_at)
        rule_set, coup_number = round.rule_set, round.number
    protection.require_free_to_bet(wallet, moment)
    reservations.require_admitted(table, wallet, moment.house, rule_set.terms)
    checks.require_open(table, moment)
    checks.require_version(slip.rules_version, rule_set)
    if isinstance(ticket.target, Table):  # The rules may have changed while the slip waited for its wallet.
        checks.require_version(ticket.target.rule_set.version, rule_set)
    checks.require_shoe(slip, shoe)
    already = stakes_by_spot(held)
    checks.require_stakes(slip, rule_set.terms, coup_number, already, maximums.of(wallet, moment.house))
    combinations.require_to_add(table, slip.stakes, already)
    volume.require_room(slip, held)
    ledger.require_funds(wallet, total)
    if may_be_elsewhere:
        switch_checks.require_only(table, wallet, moment)
    if not held:
        switch_checks.require_time_for(round, wallet, moment)
    protection.require_room_for_stake(wallet, moment, total, limits)
    if round:
        gaps.require_room(round, wallet, slip.stakes)


def _write(accepted: Sequence[_Context], moment: Moment) -> Outcomes:
    """Nothing here refuses. It takes two statements however many slips there are: one for ids, and one for rows."""
    batch, placed, receipts = Batch(), [], Outcomes()
    for context in accepted:
        if context.round:
            round, coup, next_shoe = context.round, None, context.round.shoe
            lifecycle.start_clock(batch, round, moment)
        else:
            round, coup, next_shoe = _deal_private_round(batch, context, moment)
        placed.append((context, round, coup, _add_bets(batch, context, round, moment), next_shoe))
    batch.assign_ids()  # An entry names its bet and its round.

    for context, round, coup, bets, next_shoe in placed:
        ticket, wallet = context.ticket, context.wallet
        playtime.count_bet(batch, wallet, moment)
        for bet in bets:
            ledger.post(
                batch, wallet, moment, STAKE, -bet.stake, str(bet), is_test=bet.is_test, bet_id=bet.pk
            )
        if coup and round.session:  # A private round settles at once.
            pk = wallet.pk
            settling.settle(batch, round, coup, bets, {pk: wallet}, {pk: round.session}, moment)
        played = Played(round, context.held + bets, Seat(wallet, next_shoe, moment))
        receipts[ticket] = receipt = Receipt(ticket.answer(played), played)
        if ticket.key:
            batch.add(used_keys.new_row(ticket.key, receipt.answer, moment.now))
    batch.write()

    for table_id in {context.table.pk for context in accepted if context.round}:
        announcements.announce(table_id, minor=True)
    return receipts


def _deal_private_round(batch: Batch, context: _Context, moment: Moment) -> tuple[Round, Coup, Shoe]:
    """Gives the round with its cards, and the shoe that deals the next one. The slip has no part in this."""
    table, wallet = context.table, context.wallet
    shoe = seats.ready_shoe(batch, table, context.shoe, wallet, moment)
    session = shoe.session or sessions.start(batch, table, wallet, moment)
    batch.change(shoe, session=session)
    round = new_row(
        Round,
        table=table,
        shoe=shoe,
        rules_id=table.rule_set.pk,
        session=session,
        number=shoe.next_number,
        opened_at=moment.now,
    )
    batch.add(round)
    shoes.begin(batch, shoe)
    coup = shoes.next_coup(shoe)
    shoes.use(batch, shoe, round, coup.cards, moment.now)
    return round, coup, shoes.shuffle(batch, table, moment.now, wallet.pk, session) if shoe.ended_at else shoe


def _add_bets(batch: Batch, context: _Context, round: Round, moment: Moment) -> list[Bet]:
    bets = [
        new_row(
            Bet,
            round=round,
            player_id=context.wallet.pk,
            spot=spot,
            stake=stake,
            is_test=context.wallet.is_test,
            placed_at=moment.now,
            placed_day=moment.day,
        )
        for spot, stake in context.ticket.slip.stakes.items()
    ]
    batch.add(*bets)
    return bets
