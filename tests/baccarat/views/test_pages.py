import json
import re

import pytest

from baccarat.betting import sessions
from baccarat.engine.roads import Scoreboard
from baccarat.models import Round
from baccarat.play import preferences, private
from baccarat.records import boards
from tests.support.cast import balance, play

HTMX = {"HX-Request": "true", "HX-Current-URL": "http://testserver/tables/signature/"}


@pytest.fixture
def deal(client, cast):
    client.force_login(cast.player)
    seen = {"rules_version": 1, "commitment": private.take_seat(cast.player, cast.signature).shoe.commitment}
    return lambda **form: client.post("/tables/signature/play/", seen | {"key": "k"} | form, headers=HTMX)


def state(response):
    return json.loads(re.search(r'<script id="state"[^>]*>(.*?)</script>', response.text)[1])


def test_a_form_sent_twice_plays_one_round(deal):
    first, second = (deal(**{"bet-banker": " $10,50 "}) for _ in range(2))
    assert state(first) | {"awareness": None} == state(second) | {"awareness": None}  # Its clocks run on.
    assert state(first)["round"]["bets"][0]["stake"] == 1050
    assert Round.objects.count() == 1


@pytest.mark.parametrize(
    ("form", "code", "field"),
    [
        ({"bet-tie": "ten"}, "invalid_amount", "tie"),
        ({"bet-banker": "5", "bet-super_six": "5"}, "bet_not_offered", "super_six"),
        ({"bet-banker": "5", "rules_version": "x"}, "invalid", "rules_version"),
        ({"bet-banker": "5", "commitment": ""}, "shoe_changed", ""),
    ],
)
def test_a_refusal_names_its_spot(deal, cast, form, code, field):
    response = deal(**form)
    assert 400 <= response.status_code < 500
    assert f'data-code="{code}" data-field="{field}"' in response.text
    assert balance(cast.player) == "1000.00"


def test_an_expired_login_sends_the_whole_page_to_sign_in(deal, client):
    client.logout()
    assert deal()["HX-Redirect"] == "/accounts/login/?next=/tables/signature/"


def test_staff_can_look_but_not_play(client, cast):
    client.force_login(cast.manager)
    assert "Staff accounts cannot play" in client.get(cast.signature.get_absolute_url()).text


def test_only_known_options_are_stored(client, cast):
    client.force_login(cast.player)
    assert client.post("/preferences/", {"felt": "red"}).status_code == 204
    assert client.post("/preferences/", {"speed": "turbo", "felt": "<b>"}).status_code == 400
    cast.player.refresh_from_db()
    assert (preferences.of(cast.player)["felt"], preferences.of(cast.player)["speed"]) == ("red", "normal")


def test_kept_boards_match_fresh_ones_and_end_with_the_session(cast):
    def shown():
        seat = private.take_seat(cast.player, cast.signature)
        with boards.scoreboard(cast.signature, seat.shoe, seat.moment.day) as scoreboard:
            return scoreboard.as_json()

    coups = []
    for _ in range(12):
        coups.append(play(cast.player, cast.signature, tie="1").round.coup)
        play(cast.rival, cast.signature, tie="1")
        assert shown() == Scoreboard(coups).as_json()
    sessions.leave(cast.player, cast.signature)
    assert shown() == Scoreboard().as_json()
