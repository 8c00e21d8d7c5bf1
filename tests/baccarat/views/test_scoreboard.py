import json
import re
from dataclasses import replace

from django.utils.html import strip_tags

from accounts.branding import editing
from accounts.models import User
from baccarat import tables
from baccarat.engine.spots import SPOTS
from baccarat.models import Table
from baccarat.play import voiding
from baccarat.tables import shoe_change, stopping
from baccarat.terms import Limits, Terms
from baccarat.views import events
from tests.support import floor
from tests.support.boards import marks_in

PAGE = "/tables/main-floor/scoreboard/"


def sent(client, page=PAGE):
    """The events that a viewer with no login would get now."""
    return events.render(events.Subject.read(client.get(f"{page}events/")[events.SUBJECT_HEADER]))


def words(html):
    return " ".join(strip_tags(re.sub("><", "> <", html)).split())


def test_anyone_can_watch_from_the_lobby_and_no_clock_starts(client, cast):
    table, _ = cast.main_floor, cast.signature
    assert re.findall(r'href="(\S+/scoreboard/)"', client.get("/").text) == [PAGE]
    page = client.get(PAGE).text
    assert "They predict nothing" in page
    for name, html in sent(client).items():
        assert name in re.search(r'data-events="(.*?)"', page)[1].split(",")
        assert name == "state" or html in page
    assert floor.in_play(table).due_at is None


def test_a_private_or_unknown_table_has_none(client, cast):
    for tail in ("", "events/"):
        assert client.get(f"/tables/{cast.signature.slug}/scoreboard/{tail}").status_code == 409
        assert client.get(f"/tables/nowhere/scoreboard/{tail}").status_code == 404


def test_a_dealer_table_waits_for_its_shoe(client, cast):
    cast.new_table("studio", Terms.preset("commission"), mode=Table.Mode.DEALER)
    seen = sent(client, "/tables/studio/scoreboard/")
    assert words(seen["shoe"]) == "No shoe in play"
    assert "5% commission" in seen["sign"]
    assert json.loads(seen["state"])["round"] is None


def test_it_shows_no_player_no_stake_and_no_card_before_its_turn(client, cast):
    table = cast.main_floor
    floor.bet(cast.player, table, banker="987.65")
    client.force_login(cast.player)
    floor.step(table)
    first = floor.step(table).shown_cards[0]
    seen = sent(client)
    round = json.loads(seen["state"])["round"]
    assert [step["card"] for step in round["steps"]] == [first, None, None, None]
    assert round["winner"] is None
    assert "staked" not in round
    assert "player1" not in "".join(seen.values()) + client.get(PAGE).text
    assert "Rounds 0" in words(seen["tallies"])


def test_it_follows_results_voids_and_a_new_shoe(client, cast):
    table = floor.table_where(cast, lambda coup: coup.score.winner == "banker")
    voided = floor.finish(table)
    seen = sent(client)
    assert words(seen["tallies"]).startswith("Player 0 Tie 0 Banker 1")
    assert (0, 0, "bead-red") in marks_in(seen["roads"])
    assert words(seen["shoe"]) == f"Shoe {voided.shoe_id} Coup 2 Round {floor.in_play(table).pk}"

    _, approval = voiding.void(cast.manager, voided.pk, "Misdeal")
    voiding.decide(approval, cast.second_manager, approved=True)
    seen = sent(client)
    assert not marks_in(seen["roads"])
    assert json.loads(seen["state"])["last"]["status"] == "void"

    floor.bet(cast.player, table, tie="5")
    shoe_change.end_shoe(cast.manager, voided.shoe, "A marked card")
    assert "Last coup of the shoe" in sent(client)["shoe"]
    floor.finish(table)
    seen, round = sent(client), floor.in_play(table)
    assert marks_in(seen["roads"])
    assert "the finished shoe" in seen["roads"]
    assert json.loads(seen["state"])["newShoe"]
    assert words(seen["shoe"]) == f"New shoe Shoe {round.shoe_id} Coup 1 Round {round.pk}"
    floor.step(table)
    assert not marks_in(sent(client)["roads"])


def test_the_sign_keeps_the_limits_of_the_round_in_play(client, cast):
    table = cast.main_floor
    terms = table.rule_set.terms
    floor.bet(cast.player, table, tie="5")
    table.differential = 200_000
    tables.configure(cast.manager, table, replace(terms, limits={**terms.limits, "tie": Limits(250, 7500)}))
    assert "Tie 8 to 1 $1 $500" in words(sent(client)["sign"])
    floor.finish(table)
    sign = sent(client)["sign"]
    assert "Tie 8 to 1 $2.50 $75" in words(sign)
    assert "differential $2,000" in sign
    assert sign.count('scope="row"') == len(terms.limits)


def test_a_crowded_sign_puts_side_bets_with_the_same_limits_on_one_line(client, cast):
    terms = Terms.preset("no-commission", tuple(SPOTS))
    terms = replace(terms, limits={**terms.limits, "player_pair": Limits(500, 900)})
    table = Table(slug="main-floor", name="Main Floor", mode=Table.Mode.SHARED)
    tables.configure(cast.manager, table, terms, low_rtp_confirmed=True)
    lines = [words(line) for line in re.findall(r"<tr.*?</tr>", sent(client)["sign"], re.DOTALL)]
    others = [spot.name for spot in SPOTS.values() if spot.is_side_bet and spot.key != "player_pair"]
    assert lines[4:] == ["Player Pair 11 to 1 $5 $9", f"{', '.join(others)} $1 $500"]


def test_the_address_chooses_the_language_whoever_is_signed_in(client, cast):
    table = cast.main_floor
    User.objects.filter(pk=cast.player.pk).update(language="zh-hant")
    client.force_login(cast.player)
    for query, code, heading in [
        ("", "zh-hant", "珠盤路"),
        ("?lang=zh-hans", "zh-hans", "珠盘路"),
        ("?lang=en", "en", "Bead Plate"),
        ("?lang=klingon,<b>", "zh-hant", "珠盤路"),
    ]:
        answer = client.get(PAGE + query)
        assert f'<html lang="{code}"' in answer.text
        assert f"<span>{heading}</span>" in answer.text
        assert f'data-url="events/?lang={code}"' in answer.text
        assert answer["Content-Language"] == code
        assert 'class="second"' not in answer.text
    assert User.objects.get(pk=cast.player.pk).language == "zh-hant"
    assert floor.in_play(table).due_at is None


def test_two_languages_at_once(client, cast):
    table = floor.table_where(cast, lambda coup: coup.score.winner == "banker", names={"zh-hans": "<金>厅"})
    floor.finish(table)
    stopping.stop_table(cast.manager, table.pk, "Cleaning")
    page = client.get(f"{PAGE}?lang=zh-hans,en").text
    subject = client.get(f"{PAGE}events/?lang=zh-hans,en")[events.SUBJECT_HEADER]
    seen = events.render(events.Subject.read(subject))
    assert all(html in page for name, html in seen.items() if name != "state")
    assert '&lt;金&gt;厅 <span class="second" lang="en">Main-Floor</span>' in seen["name"]
    assert "和 Tie 1赔8" in words(seen["sign"])
    assert words(seen["tallies"]).startswith("闲 Player 0 和 Tie 0 庄 Banker 1")
    assert "大路 Main Road 本靴 this shoe" in words(seen["roads"])
    state = json.loads(seen["state"])
    assert state["notices"] == ["本桌已暂停。", "This table is paused."]
    assert state["verdicts"] == [
        state["last"]["verdict"],
        json.loads(sent(client)["state"])["last"]["verdict"],
    ]
    assert "Bead Plate" not in events.render(events.Subject("scoreboard", table.pk, ("zh-hans",)))["roads"]


def test_it_follows_the_houses_name_logo_and_colour(client, cast):
    assert cast.main_floor
    before = sent(client)
    editing.change_logo(cast.admin, {"header.webp": b"a logo"}, "A new face")
    editing.change_details(cast.admin, "Golden Lotus", "", "", "", "A new name")
    renamed = sent(client)
    assert words(renamed["name"]) == "Golden Lotus Main-Floor"
    assert client.get(re.search('src="(.*?)"', renamed["name"])[1]).content == b"a logo"
    editing.change_details(cast.admin, "Golden Lotus", "#f80", "", "", "A new colour")
    first, second, third = (json.loads(seen["state"])["page"] for seen in (before, renamed, sent(client)))
    assert first == second != third
