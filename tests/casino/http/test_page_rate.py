from datetime import timedelta

import pytest
from django.test import Client
from django.urls import get_resolver

from accounts.models import BucketLevel, Limit
from accounts.tasks import sweep_expired
from casino.http.page_rate import WAYS_OUT
from tests.support.admin import office


@pytest.fixture(autouse=True)
def three_an_hour(settings):
    settings.CASINO_PAGE_RATE = (3, 3600)


def statuses(client, path, count):
    return [client.get(path).status_code for _ in range(count)]


def test_a_users_browsers_share_one_rate_which_leaves_others_and_the_api_alone(cast, api, clock):
    phone, laptop = office(cast.player), office(cast.player)
    assert statuses(phone, "/history/", 2) + statuses(laptop, "/shoes/", 2) == [200, 200, 200, 429]
    answer = phone.post("/preferences/", {"felt": "red"}, headers={"HX-Request": "true"})
    assert (answer.status_code, answer["Retry-After"]) == (429, "1200")
    assert 'data-code="throttled"' in answer.text
    assert statuses(office(cast.rival), "/history/", 1) == [200]
    assert api(cast.player).get("wallet/").status_code == 200
    clock.advance(timedelta(seconds=1200))
    assert statuses(phone, "/history/", 2) == [200, 429]


def test_a_player_who_has_run_out_can_still_set_a_limit_leave_and_withdraw(cast):
    client, table = office(cast.player), cast.signature
    assert statuses(client, "/history/", 4)[-1] == 429
    assert client.post("/account/limits/daily_loss/", {"value": "5"}).status_code == 302
    assert client.post(f"/tables/{table.slug}/leave/").status_code == 302
    assert client.post("/wallet/withdrawals/", {"amount": "5", "key": "k"}).status_code == 302
    assert (Limit.objects.get().own, cast.player.wallet.cash_movements.last().amount) == (500, 500)
    assert statuses(client, "/account/limits/", 1) == [429]  # These have a rate too.
    assert WAYS_OUT.issubset(get_resolver().reverse_dict)


def test_visitors_are_counted_by_address_and_forgotten_once_they_stop(clock):
    here, there = Client(REMOTE_ADDR="192.0.2.1"), Client(REMOTE_ADDR="192.0.2.2")
    assert statuses(here, "/accounts/login/", 4) == [200, 200, 200, 429]
    assert statuses(here, "/livez", 1) == [200]
    clock.advance(timedelta(minutes=59))
    assert statuses(there, "/accounts/login/", 1) == [200]
    clock.advance(timedelta(minutes=2))
    sweep_expired()
    assert [bucket.name for bucket in BucketLevel.objects.all()] == ["pages from 192.0.2.2"]
