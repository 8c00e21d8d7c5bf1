from accounts.core.rates import allowances
from baccarat.betting import volume
from baccarat.models import Bet, Round
from baccarat.play import shared
from tests.support.allowances import refused, use_up
from tests.support.api import refusal
from tests.support.cast import balance, slip


def test_top_ups_stop_at_the_most_bets_on_a_round_and_taking_back_makes_room(cast, api, monkeypatch):
    monkeypatch.setattr(volume, "MAX_BETS_ON_A_ROUND", 3)
    round = Round.objects.get(table=cast.studio)
    client, path, cent = api(cast.player), f"rounds/{round.pk}/bets/", {"bets": {"banker": "0.01"}}
    shared.place(cast.player, round.pk, slip(banker="10", tie="1"))
    assert refusal(client.post(path, {"bets": {"banker": "0.01", "tie": "0.01"}})) == "too_many"
    last = client.post(path, cent, key="k")
    assert refusal(client.post(path, cent)) == "too_many"
    assert (last.status_code, client.post(path, cent, key="k").content) == (200, last.content)
    shared.place(cast.rival, round.pk, slip(banker="10"))
    shared.take_back(cast.player, round.pk, latest=True)
    assert client.post(path, cent).status_code == 200


def test_taking_back_is_counted_by_the_bet_and_a_refused_one_leaves_them_all_standing(cast):
    player, round = cast.player, Round.objects.get(table=cast.studio)
    use_up(player, allowances.BETS_TAKEN_BACK, but=3)
    shared.place(player, round.pk, slip(banker="10", tie="1"))
    shared.take_back(player, round.pk)
    shared.place(player, round.pk, slip(banker="10", tie="1"))
    assert refused(shared.take_back, player, round.pk) == "too_often"
    assert (Bet.objects.filter(taken_back=False).count(), balance(player)) == (2, "989.00")
    shared.take_back(player, round.pk, ["tie"])


def test_a_repeat_of_a_played_round_is_not_refused_for_want_of_a_new_shoe(cast, api, client):
    client.force_login(cast.player)
    table = f"tables/{cast.signature.slug}/"
    commitment = api(cast.player).post(f"{table}shoe/").json()["commitment"]
    form = {"key": "k", "rules_version": 1, "commitment": commitment, "bet-banker": "10"}
    assert client.post(f"/{table}play/", form).status_code == 200
    for step in ("leave", "shoe", "leave"):
        api(cast.player).post(f"{table}{step}/")
    use_up(cast.player, allowances.UNPLAYED_SHOES, but=1)
    assert 'data-code="busy"' in client.post(f"/{table}play/", form, headers={"HX-Request": "true"}).text
