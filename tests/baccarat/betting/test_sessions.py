from datetime import date, timedelta

import pytest

from accounts.calendar import days, house
from accounts.models import Wallet
from baccarat import shoes
from baccarat.betting import sessions
from baccarat.models import Round, Session, Shoe
from baccarat.play import private
from casino.books import reconcile
from tests.support import floor
from tests.support.cast import play, play_to

MINUTE = timedelta(minutes=1)


@pytest.fixture(autouse=True)
def _far_from_the_cut_off(clock):
    clock.set(days.start_of(date(2031, 5, 1)) + 60 * MINUTE)


def bet(cast):
    return play(cast.player, cast.super_six, banker="1.00").round


def ended(round):
    """The round's session, after checking that its shoe ended with it."""
    round = Round.objects.get(pk=round.pk)
    assert round.session.ended_at
    assert shoes.published_seed(round.shoe)
    return round.session


def test_a_session_begins_with_a_round_and_adds_up_its_net(cast):
    private.take_seat(cast.player, cast.signature)
    assert not Session.objects.exists()
    play_to("banker", cast.player, cast.signature, banker="10.00")
    play_to("player", cast.player, cast.signature, banker="2.00")
    assert Session.objects.get().net == 750


def test_thirty_idle_minutes_end_it_as_of_then(cast, clock):
    first = bet(cast)
    for _ in range(2):
        clock.advance(29 * MINUTE)
        last = bet(cast)
        assert last.session == first.session
    clock.advance(90 * MINUTE)
    assert bet(cast).number == 1
    assert (ended(first).ending, ended(first).ended_at) == ("idle", last.settled_at + 30 * MINUTE)


@pytest.mark.parametrize(("day", "hours"), [(date(2031, 3, 8), 23), (date(2031, 11, 1), 25)])
def test_the_cut_off_ends_it_on_short_and_long_days(cast, clock, settings, day, hours):
    settings.TIME_ZONE = "America/New_York"
    house.adopt_settings()
    cut_off = days.start_of(day) + timedelta(hours=hours)
    clock.set(cut_off - 5 * MINUTE)
    first = bet(cast)
    clock.advance(6 * MINUTE)
    second = bet(cast)
    assert (ended(first).ending, ended(first).ended_at) == ("cut_off", cut_off)
    assert (first.settled_day, second.session.gaming_day) == (day, day + days.ONE_DAY)
    assert reconcile() == []


def test_leaving_ends_only_that_table_and_is_safe_to_repeat(cast):
    first = bet(cast)
    elsewhere = play(cast.player, cast.signature, tie="1.00").round
    for _ in range(2):
        sessions.leave(cast.player, cast.super_six)
    assert ended(first).ending == "left"
    assert Session.objects.get(ended_at=None) == elsewhere.session
    assert bet(cast).session != first.session


@pytest.mark.parametrize(
    ("rounds_before", "settled_after", "stays"),
    [(0, MINUTE, 1), (1, MINUTE, 1), (0, days.ONE_DAY, 2)],
    ids=["first round", "later round", "over the cut-off"],
)
def test_a_bet_left_behind_settles_without_seating_its_player(
    cast, clock, rounds_before, settled_after, stays
):
    table = cast.main_floor
    for _ in range(rounds_before):
        floor.bet(cast.player, table, tie="1.00")
        floor.finish(table)
    floor.bet(cast.player, table, tie="1.00")
    for _ in range(2):
        sessions.leave(cast.player, table)
    clock.advance(settled_after)
    floor.finish(table)
    assert [session.ending for session in Session.objects.all()] == ["left"] * stays
    assert sum(session.net for session in Session.objects.all()) == Wallet.objects.get().balance - 1000_00
    assert reconcile() == []


def test_a_player_who_leaves_and_bets_again_is_back(cast):
    floor.bet(cast.player, cast.main_floor, tie="1.00")
    sessions.leave(cast.player, cast.main_floor)
    floor.bet(cast.player, cast.main_floor, tie="1.00")
    floor.finish(cast.main_floor)
    assert Session.objects.get(ended_at=None).bets.count() == 2


def test_the_sweep_ends_only_lapsed_sessions(cast, clock):
    first = bet(cast)
    clock.advance(20 * MINUTE)
    recent = play(cast.player, cast.signature, tie="1.00").round
    clock.advance(11 * MINUTE)
    assert (sessions.end_lapsed(), sessions.end_lapsed()) == (1, 0)
    assert ended(first).ending == "idle"
    assert Shoe.objects.get(ended_at=None).session == recent.session


def test_a_session_never_mixes_test_and_real_play(cast):
    first = bet(cast)
    Wallet.objects.update(is_test=True)
    assert bet(cast).session.is_test
    assert (ended(first).ending, ended(first).is_test) == ("status", False)
