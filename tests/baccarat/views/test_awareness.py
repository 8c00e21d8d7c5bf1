"""Time played, the session's net and the reality check."""

import json
import re
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.calendar import days
from accounts.models import AuditEvent, Wallet
from accounts.protection import breaks, playtime
from baccarat.betting import sessions
from baccarat.display import private_state, shared_state
from baccarat.play import private
from tests.support import floor
from tests.support.admin import office
from tests.support.api import refusal
from tests.support.cast import balance, play, play_to

MINUTE = timedelta(minutes=1)
DAY = date(2040, 3, 5)
BET = {"bets": {"player": "10.00"}}


@pytest.fixture(autouse=True)
def morning(clock):
    clock.set(days.start_of(DAY) + timedelta(hours=1))


def told(player, table):
    own = (
        private_state.current(player, table)["state"] if table.is_private else shared_state.own(player, table)
    )
    return own["awareness"]


def test_time_counts_once_across_tables_and_stops_soon_after_the_last_bet(cast, clock):
    assert told(cast.player, cast.signature)["countsFor"] == 0
    for table in (cast.signature, cast.super_six):
        play(cast.player, table, player="1")
        clock.advance(2 * MINUTE)
    assert told(cast.player, cast.main_floor)["played"] // 60_000 == 4
    clock.advance(60 * MINUTE)
    idle = told(cast.player, cast.signature)
    assert (idle["played"] // 60_000, idle["countsFor"]) == (7, 0)
    clock.advance(days.ONE_DAY)
    assert told(cast.player, cast.signature)["played"] == 0


def test_the_net_is_the_sessions_and_leaves_out_an_open_bet(cast, clock):
    play_to("banker", cast.player, cast.signature, player="10")
    play_to("player", cast.player, cast.signature, player="3")
    shared = floor.table_where(cast, lambda coup: coup.score.winner == "player")
    floor.bet(cast.player, shared, player="5")
    floor.reveal(shared)
    assert [told(cast.player, table)["net"] for table in (cast.signature, shared)] == [-700, 0]
    floor.finish(shared)
    sessions.leave(cast.player, cast.signature)
    assert [told(cast.player, table)["net"] for table in (cast.signature, shared)] == [0, 500]
    clock.advance(31 * MINUTE)
    assert told(cast.player, shared)["net"] == 0


def test_telling_it_after_a_round_reads_nothing_more(cast):
    play(cast.player, cast.super_six, player="1")
    round, bets, seat = play(cast.player, cast.super_six, player="1")
    with CaptureQueriesContext(connection) as queries:
        private_state.of_seat(cast.super_six, seat, round, bets)
    assert not [query for query in queries if re.search("accounts_|baccarat_session", query["sql"])]


def test_a_due_check_stops_bets_at_every_kind_of_table_until_it_is_acknowledged(cast, clock, api):
    player = api(cast.player)
    assert player.get("reality-check/").json()["minutes"] is None
    assert player.send("put", "reality-check/", {"minutes": 3}).json()["minutes"] == 3
    play_to("banker", cast.player, cast.signature, player="10")
    clock.advance(2 * MINUTE)
    assert not player.post("reality-check/acknowledge/").json()["due"]  # Too early to count.
    clock.advance(MINUTE)
    shared = [f"rounds/{floor.in_play(table).pk}/bets/" for table in (cast.main_floor, cast.studio)]
    doors = ["tables/signature/play/", *shared]
    assert {refusal(player.post(door, BET)) for door in doors} == {"reality_check"}
    assert refusal(player.send("put", "reality-check/", {"minutes": None})) == "reality_check"
    assert player.get("reality-check/").json() == {
        "minutes": 3,
        "due": True,
        "day": "2040-03-05",
        "minutes_played": 3,
        "staked": "10.00",
        "net": "-10.00",
    }
    assert balance(cast.player) == "990.00"
    assert not player.post("reality-check/acknowledge/").json()["due"]
    assert {player.post(door, BET).status_code for door in doors} == {200}
    assert AuditEvent.objects.filter(action="reality_check_acknowledged").count() == 1
    clock.advance(3 * MINUTE)
    assert player.get("reality-check/").json()["due"]


def test_a_longer_interval_does_not_put_off_the_next_check(cast, clock):
    playtime.choose_check(cast.player, 2)
    play(cast.player, cast.signature, player="1")
    playtime.choose_check(cast.player, 60)
    clock.advance(2 * MINUTE)
    assert playtime.check_of(cast.player).is_due


def test_a_bad_interval_changes_nothing(cast, api):
    player = api(cast.player)
    for body in ({}, {"minutes": 0}, {"minutes": 241}, {"minutes": "soon"}, {"minutes": True}):
        assert refusal(player.send("put", "reality-check/", body)) == "invalid"
    assert refusal(api(cast.manager).send("put", "reality-check/", {"minutes": 5})) == "forbidden"
    assert Wallet.objects.get(pk=cast.player.pk).check_minutes is None


def test_a_check_left_overnight_gives_the_play_that_led_to_it(cast, clock):
    playtime.choose_check(cast.player, 1)
    play_to("banker", cast.player, cast.signature, player="10")
    clock.advance(days.ONE_DAY)
    browser = office(cast.player)
    shown = browser.get("/reality-check/").text
    assert all(words in shown for words in ("on 5 March", "5 minutes", "$10.00", "Net loss", "−$10.00"))
    assert told(cast.player, cast.signature)["checkIn"] == 0
    state = re.search(r'id="state"[^>]*>(.*?)</script>', browser.post("/reality-check/").text)[1]
    assert json.loads(state)["checkIn"] == 60_000


def test_every_table_tells_a_player_of_their_break(cast):
    private.take_seat(cast.player, cast.signature)
    breaks.take(cast.player, 1)
    for table in (cast.signature, cast.main_floor, cast.studio):
        assert "Time-out until" in office(cast.player).get(table.get_absolute_url()).text


def test_a_check_can_be_acknowledged_after_another_tab_turned_it_off(cast, client):
    client.force_login(cast.player)
    answer = client.post(reverse("table_reality_check"))
    assert "Time played" in answer.text
    assert "You asked for this check" not in answer.text
