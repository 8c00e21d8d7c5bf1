"""The one path of every bet, from a request to the ledger, at a private, shared or dealer table.

It takes a group of slips in one transaction, and one slip is a group of one:

1. `_lock_and_read` takes every lock in the agreed order, and reads only after its last wait.
2. `_decide` accepts or refuses each slip, and changes nothing.
3. `_write` stores all that was accepted, with its stakes, its pay-outs and its keys' answers.
4. `take` and `take_all` give the answers, once the transaction has committed.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from accounts import ledger, protection
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import idempotency, rights, used_keys
from accounts.core.actions import action, is_in_action
from accounts.core.batch import Batch
from accounts.core.idempotency import Key
from accounts.core.refusals import Code, Refusal
from accounts.models import Entry, Operation, User, Wallet
from accounts.protection import playtime
from baccarat import shoes, tables
from baccarat.betting import Slip, checks, sessions, settling, switch_checks
from baccarat.betting.differential import Gaps
from baccarat.engine.coup import deal
from baccarat.models import Bet, Round, Shoe, Table
from baccarat.models.rounds import stakes_by_spot
from baccarat.play import seats
from baccarat.play.seats import Seat
from baccarat.records import access
from baccarat.rounds import announcements, lifecycle

logger = logging.getLogger(__name__)

STAKE = Entry.Kind.STAKE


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


class Receipt(NamedTuple):
    answer: Any
    played: Played | None
    """None if the key had been used before, and so nothing was played now."""


class _Context(NamedTuple):
    """All that one slip is decided on."""

    ticket: Ticket
    wallet: Wallet
    table: Table
    round: Round | None
    """None at a private table, where the bet makes its round."""
    shoe: Shoe | None
    held: list[Bet]


def submit(key: Key, read_ticket: Callable[[], Ticket]) -> Receipt:
    """For a page or an API route. A repeat gets its first answer even if the request can no longer be read."""
    try:
        ticket = read_ticket()
    except Refusal as refusal:
        return Receipt(idempotency.replay_or_raise(key, refusal), None)
    return take(ticket)


def play(ticket: Ticket) -> Played:
    """For a ticket with no key, which is never a repeat."""
    played = take(ticket).played
    assert played
    return played


@action
def take(ticket: Ticket) -> Receipt:
    """Take one slip, waiting for its wallet if need be."""
    outcome = _take_group([ticket], alone=True)[ticket]
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


def take_all(tickets: Sequence[Ticket]) -> Iterator[tuple[Ticket, Receipt | Exception]]:
    """Take slips together, and give each outcome once it has committed.

    A group holds one slip of each player. Their next slip, or a second copy of the first, goes in the next group,
    and so sees what the first one did. A slip is taken alone, at the end, if its wallet is locked or its group fails.
    A group does wait for a shared table's lock, and for a key that another transaction has claimed.
    """
    if is_in_action():
        raise RuntimeError("Each group commits by itself, so it cannot be part of another action.")
    if not all(ticket.key for ticket in tickets):
        raise ValueError("A group's commit can be lost, and only a key makes it safe to try its slips again.")
    waiting, set_aside = list(tickets), list[Ticket]()
    while waiting:
        first_of_player: dict[int, Ticket] = {}
        for ticket in waiting:
            first_of_player.setdefault(ticket.player.pk, ticket)
        try:
            outcomes = _take_group(list(first_of_player.values()), alone=False)
        except Exception:
            logger.warning("A group of slips failed, so each is taken alone", exc_info=True)
            outcomes = {}
        yield from outcomes.items()
        left = [ticket for ticket in waiting if ticket not in outcomes]
        set_aside += [ticket for ticket in left if first_of_player[ticket.player.pk] not in outcomes]
        waiting = [ticket for ticket in left if first_of_player[ticket.player.pk] in outcomes]
    for ticket in set_aside:
        try:
            outcome: Receipt | Exception = take(ticket)
        except Exception as error:
            outcome = error
        yield ticket, outcome


@action
def _take_group(tickets: Sequence[Ticket], *, alone: bool) -> dict[Ticket, Receipt | Refusal]:
    """No two tickets are the same player's. Unless it is alone, one whose wallet is locked gets no outcome."""
    outcomes: dict[Ticket, Receipt | Refusal] = {}
    claims = idempotency.claim([ticket.key for ticket in tickets if ticket.key])
    fresh = []
    for ticket in tickets:
        try:
            if ticket.key and ticket.key not in claims:
                outcomes[ticket] = Receipt(idempotency.replay(ticket.key), None)
            else:
                rights.require_player(ticket.player)
                fresh.append(ticket)
        except Refusal as refusal:
            outcomes[ticket] = refusal

    if fresh:
        moment, contexts, gaps = _lock_and_read(fresh, outcomes, alone)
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
        outcomes |= _write(accepted, moment, claims)

    if not alone:  # A lone slip's refusal is raised, which rolls its claim back.
        answered = {ticket.key for ticket, outcome in outcomes.items() if isinstance(outcome, Receipt)}
        idempotency.release([claim for key, claim in claims.items() if key not in answered])
    return outcomes


def _lock_and_read(
    tickets: Sequence[Ticket], outcomes: dict[Ticket, Receipt | Refusal], alone: bool
) -> tuple[Moment, list[_Context], Gaps]:
    """The keys are claimed already. Tables come next, then wallets, then the day gate.

    A private table is not locked. It is read after the gate, which whoever changes it must pass alone.
    """
    rounds = lifecycle.lock_rounds({ticket.target for ticket in tickets if isinstance(ticket.target, int)})
    wallets = ledger.lock_all([ticket.player.pk for ticket in tickets], skip_locked=not alone)
    moment = days.enter()

    targets = {ticket.player.pk: ticket.target for ticket in tickets if ticket.player.pk in wallets}
    private = shoes.private_seats({pk: to.pk for pk, to in targets.items() if isinstance(to, Table)})
    held = access.standing_bets(
        {pk: to for pk, to in targets.items() if isinstance(to, int) and to in rounds}
    )
    contexts = []
    for ticket in tickets:
        pk = ticket.player.pk
        if pk in private:
            table, shoe = private[pk]
            contexts.append(_Context(ticket, wallets[pk], table, None, shoe, []))
        elif pk in held and isinstance(ticket.target, int):
            round = rounds[ticket.target]
            contexts.append(_Context(ticket, wallets[pk], round.table, round, round.shoe, held[pk]))
        elif pk in wallets or alone:
            outcomes[ticket] = Refusal(Code.NOT_FOUND, "There is no such round.")
    return moment, contexts, Gaps(rounds.values())


def _decide(context: _Context, moment: Moment, gaps: Gaps) -> None:
    """Raise the first refusal that applies. The order is what a player would want to hear first."""
    ticket, wallet, table, round, shoe, held = context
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
        checks.require_betting_time(round, moment)
        rule_set, coup_number = round.rule_set, round.number
    protection.require_free_to_bet(wallet, moment)
    checks.require_open(table, moment)
    checks.require_version(slip.rules_version, rule_set)
    if isinstance(ticket.target, Table):  # The rules may have changed while the slip waited for its wallet.
        checks.require_version(ticket.target.rule_set.version, rule_set)
    checks.require_shoe(slip, shoe)
    checks.require_stakes(slip, rule_set.terms, coup_number, stakes_by_spot(held))
    ledger.require_funds(wallet, total)
    switch_checks.require_only(table, wallet, moment)
    switch_checks.require_time_for(round, wallet, moment)
    protection.require_room_for_stake(wallet, moment, total)
    if round:
        gaps.require_room(round, wallet, slip.stakes)


def _write(
    accepted: Sequence[_Context], moment: Moment, claims: dict[Key, Operation]
) -> dict[Ticket, Receipt]:
    """Nothing here refuses. It takes two statements however many slips there are: one for ids, and one for rows."""
    batch, placed, receipts = Batch(), [], {}
    for context in accepted:
        if context.round:
            round, next_shoe = context.round, context.round.shoe
            lifecycle.start_clock(batch, round, moment)
        else:
            round, next_shoe = _deal_private_round(batch, context, moment)
        placed.append((context, round, _add_bets(batch, context, round, moment), next_shoe))
    batch.assign_ids()  # An entry names its bet and its round.

    for context, round, bets, next_shoe in placed:
        ticket, wallet = context.ticket, context.wallet
        playtime.count_bet(batch, wallet, moment)
        for bet in bets:
            ledger.post(
                batch, wallet, moment, STAKE, -bet.stake, str(bet), is_test=bet.is_test, bet_id=bet.pk
            )
        if round.session:  # Only a private round has one, and it settles at once.
            coup, pk = deal(round.cards.split()), wallet.pk
            settling.settle(batch, round, coup, bets, {pk: wallet}, {pk: round.session}, moment)
        played = Played(round, context.held + bets, Seat(wallet, next_shoe, moment))
        receipts[ticket] = Receipt(ticket.answer(played), played)
        if ticket.key:
            batch.change(claims[ticket.key], packed=used_keys.packed(ticket.key, receipts[ticket].answer))
    batch.write()

    for table_id in {context.table.pk for context in accepted if context.round}:
        announcements.announce(table_id, minor=True)
    return receipts


def _deal_private_round(batch: Batch, context: _Context, moment: Moment) -> tuple[Round, Shoe]:
    """Gives the round with its cards, and the shoe that deals the next one. The slip has no part in this."""
    table, wallet = context.table, context.wallet
    shoe = seats.ready_shoe(batch, table, context.shoe, wallet, moment)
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
    shoes.begin(batch, shoe)
    shoes.use(batch, shoe, round, shoes.next_coup(shoe).cards, moment.now)
    return round, shoes.shuffle(batch, table, moment.now, wallet.pk, session) if shoe.ended_at else shoe


def _add_bets(batch: Batch, context: _Context, round: Round, moment: Moment) -> list[Bet]:
    bets = [
        Bet(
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
