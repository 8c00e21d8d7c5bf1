import pytest

from accounts.core.rates import allowances
from baccarat.models import Shoe
from tests.support.allowances import use_up
from tests.support.api import refusal


@pytest.mark.parametrize("kind", ["signature", "super_six"])
def test_sitting_and_leaving_runs_out_but_never_for_someone_who_plays(cast, api, client, kind):
    bot, table = api(cast.player), f"tables/{getattr(cast, kind).slug}/"
    use_up(cast.player, allowances.UNPLAYED_SHOES, but=1)
    assert [bot.post(f"{table}shoe/").status_code for _ in "12"] == [200, 200]  # Both give the same shoe.
    assert bot.post(f"{table}leave/").status_code == 204

    answer = bot.post(f"{table}shoe/")
    assert (answer.status_code, refusal(answer), answer["Retry-After"]) == (429, "too_often", "173")
    client.force_login(cast.player)
    assert client.get(f"/{table}").status_code == 429
    assert Shoe.objects.count() == 1

    for _ in range(3):
        assert bot.post(f"{table}play/", {"bets": {"banker": "10.00"}}).status_code == 200
        assert bot.post(f"{table}leave/").status_code == 204
        assert bot.post(f"{table}shoe/").status_code == 200
