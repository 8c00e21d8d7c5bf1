"""Stopping and resuming play."""

import pytest

from accounts.core.refusals import Code, Refusal
from accounts.models import AuditEvent, House
from baccarat.models import Bet, Table
from baccarat.play import dealer
from baccarat.tables import stopping
from tests.support.admin import form_values, office, submit
from tests.support.cast import balance, play
from tests.support.floor import bet, finish, in_play
from tests.support.races import race


def refused(call, *args, **stakes):
    with pytest.raises(Refusal) as caught:
        call(*args, **stakes)
    return caught.value.code


def logged(action):
    return list(AuditEvent.objects.filter(action=action).values_list("actor__username", "reason"))


def test_stopping_everything_lets_open_rounds_finish(cast):
    client, private = office(cast.manager), cast.signature
    bet(cast.rival, cast.main_floor, banker="10.00")
    live = bet(cast.player, cast.studio, player="10.00").round

    assert submit(client, "/admin/floor/stop/", reason="Fire alarm").url == "/admin/"

    assert refused(play, cast.player, private, banker="5.00") == Code.TABLE_CLOSED
    for table in (cast.main_floor, cast.studio):
        assert refused(bet, cast.player, table, banker="5.00") == Code.TABLE_CLOSED
    assert "Fire alarm" in client.get("/admin/").text
    assert finish(cast.main_floor).status == "settled"
    dealer.close_betting(cast.dealer, live.pk)
    dealer.submit_cards(cast.dealer, live.pk, ["9s", "2h", "Kd", "3c"])
    assert balance(cast.player) == "1010.00"
    assert in_play(cast.main_floor) is in_play(cast.studio) is None

    submit(client, "/admin/floor/resume/", reason="False alarm")

    assert play(cast.player, private, banker="5.00").round.status == "settled"
    assert bet(cast.player, cast.studio, banker="5.00").round.shoe == live.shoe
    assert in_play(cast.main_floor).status == "open"
    assert logged("gaming_stopped") + logged("gaming_resumed") == [
        ("manager", "Fire alarm"),
        ("manager", "False alarm"),
    ]


def test_one_table_stops_alone_and_stays_stopped_when_the_house_resumes(cast):
    client, table = office(cast.manager), cast.main_floor
    bet(cast.player, table, banker="10.00")

    submit(client, f"/admin/floor/tables/{table.pk}/stop/", reason="Camera fault")

    assert refused(bet, cast.rival, table, banker="5.00") == Code.TABLE_CLOSED
    assert bet(cast.rival, cast.studio, banker="5.00").round.in_play
    assert "Reason: Camera fault" in client.get("/admin/").text
    assert finish(table).status == "settled"
    stopping.stop_all(cast.manager, "Drill")
    stopping.resume_all(cast.manager, "Drill over")
    assert in_play(table) is None

    submit(client, f"/admin/floor/tables/{table.pk}/resume/", reason="Mended")

    assert bet(cast.rival, table, banker="5.00").round.number == 2


def test_a_reason_is_needed_and_a_repeat_changes_nothing(cast):
    client, url = office(cast.manager), "/admin/floor/stop/"
    assert "required" in submit(client, url, reason="  ").text
    assert not House.objects.get().stopped_reason

    form = form_values(client.get(url)) | {"reason": "Drill"}
    assert [client.post(url, form).status_code for _ in range(2)] == [302, 302]
    assert "already stopped" in submit(client, url, reason="Again").text
    assert logged("gaming_stopped") == [("manager", "Drill")]


def test_only_a_manager_stops_play(cast):
    for user in (cast.dealer, cast.cashier, cast.finance, cast.auditor, cast.player):
        assert refused(stopping.stop_all, user, "Drill") == Code.FORBIDDEN
        assert refused(stopping.stop_table, user, cast.studio.pk, "Drill") == Code.FORBIDDEN
    assert Table.objects.get().state == "open"


def test_no_bet_is_accepted_after_the_stop(cast, transactional_db):
    private, shared, manager = cast.signature, cast.studio, cast.manager
    one, other = cast.player, cast.rival
    bet(other, shared, banker="1.00")

    def until_refused(place, player, table):
        for _ in range(500):
            place(player, table, banker="1.00")

    def stop():
        stopping.stop_all(manager, "Drill")
        return Bet.objects.count()

    *ends, at_the_stop = race(
        lambda: until_refused(play, one, private), lambda: until_refused(bet, other, shared), stop
    )

    assert ends == [Code.TABLE_CLOSED] * 2
    assert Bet.objects.count() == at_the_stop
