"""No Turbo, a minimum time per round, and one table at a time."""

from datetime import date, timedelta

import pytest

from accounts.calendar import days
from accounts.models import AuditEvent, House
from baccarat.models import Session
from baccarat.play import preferences, private, shared
from tests.support import floor
from tests.support.admin import office, submit
from tests.support.api import refusal
from tests.support.cast import balance, play
from tests.support.protection import OFF, switch

FORM = "/admin/accounts/house/1/switches/"
BET = {"bets": {"player": "10.00"}}


@pytest.fixture(autouse=True)
def morning(clock):
    clock.set(days.start_of(date(2040, 3, 5)) + timedelta(hours=1))


def bet_by_api(client, table):
    path = f"tables/{table.slug}/play/" if table.is_private else f"rounds/{floor.in_play(table).pk}/bets/"
    return client.post(path, BET)


def bet_by_page(player, table):
    if table.is_private:
        path, form = "play/", {"commitment": private.take_seat(player, table).shoe.commitment}
    else:
        round = floor.in_play(table)
        path, form = "bets/", {"commitment": round.shoe.commitment, "round": round.pk}
    form |= {"bet-player": "10", "rules_version": 1, "key": table.slug}
    return office(player).post(table.get_absolute_url() + path, form, headers={"HX-Request": "true"})


def test_a_manager_changes_them_with_a_reason(cast):
    manager = office(cast.manager)
    assert FORM in manager.get("/admin/accounts/house/1/change/").text
    on = {"no_turbo": "on", "min_round_seconds": "5", "one_table_at_a_time": "on", "reason": "Licence"}
    for bad in (on | {"reason": " "}, on | {"min_round_seconds": "121"}, {"reason": "No change"}):
        assert submit(manager, FORM, **bad).context["form"].errors
    assert House.objects.values(*OFF).get() == OFF
    assert submit(manager, FORM, **on).status_code == 302
    event = AuditEvent.objects.get(action="switches_changed")
    assert (event.actor, event.reason, event.before) == (cast.manager, "Licence", OFF)
    assert event.after == House.objects.values(*OFF).get()
    assert event.after == {"no_turbo": True, "min_round_seconds": 5, "one_table_at_a_time": True}


def test_no_turbo_hides_refuses_and_ignores_it(cast):
    browser, address = office(cast.player), cast.signature.get_absolute_url()
    browser.post("/preferences/", {"speed": "turbo"})
    assert 'data-speed="turbo"' in browser.get(address).text
    switch(cast, no_turbo=True)
    page = browser.get(address).text
    assert 'data-speed="normal"' in page
    assert 'value="turbo"' not in page
    assert browser.post("/preferences/", {"speed": "turbo"}).status_code == 403
    switch(cast)
    cast.player.refresh_from_db()
    assert preferences.of(cast.player)["speed"] == "turbo"


def test_the_minimum_time_holds_at_every_kind_of_table(cast, clock, api):
    switch(cast, min_round_seconds=100)
    player = api(cast.player)
    play(cast.player, cast.super_six, player="1")
    for table in (cast.signature, cast.main_floor, cast.studio):
        clock.advance(timedelta(seconds=40))
        before, early = balance(cast.player), bet_by_api(player, table)
        assert (early.status_code, refusal(early)) == (429, "too_fast")
        assert 0 < int(early["Retry-After"]) <= 60
        assert 'data-code="too_fast"' in bet_by_page(cast.player, table).text
        assert balance(cast.player) == before
        clock.advance(timedelta(seconds=int(early["Retry-After"])))
        assert bet_by_api(player, table).status_code == 200


def test_more_chips_on_a_round_need_no_wait_but_the_next_round_does(cast, api):
    switch(cast, min_round_seconds=100)
    player, table = api(cast.player), cast.main_floor
    round = floor.bet(cast.player, table, player="1").round
    shared.take_back(cast.player, round.pk)
    assert [bet_by_api(player, table).status_code for _ in range(2)] == [200, 200]
    floor.finish(table)
    assert refusal(bet_by_api(player, table)) == "too_fast"


def test_a_session_keeps_a_player_from_other_tables_until_they_leave_or_idle(cast, clock, api):
    switch(cast, one_table_at_a_time=True)
    player = api(cast.player)
    play(cast.player, cast.signature, player="1")
    for table in (cast.super_six, cast.main_floor, cast.studio):
        answer = bet_by_api(player, table)
        assert (refusal(answer), answer.json()["table"]) == ("at_another_table", "signature")
        assert 'data-code="at_another_table"' in bet_by_page(cast.player, table).text
    player.post("tables/signature/leave/")
    assert bet_by_api(player, cast.super_six).status_code == 200
    assert refusal(bet_by_api(player, cast.signature)) == "at_another_table"
    clock.advance(timedelta(minutes=30))
    assert bet_by_api(player, cast.signature).status_code == 200


def test_an_open_bet_does_so_until_it_is_taken_back(cast, api):
    switch(cast, one_table_at_a_time=True)
    player = api(cast.player)
    round = floor.bet(cast.player, cast.studio, player="1").round
    player.post("tables/studio/leave/")
    assert refusal(bet_by_api(player, cast.signature)) == "at_another_table"
    assert "must settle" in office(cast.player).post("/tables/signature/leave-others/").text
    shared.take_back(cast.player, round.pk)
    assert bet_by_api(player, cast.signature).status_code == 200


def test_a_player_at_several_tables_when_it_is_switched_on_can_keep_one(cast):
    for table in (cast.signature, cast.super_six):
        play(cast.player, table, player="1")
    floor.bet(cast.player, cast.main_floor, player="1")
    switch(cast, one_table_at_a_time=True)
    floor.finish(cast.main_floor)
    assert office(cast.player).post("/tables/signature/leave-others/").status_code == 204
    assert Session.objects.get(ended_at=None).table == cast.signature
    assert bet_by_page(cast.player, cast.signature).status_code == 200
