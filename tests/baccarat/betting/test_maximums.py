"""A tier's and a player's own maximums."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.core.refusals import Refusal
from accounts.models import AuditEvent
from baccarat.betting import maximums
from baccarat.display import tile
from baccarat.views.pulse import Stamps
from tests.support import floor
from tests.support.admin import form_values, office, submit
from tests.support.api import refusal
from tests.support.cast import play
from tests.support.lobby import dealer_table, edit, high_limits
from tests.support.tiers import put_in, set_maximums, tier

pytestmark = pytest.mark.django_db


def test_the_check_the_api_and_every_page_agree(cast, api):
    table, gold, player = cast.studio, tier("Gold", 2), cast.new_player("whale", "9000")
    edit(cast, table, chips=[1_00, 5_00])
    put_in(gold, player)
    set_maximums(cast, gold, hands="8000", side_bets="900")
    set_maximums(cast, player, side_bets="20")

    shown = api(player).get("tables/studio/").json()
    most = {spot: shown["limits"][spot]["maximum"] for spot in ("banker", "tie", "player_pair")}
    assert most == {"banker": "8000.00", "tie": "500.00", "player_pair": "20.00"}
    client = office(player)
    page = client.get("/tables/studio/")
    assert page.context["setup"]["spots"]["player_pair"]["maximum"] == 20_00
    assert [f"{chip // 100}.00" for chip in page.context["setup"]["chips"]] == shown["chips"]
    assert shown["chips"][-1] == "1000.00"
    for path in ("/tables/studio/", "/", "/multi/"):
        assert "$1 – $8,000" in client.get(path).text
    assert "$8,000" in client.get("/tables/studio/tile/").text
    assert "$8,000" not in str(tile.events(table.pk)) + office(cast.rival).get("/multi/").text

    floor.bet(player, table, banker="6000", player_pair="20")
    floor.bet(player, table, banker="2000")
    for spot, limit in (("banker", "8,000"), ("player_pair", "20")):
        with pytest.raises(Refusal, match=rf"maximum on .* is \${limit}"):
            floor.bet(player, table, **{spot: "1"})
    event = AuditEvent.objects.get(action="maximums_changed", subject="whale")
    assert (event.after, event.reason) == ({"maximum_on_side_bets": "20.00"}, "Agreed")


def test_a_maximum_below_the_minimum_closes_the_bet_or_the_table(cast, api):
    table, client = dealer_table(cast, "salon", high_limits()), api(cast.player)
    bets = f"rounds/{floor.in_play(table).pk}/bets/"
    set_maximums(cast, cast.player, side_bets="20")
    assert set(client.get("tables/salon/").json()["limits"]) == {"player", "banker", "tie"}
    assert refusal(client.post(bets, {"bets": {"player_pair": "500"}})) == "above_maximum"
    set_maximums(cast, cast.player, hands="100")
    assert refusal(client.post(bets, {"bets": {"tie": "500"}})) == "table_reserved"
    assert client.get("tables/").json()["results"] == []


def test_a_manager_sets_them_and_a_form_opened_earlier_undoes_nothing(cast):
    gold, client = tier("Gold", 2), office(cast.manager)
    put_in(gold, cast.player)
    player = f"/admin/accounts/wallet/{cast.player.pk}"
    earlier = form_values(client.get(f"{player}/maximums/"))
    submit(client, f"/admin/accounts/tier/{gold.pk}/maximums/", hands="20,000", tie="900", reason="Agreed")
    submit(client, f"{player}/maximums/", tie="50", reason="Agreed")
    stale = client.post(f"{player}/maximums/", earlier | {"hands": "7", "reason": "Late"})
    assert "changed since you opened it (Tie)" in stale.text
    assert "Own: Tie $50. From Gold: Banker and Player $20,000" in client.get(f"{player}/change/").text
    submit(client, f"/admin/accounts/tier/{gold.pk}/change/", name="Jade")
    submit(client, f"{player}/maximums/", tie="", reason="Lifted")
    assert "From Jade: Banker and Player $20,000 · Tie $900" in client.get(f"{player}/change/").text


def test_bad_changes_are_refused(cast):
    for wanted in ({"hands": 0}, {"hands": 2**63}, {"pairs": 5}, {"hands": None}):
        with pytest.raises(Refusal):
            maximums.set_for_player(cast.manager, cast.player.pk, wanted, "Agreed")
    assert not AuditEvent.objects.filter(action="maximums_changed").exists()


def test_open_pages_hear_of_each_change_and_a_bet_gains_no_statement(cast):
    table, player, gold, stamps = cast.signature, cast.player, tier("Gold", 2), Stamps()

    def statements():
        with CaptureQueriesContext(connection) as made:
            play(player, table, banker="1")
        return len(made)

    statements()
    usual, told = statements(), [stamps.read({player.pk})[player.pk]]
    for change in (
        lambda: put_in(gold, player),
        lambda: set_maximums(cast, gold, hands="50"),
        lambda: set_maximums(cast, player, tie="5"),
    ):
        change()
        told.append(stamps.read({player.pk})[player.pk])
    assert len(set(told)) == 4
    edit(cast, table, tier=gold, no_opposite_bets=True, main_bet_required=True)
    assert statements() == usual
