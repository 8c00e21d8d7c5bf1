import hashlib
from itertools import islice

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Entry
from baccarat import tables
from baccarat.engine.shuffle import shuffled
from baccarat.models import Round, Table
from baccarat.terms import Terms
from tests.support.api import refusal
from tests.support.cast import balance, play, shuffling

PLAY = "tables/super-six/play/"
BANKER = {"bets": {"banker": "10.00"}}


@pytest.fixture
def player(api, cast):
    assert cast.super_six
    return api(cast.player)


def test_a_round_pays_and_can_be_read_back(player, cast):
    with shuffling(lambda coup: coup.score[:2] == (2, 6), cast.super_six):
        played = player.post(PLAY, {"bets": {"banker": "10.01", "super_six": "1", "tie": "1.00"}}).json()
    assert [(bet["spot"], bet["result"], bet["returned"], bet["commission"]) for bet in played["bets"]] == [
        ("banker", "win", "15.01", "0.00"),
        ("super_six", "win", "16.00", "0.00"),
        ("tie", "no_win", "0.00", "0.00"),
    ]
    assert (played["status"], played["winner"], played["balance"]) == ("settled", "banker", "1019.00")
    assert player.get("wallet/").json() == {"balance": "1019.00", "currency": "USD"}
    assert player.get(f"rounds/{played['id']}/").json().items() <= played.items()
    [table] = player.get("tables/").json()["results"]
    assert table == player.get("tables/super-six/").json()
    assert [mark["color"] for mark in table["roads"]["main"]] == ["red"]
    assert table["limits"]["tie"] == {"minimum": "1.00", "maximum": "500.00"}


def test_a_player_can_check_a_deal(api, cast):
    player, slug = api(cast.player), cast.signature.slug
    promised = player.post(f"tables/{slug}/shoe/").json()
    assert promised["seed"] is None
    assert player.post(f"tables/{slug}/shoe/", {"client_seed": "lucky 八"}).json()["id"] == promised["id"]
    played = player.post(f"tables/{slug}/play/", BANKER | {"commitment": promised["commitment"]}).json()
    seed = bytes.fromhex(player.get(f"shoes/{played['shoe']}/").json()["seed"])
    assert hashlib.sha256(seed).hexdigest() == promised["commitment"]
    first_four = list(islice(shuffled(seed, "lucky 八", 8), 4))
    assert (played["player"][:2], played["banker"][:2]) == (first_four[::2], first_four[1::2])
    assert player.post(f"tables/{slug}/shoe/").json()["commitment"] == played["next_commitment"]


def test_a_seed_is_secret_until_the_player_leaves(player, api, cast):
    shoe = f"shoes/{player.post(PLAY, BANKER).json()['shoe']}/"
    assert player.get(shoe).json()["seed"] is None
    assert api(cast.admin).get(shoe).json()["seed"] is None
    assert refusal(player.post("tables/super-six/shoe/", {"client_seed": "late"})) == "shoe_begun"
    assert player.post("tables/super-six/leave/").status_code == 204
    assert len(player.get(shoe).json()["seed"]) == 64


BAD_BODIES = [
    *(({"bets": {"banker": stake}}, "invalid_amount") for stake in ("0", "-5", "abc", "NaN", "1e3", "1.005")),
    *(
        ({"bets": {"banker": stake}}, "invalid_amount")
        for stake in ("9" * 30, "", 10, 10.5, None, ["1"], "١٢")
    ),
    ({"bets": {"banker": "0.99"}}, "below_minimum"),
    ({"bets": {"banker": "10.00", "tie": "500.01"}}, "above_maximum"),
    ({"bets": {"banker": "600", "player": "400.01"}}, "insufficient_funds"),
    ({"bets": {"banker": "10.00", "dragon\x00": "1"}}, "bet_not_offered"),
    ({"bets": {}}, "invalid"),
    ({"bets": ["banker"]}, "invalid"),
    ({}, "invalid"),
    (BANKER | {"rules_version": 7}, "rules_changed"),
    (BANKER | {"rules_version": True}, "invalid"),
    (BANKER | {"commitment": "0" * 64}, "shoe_changed"),
    ("[1]", "parse_error"),
    ('{"bets": {"\\ud800": "1"}}', "parse_error"),
    ('{"a":' * 900 + "1" + "}" * 900, "parse_error"),
]


def test_bad_input_is_refused_and_moves_nothing(player, cast):
    assert [refusal(player.post(PLAY, body)) for body, _ in BAD_BODIES] == [code for _, code in BAD_BODIES]
    assert (balance(cast.player), Round.objects.count(), Entry.objects.count()) == ("1000.00", 0, 1)


def test_a_key_plays_once(player, api, cast):
    assert refusal(player.post(PLAY, BANKER, key="")) == "key_required"
    assert refusal(player.post(PLAY, {"bets": {"banker": "0"}}, key="k")) == "invalid_amount"
    first = player.post(PLAY, BANKER, key="k")
    assert api(cast.rival).post(PLAY, BANKER, key="k").json()["id"] != first.json()["id"]
    cast.super_six.state = Table.State.CLOSED
    tables.configure(cast.manager, cast.super_six, Terms.preset("no-commission"))
    assert player.post(PLAY, BANKER, key="k").content == first.content
    assert refusal(player.post(PLAY, {"bets": {"banker": "11.00"}}, key="k")) == "key_reused"
    assert refusal(player.post(f"tables/{cast.signature.slug}/play/", BANKER, key="k")) == "key_reused"
    assert refusal(player.post(PLAY, BANKER)) == "table_closed"
    assert Round.objects.count() == 2


def test_others_rounds_and_shoes_are_not_found(player, api, cast):
    round = play(cast.rival, cast.super_six, banker="1").round
    for path in (f"rounds/{round.pk}/", f"shoes/{round.shoe_id}/"):
        assert refusal(player.get(path)) == "not_found"
        assert api(cast.auditor).get(path).status_code == 200
    for path in (f"rounds/{10**30}/", "tables/none/", "nothing/"):
        assert refusal(player.get(path)) == "not_found"


def test_staff_and_strangers_cannot_play(player, api, cast, client):
    assert refusal(api(cast.admin).post(PLAY, BANKER)) == "forbidden"
    assert refusal(client.get("/api/v1/wallet/")) == "not_authenticated"
    assert (
        refusal(client.get("/api/v1/wallet/", headers={"Authorization": "Token é"}))
        == "authentication_failed"
    )


def test_a_whole_request_takes_at_most_twelve_statements(player, cast):
    def statements(slug, spots):
        with CaptureQueriesContext(connection) as queries:
            assert player.post(f"tables/{slug}/play/", {"bets": dict.fromkeys(spots, "1")}).status_code == 200
        return sum(query["sql"].count(";") + 1 for query in queries)

    for table in (cast.signature, cast.super_six):
        counts = {statements(table.slug, spots) for spots in [["tie"], table.rule_set.odds] * 3}
        assert len(counts) == 1
        assert counts.pop() <= 12


def test_the_schema_is_valid_and_complete(client, tmp_path):
    from django.core.management import call_command

    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/tables/{slug}/play/" in client.get("/api/v1/schema/?format=json").json()["paths"]
