import threading
from datetime import timedelta
from functools import partial
from unittest import mock

import pytest

from accounts.calendar import days
from accounts.controls import approvals
from accounts.core.actions import action
from accounts.models import Approval
from baccarat.models import Correction
from casino import books
from casino.books import closing
from tests.support.cast import balance
from tests.support.corrections import BANKER_WINS, PLAYER_WINS, TIE, ask, ask_void, settled
from tests.support.floor import bet
from tests.support.races import race, someone_waits
from tests.support.stack import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def round(cast, clock):
    clock.set(days.start_of(days.today()) + timedelta(hours=1))
    cast.manager, cast.finance, cast.admin  # noqa: B018
    bet(cast.player, cast.studio, banker="100")
    return settled(cast, PLAYER_WINS)


def test_rival_requests_approvals_and_a_void_each_count_once(cast, round):
    outcomes = race(partial(ask, cast, round, TIE), partial(ask, cast, round, BANKER_WINS))
    asked = Approval.objects.get()
    assert set(outcomes) == {asked, "wrong_state"}
    assert (
        race(*(partial(approvals.approve, staff, asked.pk) for staff in (cast.finance, cast.admin)))
        == [asked] * 2
    )
    assert balance(cast.player) == {"tie": "1000.00", "banker": "1095.00"}[Correction.objects.get().winner]

    again, voiding = ask(cast, round, ["Ks", "4d", "Kh", "5c"]), ask_void(cast, round)
    corrected, voided = race(
        *(partial(approvals.approve, cast.finance, each.pk) for each in (again, voiding))
    )
    assert (corrected, Correction.objects.count()) in [(again, 2), ("wrong_state", 1)]
    assert (voided, balance(cast.player)) == (voiding, "1000.00")
    assert books.reconcile() == []


def test_a_void_declines_a_correction_that_was_asked_for_while_it_waited(cast, round):
    voiding, asked = ask_void(cast, round), threading.Event()

    @action
    def slow_request():
        ask(cast, round, TIE)
        asked.set()
        wait_until(someone_waits)

    def approve_void():
        asked.wait(30)
        approvals.approve(cast.finance, voiding.pk)

    assert race(slow_request, approve_void) == [None, None]
    assert dict(Approval.objects.values_list("kind", "status")) == {
        "void": "approved",
        "correction": "declined",
    }


@pytest.mark.parametrize("gated", [True, False], ids=["gate", "control without the gate"])
def test_a_correction_in_flight_at_the_cut_off_never_changes_a_closed_day(cast, clock, round, gated):
    asked, day = ask(cast, round, BANKER_WINS), days.today()
    stamped, closed = threading.Event(), threading.Event()

    @action
    def slow_approval():
        approvals.approve(cast.finance, asked.pk)
        stamped.set()
        wait_until(lambda: closed.is_set() or someone_waits())

    def close():
        stamped.wait(30)
        clock.advance(days.ONE_DAY)
        with mock.patch.object(days, "enter_alone", days.enter_alone if gated else days.enter):
            assert closing.close_due() == [day]
        closed.set()

    with mock.patch.object(closing, "GATE_WAIT", "60s"), mock.patch("casino.reports.tasks.send_soon"):
        assert race(slow_approval, close) == [None, None]
    assert any("since it closed" in problem for _, problem in books.reconcile()) != gated
