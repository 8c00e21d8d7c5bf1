import json
from datetime import timedelta

import pytest
from django.test import Client

from accounts.calendar import days
from accounts.core.refusals import Refusal
from accounts.models import User
from baccarat import shoes
from baccarat.display import live_table
from baccarat.play import reveal
from tests.support.api import refusal
from tests.support.floor import bet, finish, in_play, step, table_where


def six_different_cards(coup):
    return len(set(coup.cards)) == 6


@pytest.fixture
def table(cast):
    """Closed, with the rival to squeeze for Player and the player for Banker."""
    table = table_where(cast, six_different_cards)
    bet(cast.player, table, player="15.00", banker="1.00")
    bet(cast.rival, table, player="10.00")
    bet(cast.rival, table, player="10.00")
    step(table)
    return table


def test_the_largest_bettors_turn_the_cards_in_order(cast, table):
    round = in_play(table)
    due = shoes.next_coup(round.shoe).cards
    for place, squeezer in [
        (0, "rival"),
        (2, "rival"),
        (1, "player"),
        (3, "player"),
        (4, "rival"),
        (5, "player"),
    ]:
        other = cast.player if squeezer == "rival" else cast.rival
        for who, where in [
            (other, place),
            *((getattr(cast, squeezer), wrong) for wrong in {*range(6)} - {place}),
        ]:
            with pytest.raises(Refusal, match="not yours to turn"):
                reveal.squeeze(who, round.pk, where, 10)
        assert reveal.squeeze(getattr(cast, squeezer), round.pk, place, 40) == due[place]
        assert (in_play(table).peel, in_play(table).shown_cards[place]) == (40, None)
        reveal.squeeze(getattr(cast, squeezer), round.pk, place, 100)
    assert tuple(step(table).cards.split()) == due


def test_whoever_lets_the_time_run_out_loses_the_squeeze(cast, table):
    assert in_play(table).due_at - days.now() > timedelta(seconds=table.squeeze_seconds - 3)
    round = step(table)
    assert (round.shown_cards[0] is not None, round.player_squeezer, round.banker_squeezer) == (
        True,
        None,
        cast.player,
    )
    assert round.due_at - days.now() <= reveal.TURNING_TIME
    assert finish(table).status == "settled"


def test_staff_can_switch_it_off(cast):
    table = table_where(cast, six_different_cards, squeeze=False)
    bet(cast.player, table, player="1.00", banker="1.00")
    assert reveal.next_turn(step(table)).squeezer_id is None


def test_nothing_shows_a_card_or_the_result_before_its_turn(cast, api, client, table):
    due, players, staff = shoes.next_coup(in_play(table).shoe).cards, api(cast.player), api(cast.manager)
    client.force_login(cast.player)
    turned = 0
    while (round := in_play(table)).status == "closed":
        if (turn := reveal.next_turn(round)) and turn.squeezer_id:
            reveal.squeeze(User.objects.get(pk=turn.squeezer_id), round.pk, turn.place, 99, 45)
        answers = [
            *(
                onlooker.get(path).content.decode()
                for path in ("/", "/tables/main-floor/scoreboard/")
                for onlooker in (client, Client())
            ),
            *(
                who.get(path).content.decode()
                for who in (players, staff)
                for path in ("tables/main-floor/", f"rounds/{round.pk}/")
            ),
            *(client.get(f"/tables/main-floor/{path}").content.decode() for path in ("", "own/")),
            *live_table.table_events(table.pk).values(),
        ]
        seen = {place for place, card in enumerate(due) if any(f'"{card}"' in answer for answer in answers)}
        assert seen == set(reveal.TURNING_ORDER[:turned])
        state = json.loads(answers[-1])
        assert (state["round"]["winner"], state["last"]) == (None, None)
        assert len(state["round"]["steps"]) == min(6, max(4, turned + 1))
        assert "player1" not in "".join(answers[-3:])
        step(table)
        turned += 1
    assert turned == 7


def test_squeezing_through_the_api(cast, api, table):
    round = api(cast.rival).get("tables/main-floor/").json()["closed_round"]
    assert (
        round["squeeze"],
        api(cast.player).get("tables/main-floor/").json()["closed_round"]["squeeze"],
    ) == (
        0,
        None,
    )
    path = f"rounds/{round['id']}/squeeze/"
    assert refusal(api(cast.player).post(path, {"place": 0})) == "wrong_state"
    assert refusal(api(cast.rival).post(path, {"place": 0, "peel": 101})) == "invalid"
    assert api(cast.rival).post(path, {"place": 0}).json() == {"card": in_play(table).shown_cards[0]}


def test_watchers_are_told_the_direction_which_is_optional(cast, api, client, table):
    def told():
        squeeze = json.loads(live_table.table_events(table.pk)["state"])["round"]["squeeze"]
        return squeeze["peel"], squeeze["direction"]

    round = in_play(table)
    client.force_login(cast.rival)
    for post in (
        lambda **bend: api(cast.rival).post(f"rounds/{round.pk}/squeeze/", {"place": 0, **bend}),
        lambda **bend: client.post("/tables/main-floor/squeeze/", {"round": round.pk, "place": 0, **bend}),
    ):
        assert post(peel=30, direction=315).status_code == 200
        for wrong in (360, -1, "left"):
            assert post(peel=50, direction=wrong).status_code == 400
        assert told() == (30, 315)
        post(peel=40)
        assert told() == (40, 0)
    reveal.squeeze(cast.rival, round.pk, 0, 50, 90)
    reveal.squeeze(cast.rival, round.pk, 0, 100, 90)
    assert told() == (0, 0)


def test_the_page_route_gives_the_face_to_its_squeezer_alone(cast, client, table):
    round = in_play(table)
    face = f'"{shoes.next_coup(round.shoe).cards[0]}"'
    for user in (cast.player, cast.manager, cast.dealer, cast.rival):
        client.force_login(user)
        answer = client.post("/tables/main-floor/squeeze/", {"round": round.pk, "place": 0, "peel": 0})
        assert (face in answer.content.decode()) == (user == cast.rival)
