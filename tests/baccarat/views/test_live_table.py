"""What a table's stream carries: the table for everyone, and for each player a sign that their own part has changed."""

import json
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import translation

from accounts import cashier
from accounts.controls import switches
from accounts.identity import players
from accounts.protection import breaks
from baccarat.display import live_table, shared_state
from baccarat.models import Table
from baccarat.play import dealer
from baccarat.rounds import lifecycle
from baccarat.tables import stopping
from baccarat.views import events, pulse
from tests.support import floor
from tests.support.cast import play
from tests.support.races import race
from tests.support.tables import call_last_round, void


def assert_current(table):
    whole = live_table._draw(Table.objects.get(pk=table.pk)).events()
    assert [live_table.table_events(table.pk) for _ in range(2)] == [whole] * 2


def test_the_events_always_equal_a_whole_drawing(cast):
    table, studio = cast.main_floor, cast.studio
    first = floor.in_play(table)
    for change in [
        lambda: floor.bet(cast.player, table, banker="10"),
        lambda: stopping.stop_all(cast.manager, "A drill"),
        lambda: stopping.resume_all(cast.manager, "Done"),
        lambda: stopping.stop_table(cast.manager, table.pk, "Cleaning"),
        lambda: stopping.resume_table(cast.manager, table.pk, "Done"),
        *[lambda: floor.step(table)] * 3,
        lambda: floor.finish(table),
        lambda: void(cast, first),
        lambda: floor.step(table),
        lambda: floor.finish(table),
        lambda: (call_last_round(floor.in_play(table).shoe), floor.finish(table)),
        lambda: floor.step(table),
        lambda: dealer.record_burn(cast.dealer, studio.pk, "5h"),
        lambda: floor.closed(cast, "Ks"),
    ]:
        change()
        assert_current(table)
        assert_current(studio)


@pytest.mark.parametrize("page", ["table", "scoreboard"])
def test_a_bet_or_a_card_takes_two_statements(cast, django_assert_num_queries, page):
    table = cast.main_floor
    subject = events.Subject(page, table.pk)
    for change in (lambda: floor.bet(cast.player, table, banker="10"), lambda: floor.step(table)):
        before = events.render(subject)
        change()
        with django_assert_num_queries(2):
            assert events.render(subject)["state"] != before["state"]
        floor.step(table)


def test_watching_starts_the_clock_and_never_waits_for_the_table(cast, transactional_db):
    table = cast.main_floor
    subject = events.Subject("table", table.pk)
    with transaction.atomic():
        lifecycle.lock(table.pk)
        assert race(lambda: events.attend(subject)) == [True]
    assert not events.attend(events.Subject("scoreboard", table.pk))
    assert floor.in_play(table).due_at is None
    assert not events.attend(subject)
    assert floor.in_play(table).due_at


def test_a_players_own_event_follows_their_wallet_and_status(cast, clock, django_assert_num_queries):
    player, table, stamps = cast.player, cast.main_floor, pulse.Stamps()
    users = {player.pk: player, cast.manager.pk: cast.manager}

    def told():
        found = {pk: json.loads(text) for pk, text in stamps.read(set(users)).items()}
        for pk, user in users.items():
            for language in ("en", "zh-hans"):
                with translation.override(language):
                    assert found[pk]["stamp"] == shared_state.own(user, table)["stamp"]
        return found[player.pk]

    last = told()
    with django_assert_num_queries(1):
        stamps.read(set(users))
    for has_news, change in [
        (False, lambda: play(player, cast.signature, banker="10")),
        (True, lambda: cashier.deposit(cast.cashier, player.pk, 5_00, "Cash", "Slip 1")),
        (True, lambda: void(cast, play(player, cast.signature, banker="10").round)),
        (False, lambda: players.block(cast.manager, player.pk, "A check")),
        (False, lambda: players.unblock(cast.manager, player.pk, "Done")),
        (False, lambda: breaks.take(player, 1)),
        (False, lambda: clock.advance(timedelta(days=2))),
        (False, lambda: switches.change(cast.admin, True, 0, False, "The law")),
    ]:
        change()
        before, last = last, told()
        assert last["stamp"] != before["stamp"]
        assert last["news"] == (last["sequence"] if has_news else before["news"])
