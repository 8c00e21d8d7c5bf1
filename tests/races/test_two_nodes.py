"""Two web processes' groups that overlap. Each race is run again without its lock, to show what the lock prevents."""

import copy
from contextlib import contextmanager
from unittest import mock

import pytest

from accounts import ledger
from accounts.calendar import days
from accounts.core.sql import prepared
from accounts.models import Wallet
from accounts.protection import limits
from baccarat.models import Bet, Round, Table
from baccarat.play import bets
from baccarat.rounds import grace, lifecycle
from baccarat.terms import Terms
from casino.books import reconcile
from tests.support.floor import in_play, reveal, step
from tests.support.races import race
from tests.support.sql import run
from tests.support.tickets import Node, ticket

pytestmark = pytest.mark.django_db(transaction=True)
with_and_without_the_lock = pytest.mark.parametrize("locked", [True, False], ids=["locked", "control"])


@pytest.fixture
def crowd(cast):
    return [cast.new_player(f"guest{number}") for number in range(4)]


@contextmanager
def before_the_write(meanwhile):
    """Run this on another connection once a group has decided. Gives the size of each group that then writes."""
    write, sizes = bets._write, []

    def interrupted(accepted, moment):
        if accepted:
            sizes.append(len(accepted))
            if len(sizes) == 1:
                race(meanwhile)
        return write(accepted, moment)

    with mock.patch.object(bets, "_write", interrupted):
        yield sizes


def overlap(first, second):
    """A second node's group runs between the first one's deciding and its writing."""
    with before_the_write(lambda: bets.take_all(second)) as sizes:
        return Node().finish(*first), list(sizes), Node().finish(*second)


def unlock_wallets(monkeypatch):
    def read(ids, **_):
        return {wallet.pk: wallet for wallet in prepared.select(Wallet, "WHERE player_id = ANY(%s)", ids)}

    monkeypatch.setattr(ledger, "lock_all", read)


def unlock_tables(monkeypatch):
    reading = mock.Mock(wraps=lifecycle, lock_rounds=lambda ids, **_: grace._read(ids))
    monkeypatch.setattr(grace, "lifecycle", reading)


@with_and_without_the_lock
def test_slips_sent_to_both_nodes_are_taken_once(cast, crowd, monkeypatch, locked):
    tickets = [ticket(player, cast.signature, banker="10") for player in crowd]
    if not locked:
        unlock_wallets(monkeypatch)

    answers, written, repeated = overlap(tickets, list(map(copy.copy, tickets)))

    # Without the lock both nodes deal, and only the database's constraints undo the second.
    assert written == ([4] if locked else [4, 4])
    assert answers == repeated == [Bet.objects.get(player=player).round_id for player in crowd]
    assert (Round.objects.count(), reconcile()) == (4, [])


@with_and_without_the_lock
def test_a_limit_holds_across_nodes(cast, crowd, monkeypatch, locked):
    for player in crowd:
        limits.choose(player, {"daily_loss": 15_00})
    here, there = (
        [ticket(each, table, banker="10") for each in crowd] for table in (cast.main_floor, cast.studio)
    )
    if not locked:
        unlock_wallets(monkeypatch)

    first, written, second = overlap(here, there)

    assert written == ([4] if locked else [4, 4])
    assert ((second if locked else first), Bet.objects.count()) == (["limit_reached"] * 4, 4)


@pytest.mark.parametrize("parted", [True, False], ids=["a group each", "control in one group"])
def test_a_limit_holds_for_a_players_slips_that_wait_together(cast, parted):
    limits.choose(cast.player, {"daily_loss": 15_00})
    tickets = [ticket(cast.player, cast.main_floor, banker="10") for _ in range(2)]

    if parted:
        assert Node().finish(*tickets)[1] == "limit_reached"
    else:
        bets._take_group(tickets, wait=False)

    assert Bet.objects.count() == (1 if parted else 2)


@with_and_without_the_lock
def test_the_differential_holds_across_nodes(cast, crowd, monkeypatch, locked):
    table = cast.new_table("salon", Terms.preset("commission"), mode=Table.Mode.SHARED, differential=30_00)
    Node().finish(ticket(cast.player, table, tie="1"))  # Starting the clock would lock the round's row.
    tickets = [ticket(player, table, banker="10") for player in crowd]
    if not locked:
        unlock_tables(monkeypatch)

    overlap(tickets[:2], tickets[2:])

    assert lifecycle.staked(in_play(table))["banker"].amount == (30_00 if locked else 40_00)


@with_and_without_the_lock
def test_no_slip_is_accepted_once_a_card_has_been_shown(cast, crowd, monkeypatch, locked):
    table, shown = cast.main_floor, []
    Node().finish(ticket(cast.player, table, tie="1"))
    tickets = [ticket(player, table, banker="10") for player in crowd]
    if not locked:
        unlock_tables(monkeypatch)

    def deal():
        step(table)
        shown.extend(filter(None, step(table).shown_cards))

    with before_the_write(deal):
        assert Node().finish(*tickets) == [in_play(table).pk] * 4

    assert bool(shown) is not locked


def test_a_slip_that_arrived_in_time_is_refused_once_the_round_has_closed(cast):
    early = ticket(cast.rival, cast.main_floor, banker="10")
    Node().finish(ticket(cast.player, cast.main_floor, tie="1"))
    reveal(cast.main_floor)

    assert Node().finish(early) == ["betting_closed"]


@with_and_without_the_lock
def test_no_day_can_close_while_a_group_is_being_written(cast, monkeypatch, locked):
    if not locked:
        monkeypatch.setattr(days, "ENTERS_IF_OPEN", "true")
    closer_got_in = []

    with before_the_write(
        lambda: closer_got_in.extend(*run(f"SELECT pg_try_advisory_xact_lock({days.GATE_LOCK})"))
    ):
        Node().finish(ticket(cast.player, cast.signature, banker="10"))

    assert closer_got_in == [not locked]
