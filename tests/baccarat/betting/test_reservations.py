"""Tables that are reserved for a tier."""

import pytest
from django.test import Client

from accounts.models import PlayerRecord, Tier
from baccarat.betting import sessions
from baccarat.models import Round, Shoe
from tests.support import floor
from tests.support.admin import office
from tests.support.api import refusal
from tests.support.cast import balance
from tests.support.lobby import deal, edit
from tests.support.tiers import put_in, tier

pytestmark = pytest.mark.django_db
BANKER = {"bets": {"banker": "10"}}


def test_only_that_tier_and_those_above_get_in_by_any_door(cast, api):
    silver, gold, diamond = tier("Silver", 1), tier("Gold", 2), tier("Diamond", 3)
    put_in(silver, cast.player)
    put_in(diamond, cast.rival)
    for table in (cast.studio, cast.signature):
        edit(cast, table, tier=gold)
    bets, open_to_all = f"rounds/{floor.in_play(cast.studio).pk}/bets/", cast.super_six
    outsider, client = api(cast.player), office(cast.player)

    for browser in (client, Client()):
        assert [card.table for card in browser.get("/lobby/cards/").context["cards"]] == [open_to_all]
    assert [table["slug"] for table in outsider.get("tables/").json()["results"]] == ["super-six"]
    assert refusal(outsider.get("tables/studio/")) == "table_reserved"
    for path in (bets, "tables/signature/play/", "tables/signature/shoe/"):
        assert refusal(outsider.post(path, BANKER)) == "table_reserved"
    for path in ("signature/", "studio/", "studio/events/", "studio/tile/", "studio/tile/events/"):
        answer = client.get(f"/tables/{path}")
        assert answer.status_code == 403
        assert "of the Gold tier and above" in answer.text
    assert client.post("/tables/super-six/switch/", {"to": "studio"}).status_code == 403
    assert client.get("/multi/").context["tiles"] == []
    assert "Studio is reserved" in client.get("/multi/?tables=studio").text
    assert not Shoe.objects.filter(player=cast.player.pk).exists()

    for user in (cast.rival, cast.dealer):
        assert len(office(user).get("/").context["cards"]) == 3
        assert api(user).get("tables/studio/").json()["tier"] == "Gold"
    assert api(cast.rival).post(bets, BANKER).status_code == 200
    Tier.objects.filter(pk=silver.pk).update(rank=9)
    assert outsider.post(bets, BANKER).status_code == 200


def test_a_player_who_loses_the_tier_sees_their_bets_through(cast, api):
    gold, table = tier("Gold", 2), cast.studio
    put_in(gold, cast.player)
    edit(cast, table, tier=gold)
    client, round = api(cast.player), f"rounds/{floor.in_play(table).pk}"
    first = client.post(f"{round}/bets/", {"bets": {"player": "10", "tie": "1"}}, key="first")
    PlayerRecord.objects.all().delete()

    assert refusal(client.post(f"{round}/bets/", BANKER)) == "table_reserved"
    again = client.post(f"{round}/bets/", {"bets": {"player": "10", "tie": "1"}}, key="first")
    assert again.json() == first.json()
    assert client.post(f"{round}/take-back/", {"spots": ["tie"]}).status_code == 200
    assert "reserved" in office(cast.player).get("/tables/studio/").context["own"]["shutOut"]
    deal(cast, table, "P")
    assert balance(cast.player) == "1010.00"
    assert office(cast.player).get("/tables/studio/").status_code == 403


def test_a_lost_answer_still_leads_to_the_private_round_after_a_reservation(cast):
    table, client = cast.super_six, office(cast.player)
    commitment = client.get("/tables/super-six/").context["state"]["commitment"]
    form = {"bet-banker": "10", "rules_version": "1", "commitment": commitment, "key": "a-lost-answer"}
    client.post("/tables/super-six/play/", form)
    edit(cast, table, tier=tier("Gold", 2))
    assert "reserved" in client.post("/tables/super-six/play/", form).context["state"]["shutOut"]
    sessions.leave(cast.player, table)
    assert (
        client.post("/tables/super-six/play/", form)["HX-Redirect"] == f"/history/{Round.objects.get().pk}/"
    )
