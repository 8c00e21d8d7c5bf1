"""A dealer table's countdown. No runner works here unless a test calls it."""

from datetime import timedelta

import pytest

from accounts.calendar import days
from accounts.core.refusals import Refusal
from baccarat import tables
from baccarat.display import shared_state
from baccarat.models import Round, Table
from baccarat.play import dealer, runner, shared, voiding
from baccarat.tables import shoe_change, stopping
from baccarat.terms import Terms
from casino import books
from casino.dashboard.tables import statuses
from tests.support.cast import balance, slip
from tests.support.floor import NATURAL, bet, counting_down, in_play

LENGTH = timedelta(seconds=60)


@pytest.fixture
def table(cast):
    return counting_down(cast, LENGTH.seconds)


def refusal(call, *arguments):
    with pytest.raises(Refusal) as raised:
        call(*arguments)
    return raised.value.code


def edit(cast, table, terms=None, **settings):
    table = Table.objects.get(pk=table.pk)
    for name, value in settings.items():
        setattr(table, name, value)
    tables.configure(cast.manager, table, terms or table.rule_set.terms)


def test_every_round_opens_with_the_countdown_and_other_tables_have_none(cast, table):
    first = in_play(table)
    dealer.close_betting(cast.dealer, first.pk)
    dealer.submit_cards(cast.dealer, first.pk, NATURAL)
    second = in_play(table)
    assert first != second
    assert [round.due_at - round.opened_at for round in (first, second)] == [LENGTH, LENGTH]
    assert in_play(cast.studio).due_at is None


def test_the_deadline_has_no_grace_and_the_dealer_needs_no_runner(cast, table, clock):
    round = bet(cast.player, table, player="10").round
    clock.set(round.due_at)
    assert refusal(shared.place, cast.rival, round.pk, slip(player="10")) == "betting_closed"
    assert refusal(shared.take_back, cast.player, round.pk) == "betting_closed"
    assert refusal(dealer.open_betting, cast.dealer, table.pk) == "wrong_state"

    dealer.enter_card(cast.dealer, round.pk, 0, NATURAL[0])
    clock.set(round.opened_at)  # Even a clock that is set back lets nobody bet on that card.
    assert refusal(shared.place, cast.rival, round.pk, slip(player="10")) == "betting_closed"
    assert dealer.submit_cards(cast.dealer, round.pk, NATURAL).dealer == cast.dealer
    assert (balance(cast.player), balance(cast.rival)) == ("1010.00", "1000.00")
    assert books.reconcile() == []


def test_cards_wait_for_the_deadline_or_an_early_close(cast, table):
    round = in_play(table)
    assert refusal(dealer.enter_card, cast.dealer, round.pk, 0, "As") == "wrong_state"
    assert dealer.close_betting(cast.dealer, round.pk).due_at is None
    assert refusal(shared.place, cast.player, round.pk, slip(player="10")) == "betting_closed"
    assert dealer.enter_card(cast.dealer, round.pk, 0, "As").cards == "As"


def test_the_runner_closes_betting_on_time_and_does_nothing_else(cast, table, clock):
    round = bet(cast.player, table, player="10").round
    runner.advance(table.pk)
    assert (runner.due_tables(), in_play(table).status) == ([], "open")
    clock.set(round.due_at)
    assert runner.due_tables() == [table.pk]
    runner.Runner().tick()
    runner.advance(table.pk)
    assert (runner.due_tables(), in_play(table).status, in_play(table).cards) == ([], "closed", "")
    assert books.reconcile() == []


def test_a_round_keeps_its_countdown_through_an_edit_and_a_pause(cast, table, clock):
    round = bet(cast.player, table, player="10").round
    edit(cast, table, countdown=False, betting_seconds=5)
    stopping.stop_table(cast.manager, table.pk, "A spill")
    assert in_play(table).due_at == round.due_at
    assert shared_state.in_play(in_play(table))["seconds"] == LENGTH.seconds
    clock.advance(LENGTH)
    stopping.resume_table(cast.manager, table.pk, "Wiped up")
    dealer.submit_cards(cast.dealer, round.pk, NATURAL)
    assert in_play(table).due_at is None


def test_an_empty_round_is_withdrawn_by_a_stop_and_the_next_has_its_full_time(cast, table, clock):
    stopping.stop_all(cast.manager, "A drill")
    clock.advance(2 * LENGTH)
    runner.advance(table.pk)
    assert in_play(table) is None
    stopping.resume_all(cast.manager, "Over")
    assert in_play(table).due_at > days.now() + LENGTH / 2


def test_betting_never_reopens_on_a_card_that_the_dealer_may_have_drawn(cast, table, clock):
    round = in_play(table)
    clock.advance(LENGTH)
    edit(cast, table, Terms.preset("no-commission"))
    stopping.stop_table(cast.manager, table.pk, "A spill")
    stopping.resume_table(cast.manager, table.pk, "Wiped up")
    assert (in_play(table), in_play(table).status) == (round, "closed")
    assert dealer.submit_cards(cast.dealer, round.pk, NATURAL).winner == "player"


ENDINGS = {
    "new shoe": lambda cast, table: dealer.start_shoe(cast.dealer, table.pk),
    "ended shoe": lambda cast, table: shoe_change.end_shoe(cast.manager, in_play(table).shoe, "Marked"),
    "closed table": lambda cast, table: edit(cast, table, state=Table.State.CLOSED),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_round_that_ran_out_unplayed_goes_with_its_shoe(cast, table, clock, ending):
    round = in_play(table)
    clock.advance(LENGTH)
    runner.advance(table.pk)
    ENDINGS[ending](cast, table)
    round = Round.objects.get(pk=round.pk)
    assert (round.status, bool(round.shoe.ended_at)) == ("void", True)
    assert books.reconcile() == []


@pytest.mark.parametrize("played", ["bet", "card"])
def test_a_round_with_a_bet_or_a_card_must_finish_before_a_new_shoe(cast, table, clock, played):
    if played == "bet":
        bet(cast.player, table, player="10")
    clock.advance(LENGTH)
    if played == "card":
        dealer.enter_card(cast.dealer, in_play(table).pk, 0, "As")
    assert refusal(dealer.start_shoe, cast.dealer, table.pk) == "wrong_state"


def test_a_void_after_the_deadline_needs_a_second_person(cast, table, clock):
    round = bet(cast.player, table, player="10").round
    clock.advance(LENGTH)
    round, approval = voiding.void(cast.manager, round.pk, "A doubt")
    assert (round.status, approval.status, balance(cast.player)) == ("closed", "pending", "990.00")


def test_a_missing_runner_is_overdue_soon_and_a_slow_dealer_only_later(cast, table, clock):
    def is_overdue():
        return statuses(days.now(), all_stopped=False)[0].is_overdue(days.now())

    bet(cast.player, table, player="10")
    clock.advance(2 * LENGTH)
    assert is_overdue()
    runner.advance(table.pk)
    assert not is_overdue()
    clock.advance(timedelta(minutes=10))
    assert is_overdue()


def test_the_api_gives_the_deadline_and_takes_cards_after_it(cast, table, clock, api):
    shown = api(cast.player).get(f"tables/{table.slug}/").json()
    assert shown["betting_seconds"] == LENGTH.seconds
    assert shown["round"]["closes_at"]
    clock.advance(LENGTH)
    settled = api(cast.dealer).post(f"rounds/{shown['round']['id']}/cards/", {"cards": NATURAL}).json()
    assert (settled["status"], settled["closes_at"]) == ("settled", None)
