"""What the schema and the manual promise a client."""

import re
from datetime import UTC, datetime

import pytest
from hypothesis import settings as hypothesis_settings
from hypothesis.configuration import storage_directory
from rest_framework.fields import DateTimeField
from rest_framework.response import Response
from schemathesis.core import NOT_SET
from schemathesis.core.failures import FailureGroup

from accounts.core.api.json import time_text
from accounts.core.refusals import Code, Refusal
from accounts.models import Limit
from casino.ops import home
from tests.fuzz.contract import MANUAL, STATUS_OF, Contract, description
from tests.fuzz.requests import Request
from tests.support import floor
from tests.support.api import refusal


def test_the_manual_gives_every_code_its_status():
    assert {code: STATUS_OF.get(code) for code in Code} == {code: Refusal(code, "").status for code in Code}


def test_every_route_is_described_and_in_the_manual():
    for path, operations in description()["paths"].items():
        route = path.removeprefix("/api/v1/")
        assert re.search(rf"[ `]({re.escape(route)}|…/{route.split('/')[-2]}/)`", MANUAL), route
        for operation in operations.values():
            assert operation["description"], route
            if operation["operationId"].endswith("_list"):
                assert {"cursor", "page_size"} <= {each["name"] for each in operation["parameters"]}


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (Response({"balance": 5, "currency": "USD"}), "not of type"),
        (Response({"balance": "5.00", "currency": "USD", "bonus": "1.00"}), "'bonus' was unexpected"),
        (Response({}, 500), "Server error"),
    ],
)
def test_the_fuzzer_notices_a_wrong_answer(cast, monkeypatch, answer, fault):
    monkeypatch.setattr("accounts.api.wallet.Response", lambda body: answer)
    with pytest.raises(FailureGroup) as failed:
        Contract(cast).send(Request("GET /api/v1/wallet/", "player", {}, {}, NOT_SET))
    assert fault in " ".join(map(str, failed.value.exceptions))


def test_a_write_without_its_last_slash_is_not_redirected_to_a_read(cast, api):
    player = api(cast.player)
    assert refusal(player.post("exclusions", {"days": 183})) == "not_found"
    assert refusal(player.send("put", "limits", {"daily_wager": "5"})) == "not_found"
    assert not Limit.objects.exists()
    assert player.get("wallet")["Location"] == "/api/v1/wallet/"


def test_the_wrong_method_or_type_gets_the_manuals_code(cast, api):
    client = api(cast.player).client
    answers = [
        client.delete("/api/v1/wallet/"),
        client.get("/api/v1/wallet/", headers={"Accept": "text/html"}),
        client.put("/api/v1/limits/", "daily_wager=5", "text/plain"),
    ]
    assert [STATUS_OF[refusal(answer)] for answer in answers] == [405, 406, 415]
    assert [answer.status_code for answer in answers] == [405, 406, 415]


def test_times_have_one_form(cast, api, settings):
    player, slip = api(cast.player), {"bets": {"banker": "10"}}
    settled_at = player.post(f"tables/{cast.signature.slug}/play/", slip).json()["settled_at"]
    until = player.post("exclusions/", {"days": 1}).json()["until"]
    assert player.post("tables/signature/play/", slip).json()["until"] == until
    assert until[-1] == settled_at[-1] == "Z"

    settings.TIME_ZONE, noon = "Asia/Macau", datetime(2026, 7, 10, 12, tzinfo=UTC)
    assert time_text(noon) == DateTimeField().to_representation(noon) == "2026-07-10T20:00:00+08:00"


def test_a_tables_round_is_the_open_one(cast, api):
    player, round = api(cast.player), floor.in_play(cast.main_floor)
    table = player.get("tables/main-floor/").json()
    assert (table["round"]["id"], table["closed_round"]) == (round.pk, None)
    floor.bet(cast.player, cast.main_floor, banker="10")
    floor.step(cast.main_floor)
    table = player.get("tables/main-floor/").json()
    assert (table["round"], table["closed_round"]["id"]) == (None, round.pk)


def test_hypothesis_is_seeded_untimed_and_keeps_out_of_the_checkout():
    profile = hypothesis_settings()
    assert (profile.derandomize, profile.deadline, profile.database) == (True, None, None)
    assert not storage_directory(intent_to_write=False).path.is_relative_to(home.CHECKOUT)
