"""Slips that arrive just before a shared round's deadline, and are decided after it."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from unittest import mock

import httpx
import pytest
from django.db import transaction

from accounts.calendar import days
from accounts.core import groups
from accounts.core.refusals import Refusal
from accounts.models import ApiToken
from baccarat.betting import checks
from baccarat.models import Backlog, Bet, Round, Table
from baccarat.play import bets, runner, shared
from baccarat.rounds import backlog, grace, lifecycle
from baccarat.terms import Terms
from casino.http.arrival import NotingArrival
from tests.support.floor import bet, in_play
from tests.support.races import race
from tests.support.serving import serving
from tests.support.stack import wait_until
from tests.support.tickets import Node, outcomes, ticket

pytestmark = pytest.mark.django_db(transaction=True)

MINUTE = timedelta(minutes=1)


@pytest.fixture
def overdue(cast, monkeypatch):
    """A round whose deadline passed a minute ago. The grace is stretched, so that a slow machine changes nothing."""
    monkeypatch.setattr(checks, "LONGEST_GRACE", 10 * MINUTE)
    # An earlier test may have left a web server's threads in this process, and they would report too.
    report, here = backlog.Reporter.report, threading.current_thread()
    monkeypatch.setattr(
        backlog.Reporter, "report", lambda *args: threading.current_thread() is here and report(*args)
    )
    round = bet(cast.player, cast.main_floor, tie="1").round
    Round.objects.filter(pk=round.pk).update(due_at=days.now() - MINUTE)
    return round


def aged(slip, seconds):
    return replace(slip, arrived=time.monotonic() - seconds)


def status_after_the_runner(round):
    runner.advance(round.table_id)
    return Round.objects.get(pk=round.pk).status


def test_the_grace_leaves_time_to_deal_within_three_seconds():
    assert grace.SHORTEST < checks.LONGEST_GRACE <= timedelta(seconds=3 - 2 * runner.TICK_SECONDS)


def test_a_slip_is_judged_by_its_arrival(cast, overdue, clock):
    assert outcomes([aged(ticket(cast.rival, cast.main_floor, banker="10"), 90)]) == [overdue.pk]
    assert not shared.take_back(cast.rival, overdue.pk, arrived=time.monotonic() - 90).bets
    with pytest.raises(Refusal, match="has closed"):
        bets.take(aged(ticket(cast.rival, cast.main_floor, banker="10"), 30))

    clock.advance(10 * MINUTE)  # No runner has closed it, but the grace is over.
    assert outcomes([aged(ticket(cast.rival, cast.main_floor, banker="10"), 3600)]) == ["betting_closed"]


def test_a_dealers_table_has_no_grace(cast, overdue):
    Round.objects.filter(pk=in_play(cast.studio).pk).update(due_at=days.now() - MINUTE)
    assert outcomes([aged(ticket(cast.rival, cast.studio, banker="10"), 90)]) == ["betting_closed"]


def test_the_runner_always_waits_the_shortest_grace(overdue, monkeypatch):
    monkeypatch.setattr(grace, "SHORTEST", 5 * MINUTE)
    assert status_after_the_runner(overdue) == "open"


@pytest.mark.parametrize(
    ("whose", "age", "status"),
    [("this", 90, "open"), ("unread", 90, "open"), ("this", 30, "closed"), ("another", 90, "closed")],
)
def test_the_runner_waits_for_slips_that_came_in_time_for_its_round(overdue, whose, age, status):
    round_id = {"this": overdue.pk, "unread": None, "another": overdue.pk + 1}[whose]
    reporter = backlog.Reporter()
    with backlog.undecided(round_id, time.monotonic() - age):
        reporter.report(None)
    Backlog.objects.update(reported_at=days.now() + MINUTE)

    assert status_after_the_runner(overdue) == status
    reporter.report(None)
    assert (Backlog.objects.count(), status_after_the_runner(overdue)) == (0, "closed")


def test_the_runner_does_not_wait_for_a_process_that_has_stopped_reporting(overdue, clock):
    backlog.Reporter().report(time.monotonic() - 90)
    clock.advance(timedelta(seconds=1))
    assert (Backlog.objects.count(), status_after_the_runner(overdue)) == (1, "closed")


def test_the_runner_does_not_wait_beyond_the_longest_grace(overdue, clock):
    backlog.Reporter().report(time.monotonic() - 90)
    clock.advance(10 * MINUTE)
    Backlog.objects.update(reported_at=days.now() + MINUTE)
    assert status_after_the_runner(overdue) == "closed"


def test_a_late_repeat_is_not_refused_while_its_first_copy_may_still_be_accepted(cast, overdue):
    first, there = aged(ticket(cast.rival, cast.main_floor, banker="10"), 90), Node()
    repeat = aged(first, 0)

    assert there.send(repeat) == [None]
    assert Node().finish(first) == [overdue.pk]
    there.finish()
    assert (there.answers[repeat], Bet.objects.filter(player=cast.rival).count()) == (overdue.pk, 1)


def test_a_late_slip_does_not_hold_back_an_earlier_one_of_the_same_player(cast, overdue):
    late, early = (aged(ticket(cast.rival, cast.main_floor, banker="10"), age) for age in (0, 90))
    node = Node()
    assert node.send(late, early) == [None, overdue.pk]
    runner.advance(overdue.table_id)
    node.finish()
    assert node.answers[late] == "betting_closed"


def test_a_web_server_reports_the_slips_that_it_has_not_decided(cast):
    from casino.server import application

    path = f"/api/v1/rounds/{in_play(cast.main_floor).pk}/bets/"
    headers = {"Authorization": f"Token {ApiToken.objects.create(cast.player)[1]}", "Idempotency-Key": "key"}
    with serving(application, http=NotingArrival) as port, ThreadPoolExecutor(1) as client:
        url = f"http://127.0.0.1:{port}{path}"
        with mock.patch.object(groups, "PATIENCE_SECONDS", 600), transaction.atomic():
            lifecycle.lock(cast.main_floor.pk)
            answer = client.submit(
                httpx.post, url, json={"bets": {"tie": "1"}}, headers=headers, timeout=60, trust_env=False
            )
            wait_until(Backlog.objects.filter(round_id=in_play(cast.main_floor).pk).exists)
        assert answer.result().status_code == 200
        wait_until(lambda: not Backlog.objects.exists())


def test_a_late_slip_is_refused_without_the_tables_lock(cast, clock):
    table = cast.new_table("salon", Terms.preset("commission"), mode=Table.Mode.SHARED)
    round = bet(cast.player, table, tie="1").round
    clock.advance(MINUTE)
    late = ticket(cast.rival, table, banker="10")

    with transaction.atomic():
        lifecycle.lock(table.pk)
        answers = race(lambda: outcomes([late]), lambda: shared.take_back(cast.player, round.pk))

    assert answers == [["betting_closed"], "betting_closed"]
