"""Bets that wait for a wallet, and what happens around them meanwhile."""

import threading
from dataclasses import replace
from functools import partial
from unittest import mock

import pytest
from django.db import transaction

from accounts import ledger
from accounts.calendar import days
from baccarat import tables
from baccarat.models import Bet, Round, Table
from baccarat.tables import stopping
from baccarat.terms import Limits
from tests.support.api import refusal
from tests.support.cast import play
from tests.support.races import race, someone_waits
from tests.support.sql import run
from tests.support.stack import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


def stop(cast):
    stopping.stop_table(cast.manager, cast.signature.pk, "A fault")


def lower_the_maximum(cast):
    terms = cast.signature.rule_set.terms
    lower = replace(terms, limits={**terms.limits, "banker": Limits(1_00, 500_00)})
    tables.configure(cast.manager, Table.objects.get(pk=cast.signature.pk), lower)


@pytest.mark.parametrize(("change", "code"), [(stop, "table_closed"), (lower_the_maximum, "rules_changed")])
def test_a_private_bet_that_waited_for_its_wallet_meets_the_table_as_it_is_now(cast, patient, change, code):
    player, table, holding = cast.player, cast.signature, threading.Event()

    def hold_the_wallet():
        ledger.lock(player.pk)
        holding.set()
        wait_until(someone_waits)
        race(partial(change, cast))

    _, outcome = race(
        patient(hold_the_wallet), patient(lambda: holding.wait(30) and play(player, table, banker="10"))
    )

    assert (outcome, Bet.objects.count()) == (code, 0)


@pytest.mark.parametrize("change", [stop, lower_the_maximum])
@pytest.mark.parametrize("alone", [True, False], ids=["gate", "control without the gate"])
def test_changing_a_private_table_waits_for_a_bet_that_has_read_it(cast, patient, change, alone):
    player, table = cast.player, cast.signature
    decided, changed = threading.Event(), threading.Event()

    def slow_bet():
        play(player, table, banker="10")
        decided.set()
        wait_until(lambda: changed.is_set() or someone_waits())

    def rounds_when_the_change_returns():
        decided.wait(30)
        change(cast)
        count = Round.objects.count()
        changed.set()
        return count

    with mock.patch.object(days, "enter_alone", days.enter_alone if alone else days.enter):
        _, seen = race(patient(slow_bet), patient(rounds_when_the_change_returns))
    assert (seen == Round.objects.count()) is alone


def test_the_api_answers_busy_at_the_real_lock_timeout_and_the_key_then_works(cast, api):
    send = partial(
        api(cast.player).post, f"tables/{cast.signature.slug}/play/", {"bets": {"tie": "1"}}, "key"
    )
    assert run("SHOW lock_timeout") == [("3s",)]

    with transaction.atomic():
        ledger.lock(cast.player.pk)
        (answer,) = race(send)

    assert (answer.status_code, refusal(answer), answer["Retry-After"]) == (409, "busy", "1")
    assert not Round.objects.exists()
    assert send().json()["id"] == Round.objects.get().pk
