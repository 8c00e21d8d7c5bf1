"""Many slips taken at once, on the path that every bet takes."""

import copy
from unittest import mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.core.keys.idempotency import key_for
from accounts.core.refusals import Refusal
from accounts.models import House, Operation
from accounts.protection import limits
from baccarat.models import Bet, Round, Table
from baccarat.play import bets, shared
from baccarat.terms import Terms
from casino.books import reconcile
from tests.support.cast import balance, slip
from tests.support.floor import in_play
from tests.support.tickets import Node, outcomes, ticket


def test_one_group_serves_every_kind_of_table(cast):
    tables = [cast.signature, cast.super_six, cast.main_floor, cast.studio] * 2
    tickets = [ticket(cast.new_player(f"guest{n}"), table, banker="10") for n, table in enumerate(tables)]

    rounds = outcomes(tickets)

    assert rounds == [Bet.objects.get(player=each.player).round_id for each in tickets]
    assert Round.objects.filter(status="settled").count() == 4
    assert outcomes(tickets) == rounds
    assert (Bet.objects.count(), reconcile()) == (8, [])


def test_a_group_takes_the_same_statements_however_large(cast):
    House.objects.update(one_table_at_a_time=True)
    counts = set()
    for size in (2, 20):
        players = [cast.new_player(f"guest{size}-{n}") for n in range(size)]
        for player in players:
            limits.choose(player, {"daily_loss": 70_00})
        tables = [cast.super_six, cast.main_floor] * size
        tickets = [ticket(player, table, tie="1") for player, table in zip(players, tables, strict=False)]
        with CaptureQueriesContext(connection) as queries:
            outcomes(tickets)
        counts.add(len(queries))
    assert len(counts) == 1


def test_a_refused_slip_costs_the_others_nothing_and_leaves_its_key_unused(cast):
    tickets = [
        ticket(cast.player, cast.super_six, banker="1000.01"),
        ticket(cast.manager, cast.super_six, banker="1"),
        bets.Ticket(lost := cast.new_player("lost"), 10**30, slip(tie="1"), key_for(lost, "key", "/", {})),
        ticket(cast.rival, cast.main_floor, banker="10"),
    ]

    assert outcomes(tickets) == ["insufficient_funds", "forbidden", "not_found", in_play(cast.main_floor).pk]
    assert [operation.user for operation in Operation.objects.all()] == [cast.rival]
    assert not cast.super_six.shoes.exists()
    assert (balance(cast.player), balance(cast.rival)) == ("1000.00", "990.00")


def test_later_slips_see_the_stakes_of_earlier_ones(cast):
    table = cast.new_table("salon", Terms.preset("commission"), mode=Table.Mode.SHARED, differential=100_00)
    limits.choose(cast.player, {"daily_wager": 70_00})
    round = in_play(table).pk
    tickets = [
        ticket(cast.player, table, banker="60"),
        ticket(cast.rival, table, banker="41"),
        ticket(cast.player, cast.studio, tie="11"),
        ticket(cast.rival, table, tie="500"),
        ticket(cast.rival, table, tie="1"),
    ]

    assert outcomes(tickets) == [round, "differential", "limit_reached", round, "above_maximum"]


def test_two_copies_of_a_key_are_one_slip(cast):
    first = ticket(cast.player, cast.signature, banker="10")
    other = bets.Ticket(cast.player, cast.signature, slip(tie="1"), first.key._replace(fingerprint=b"other"))

    taken = outcomes([first, copy.copy(first), other])

    assert taken == [Round.objects.get().pk] * 2 + ["key_reused"]


def test_one_players_slips_stay_distinct_for_undo(cast):
    outcomes([ticket(cast.player, cast.main_floor, banker=stake) for stake in ("10", "20")])

    left = shared.take_back(cast.player, in_play(cast.main_floor).pk, latest=True).bets
    assert [bet.stake for bet in left] == [10_00]


@pytest.mark.django_db(transaction=True)
def test_a_slip_that_fails_cannot_sink_its_group(cast):
    sound = ticket(cast.player, cast.super_six, banker="10")
    key = key_for(cast.rival, "key", "/", {})
    broken = bets.Ticket(cast.rival, cast.super_six, slip(tie="1"), key, lambda played: 1 / 0)

    failure, answer = Node().finish(broken, sound)

    assert (type(failure), answer) == (ZeroDivisionError, Round.objects.get().pk)
    assert (balance(cast.rival), reconcile()) == ("1000.00", [])


@pytest.mark.parametrize("name", ["super_six", "main_floor"])
def test_deciding_changes_nothing(cast, name):
    limits.choose(cast.player, {"daily_wager": 70_00})
    table, decide = getattr(cast, name), bets._decide
    outcomes([ticket(cast.player, table, banker="10")])

    def watched(context, moment, gaps):
        rows = [row for row in (context.wallet, context.table, context.round, context.shoe) if row]
        before = [vars(row).copy() for row in rows], copy.deepcopy(vars(gaps))
        with CaptureQueriesContext(connection) as queries:
            decide(context, moment, gaps)
        assert ([vars(row) for row in rows], vars(gaps)) == before
        assert not queries
        raise Refusal("busy", "Decided")

    with mock.patch.object(bets, "_decide", watched), pytest.raises(Refusal, match="Decided"):
        bets.take(ticket(cast.player, table, banker="10"))


def test_a_group_needs_keys(cast):
    with pytest.raises(ValueError, match="only a key"):
        outcomes([bets.Ticket(cast.player, cast.signature, slip(tie="1"))])
