import html
import re
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from accounts import cashier
from baccarat import tables
from baccarat.engine.shoe import ShoePlan
from baccarat.models import Round
from baccarat.play import shared
from baccarat.terms import Terms
from tests.support import floor
from tests.support.api import refusal
from tests.support.cast import play, play_to
from tests.support.recall import open_round, settle, void

BANKER_WINS = "4s Kd 2h 9c"


@pytest.fixture
def read(client, cast):
    """The words on a page of the player's."""
    client.force_login(cast.player)

    def words(path):
        response = client.get(path)
        assert response.status_code == 200
        return " ".join(html.unescape(strip_tags(response.text.replace("<", " <"))).split())

    return words


def listed(response):
    return [int(pk) for pk in re.findall(r'href="/history/(\d+)/"', response.text)]


def link(response, rel):
    found = re.search(rf'rel="{rel}" href="([^"]+)"', response.text)
    return found and "/history/" + html.unescape(found[1])


def test_page_and_api_filter_alike(client, cast, clock, api):
    player = cast.player
    clock.set(datetime(2040, 3, 2, 5, 0, tzinfo=UTC))  # Still the gaming day of 1 March.
    won = play_to("banker", player, cast.signature, banker="10", tie="1").round
    straddling = open_round(cast, player, player="30")
    clock.advance(timedelta(hours=2))
    floor.bet(player, straddling.table, banker="10")
    settle(cast, straddling, BANKER_WINS)
    even = play_to("tie", player, cast.signature, banker="10").round
    voided = play_to("banker", player, cast.signature, banker="10").round
    void(cast, voided, "Misdeal")
    waiting = open_round(cast, player, "salon", tie="5")
    shared.take_back(player, open_round(cast, player, "left", tie="5").pk)
    play(cast.rival, cast.signature, tie="1")

    client.force_login(player)
    caller = api(player)
    for query, rounds in [
        ({}, [waiting, voided, even, straddling, won]),
        ({"table": "signature"}, [voided, even, won]),
        ({"outcome": "won"}, [won]),
        ({"outcome": "lost"}, [straddling]),
        ({"outcome": "even"}, [even]),
        ({"outcome": "void"}, [voided]),
        ({"outcome": "in_play"}, [waiting]),
        ({"to": "2040-03-01"}, [straddling, won]),
        ({"from": "2040-03-02", "table": "floor", "outcome": "lost"}, [straddling]),
        ({"from": "2040-03-02", "outcome": "won"}, []),
    ]:
        ids = [round.pk for round in rounds]
        assert listed(client.get("/history/", query)) == ids, query
        assert [round["id"] for round in caller.get("rounds/", **query).json()["results"]] == ids, query
    assert listed(client.get("/tables/floor/history/")) == [straddling.pk]


def test_a_late_bet_on_an_old_round_hides_no_newer_round(client, cast, clock):
    clock.set(datetime(2040, 3, 1, 12, 0, tzinfo=UTC))
    old = open_round(cast, cast.rival, tie="1")
    newer = play(cast.player, cast.signature, tie="1").round
    clock.advance(timedelta(days=3))
    floor.bet(cast.player, old.table, tie="1")
    client.force_login(cast.player)
    assert listed(client.get("/history/?to=2040-03-04")) == [newer.pk, old.pk]
    assert listed(client.get("/history/?to=2040-02-29")) == []


def test_a_first_day_hides_no_later_bet_on_an_older_round(client, cast, clock):
    clock.set(datetime(2040, 3, 1, 12, 0, tzinfo=UTC))
    old = open_round(cast, cast.rival, tie="1")
    earlier = play(cast.player, cast.signature, tie="1").round
    clock.advance(timedelta(days=3))
    newer = play(cast.player, cast.signature, tie="1").round
    floor.bet(cast.player, old.table, tie="1")
    client.force_login(cast.player)
    assert listed(client.get("/history/?from=2040-03-04")) == [newer.pk, old.pk]
    assert listed(client.get("/history/?to=2040-03-03")) == [earlier.pk]
    assert listed(client.get("/history/?from=2040-03-05")) == []
    assert listed(client.get("/history/?table=super-six")) == []


def test_paging_keeps_its_place_its_filter_and_its_query_count(client, cast, api, monkeypatch):
    monkeypatch.setattr("baccarat.views.history.PAGE_SIZE", 3)
    ids = [play(cast.player, cast.signature, tie="1", banker="1").round.pk for _ in range(7)][::-1]
    client.force_login(cast.player)

    def counted(path):
        with CaptureQueriesContext(connection) as queries:
            return client.get(path), len(queries)

    first, full_count = counted("/history/?table=signature")
    newest = play(cast.player, cast.signature, tie="1").round.pk
    second = client.get(link(first, "next"))
    third, short_count = counted(link(second, "next"))
    assert [listed(page) for page in (first, second, third)] == [ids[:3], ids[3:6], ids[6:]]
    assert (link(first, "prev"), link(third, "next")) == (None, None)
    assert listed(client.get(link(third, "prev"))) == ids[3:6]
    assert "table=signature" in link(third, "prev")
    assert full_count == short_count

    caller = api(cast.player)
    page = caller.get("rounds/", page_size=5).json()
    rest = caller.client.get(page["next"]).json()
    assert [round["id"] for round in page["results"] + rest["results"]] == [newest, *ids]
    assert rest["results"][0] == caller.get(f"rounds/{ids[4]}/").json()
    assert rest["next"] is None


def test_a_replay_keeps_the_rules_and_balances_of_its_time(read, cast):
    round = play_to("banker", cast.player, cast.signature, banker="100", tie="5").round
    terms = Terms.preset("no-commission", plan=ShoePlan(reshuffle=True))
    tables.configure(cast.manager, cast.signature, terms)
    play(cast.player, cast.signature, tie="7")
    page = read(f"/history/{round.pk}/")
    assert "Replay Not a live game" in page
    assert "Banker WIN $100.00 $5.00 $195.00 Tie NO WIN $5.00 $0.00 $0.00 Net +$90.00" in page
    assert "Balance before $1,000.00 Staked −$105.00 Returned +$195.00 Balance after $1,090.00" in page
    assert "5% commission on Banker wins. Version 1," in page
    assert bytes(round.shoe.secret.seed).hex() in page


def test_a_shared_round_joins_top_ups_and_leaves_out_what_was_taken_back(read, cast):
    round = open_round(cast, cast.player, tie="3")
    floor.bet(cast.player, round.table, banker="10")
    shared.take_back(cast.player, round.pk, ["tie"])
    floor.bet(cast.rival, round.table, player="77")
    cashier.deposit(cast.cashier, cast.player.pk, 5000, "Top-up", "R1")
    floor.bet(cast.player, round.table, banker="30")
    settle(cast, round, BANKER_WINS)
    page = read(f"/history/{round.pk}/")
    assert "Returned Banker WIN $40.00 $2.00 $78.00 Net +$38.00" in page
    assert (
        "before $1,000.00 Staked −$40.00 Returned +$78.00 Other entries meanwhile +$50.00 Balance after $1,088.00"
    ) in page
    assert "Banker wins, 9 over 6 Banker $40 +$38.00 Won" in read("/history/")


def test_a_round_in_play_shows_no_result_and_no_seed(read, cast):
    round = floor.bet(cast.player, cast.main_floor, banker="10").round
    Round.objects.filter(pk=round.pk).update(status="closed", cards="4s Kd 2h ??")
    assert "Player 4♠ 2♥ B Banker K♦ No result yet Banker $10 In play $10 staked" in read("/history/")
    page = read(f"/history/{round.pk}/")
    assert "Banker IN PLAY $10.00 Your balance Balance before $1,000.00 Staked −$10.00 Card by card" in page
    assert "Secret until the shoe ends" in page
    assert '"winner": null' in page


def test_a_void_round_says_why_and_what_went_back(read, cast):
    paid = play_to("banker", cast.player, cast.signature, banker="100").round
    unplayed = open_round(cast, cast.player, tie="5")
    void(cast, paid, "Misdeal")
    void(cast, unplayed, "Power cut")
    page = read(f"/history/{paid.pk}/")
    assert "This round is void: Misdeal" in page
    assert "Balance after $1,095.00" in page
    assert "Stakes returned +$100.00 Pay-outs taken back −$195.00 Balance after the void $995.00" in page
    assert "Stakes returned +$5.00 Balance after the void $1,000.00" in read(f"/history/{unplayed.pk}/")
    history = read("/history/")
    assert "Misdeal Banker $100 Void $95 taken back" in history
    assert "Power cut Tie $5 Void $5 returned" in history
    assert "wins" not in history


@pytest.mark.parametrize(("winner", "said"), [("player", "$100 returned"), ("tie", "Nothing to return")])
def test_history_says_what_the_void_of_a_loss_or_a_push_moved(read, cast, winner, said):
    void(cast, play_to(winner, cast.player, cast.signature, banker="100").round, "Misdeal")
    assert f"Void {said}" in read("/history/")


@pytest.mark.parametrize("settled", [True, False])
def test_a_void_rounds_replay_adds_up_across_other_entries(read, cast, settled):
    round = open_round(cast, cast.player, banker="100")
    cashier.deposit(cast.cashier, cast.player.pk, 700, "Top-up", "R1")
    if settled:
        settle(cast, round, BANKER_WINS)
    cashier.deposit(cast.cashier, cast.player.pk, 5000, "Top-up", "R2")
    void(cast, round, "Misdeal")
    cashier.deposit(cast.cashier, cast.player.pk, 100, "Top-up", "R3")
    panel = read(f"/history/{round.pk}/").partition("Your balance")[2].partition("Balance after the void")
    running = 0
    for is_balance, sign, figure in re.findall(r"(after )?([−+]?)\$([0-9,.]+)", panel[0]):
        amount = int(re.sub(r"\D", "", figure)) * (-1 if sign == "−" else 1)
        if is_balance:
            assert amount == running
        else:
            running += amount
    assert (running, panel[2].split()[0]) == (105700, "$1,057.00")


def test_pages_name_a_round_by_its_id_and_times_by_their_zone(read, cast, clock):
    clock.set(datetime(2040, 3, 1, 12, 0, tzinfo=UTC))
    play(cast.rival, cast.signature, tie="1")
    round = play(cast.player, cast.signature, tie="1").round
    void(cast, round, "Misdeal")
    replay = read(f"/history/{round.pk}/")
    assert f"Coup 1 of shoe {round.shoe_id}" in replay
    assert set(re.findall(r"[Rr]ound (\d+) ", replay)) == {str(round.pk)}
    assert "Voided on 1 Mar 2040, 12:00 UTC" in replay
    for path in ("/history/", "/shoes/", f"/shoes/{round.shoe_id}/"):
        assert "1 Mar 2040, 12:00 UTC" in read(path)


def test_history_is_only_ever_ones_own(client, cast, api):
    replay = f"/history/{play(cast.player, cast.signature, tie='1').round.pk}/"
    assert client.get(replay).url.startswith("/accounts/login/")
    client.force_login(cast.rival)
    assert [client.get(path).status_code for path in (replay, f"/history/{10**30}/")] == [404, 404]
    client.force_login(cast.manager)
    assert [client.get(path).status_code for path in (replay, "/history/")] == [403, 403]
    assert refusal(api(cast.manager).get("rounds/")) == "forbidden"


def test_a_bad_filter_is_explained(client, cast, api):
    client.force_login(cast.player)
    caller = api(cast.player)
    for query, field in [
        ({"table": "no\0where"}, "table"),
        ({"outcome": "lucky"}, "outcome"),
        ({"from": "2040-02-30"}, "from"),
        ({"from": "2040-03-02", "to": "2040-03-01"}, "to"),
    ]:
        answer, page = caller.get("rounds/", **query), client.get("/history/", query)
        assert (refusal(answer), answer.json()["field"], page.status_code) == ("invalid", field, 400)
        assert answer.json()["detail"] in html.unescape(page.text)
    assert client.get("/history/?before=x").status_code == 400
