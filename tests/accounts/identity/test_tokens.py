"""API tokens and the API rate."""

import re
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.test import Client

from accounts.core.api.rate import UserThrottle
from accounts.core.refusals import Refusal
from accounts.identity import tokens, users
from accounts.models import ApiToken, AuditEvent, BucketLevel
from casino.settings.api import _rate
from tests.support.api import refusal
from tests.support.cast import PASSWORD


def status(token):
    return Client().get("/api/v1/tables/", headers={"Authorization": f"Token {token}"}).status_code


def test_the_typed_name_outlasts_the_request_for_the_password(cast, client):
    client.force_login(cast.player)
    page = client.post("/account/tokens/", {"name": "My bot"}, follow=True)
    for password in ("mistyped", PASSWORD):
        assert not ApiToken.objects.exists()
        back = re.search(r'name="next" value="(.*?)"', page.text.partition("<main")[2])[1]
        page = client.post("/accounts/reauthenticate/", {"password": password, "next": back})
    assert page.context["secret"] in page.text
    assert ApiToken.objects.get().name == "My bot"


def test_a_token_is_shown_once_stored_hashed_and_works_until_revoked(cast, client):
    client.force_login(cast.player)
    assert client.post("/account/tokens/", {"name": "My bot"}).url.startswith("/accounts/reauthenticate/")
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    made = client.post("/account/tokens/", {"name": "My bot"})
    token = made.context["secret"]

    assert token in made.text
    assert "no-store" in made["Cache-Control"]
    assert status(token) == 200
    again = client.post("/account/tokens/", {"name": "My bot"}).text
    assert "already have a token of that name" in again
    assert token not in again + str([*ApiToken.objects.values(), *AuditEvent.objects.values()])

    address = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    rival = Client()
    rival.force_login(cast.rival)
    assert (rival.post(address).status_code, status(token)) == (404, 200)
    assert (client.post(address).status_code, status(token)) == (302, 401)
    events = AuditEvent.objects.filter(actor=cast.player).order_by("pk")
    assert [event.action for event in events if "token" in event.action] == ["token_made", "token_revoked"]


def test_tokens_are_capped(cast):
    for number in range(tokens.MAX_TOKENS):
        tokens.make(cast.player, f"Bot {number}")
    with pytest.raises(Refusal, match="Revoke one first"):
        tokens.make(cast.player, "One more")


def test_a_new_password_a_new_role_and_deactivation_revoke_tokens(cast):
    staff = [cast.dealer, cast.manager, cast.finance, cast.auditor]
    made = [tokens.make(user, "Bot") for user in staff]
    cast.dealer.set_password("Quite another phrase")
    cast.dealer.save()
    cast.manager.role = "finance"
    users.change(cast.admin, cast.manager)
    for cast.finance.is_active in (False, True):
        users.change(cast.admin, cast.finance)
    cast.auditor.email = "auditor@example.com"
    users.change(cast.admin, cast.auditor)

    assert [status(token) for token in made] == [401, 401, 401, 200]


def test_the_rate_is_per_user_counts_refusals_and_refills(cast, api, clock, settings):
    settings.CASINO_API_RATE = _rate("3/hour")
    first, second = api(cast.player), api(cast.player)
    assert refusal(first.post("withdrawals/", {"amount": "99999"})) == "insufficient_funds"
    assert [second.get("wallet/").status_code for _ in range(2)] == [200, 200]

    refused = first.get("wallet/")
    assert (refused.status_code, refusal(refused), refused["Retry-After"]) == (429, "throttled", "1200")
    assert api(cast.rival).get("wallet/").status_code == 200
    clock.advance(timedelta(seconds=1200))
    assert [first.get("wallet/").status_code for _ in range(2)] == [200, 429]
    clock.advance(timedelta(days=1))
    assert [first.get("wallet/").status_code for _ in range(4)] == [200, 200, 200, 429]


def test_a_token_and_its_count_cost_a_statement_each_and_no_disk(
    cast, api, settings, django_assert_num_queries
):
    client = api(cast.player)
    with django_assert_num_queries(2):  # The token and the wallet. Two-factor login costs a player nothing.
        client.get("wallet/")
    settings.CASINO_API_RATE = _rate("20/s")
    with django_assert_num_queries(3):
        client.get("wallet/")
    with connection.cursor() as cursor:
        cursor.execute("SELECT relpersistence FROM pg_class WHERE relname = 'accounts_bucketlevel'")
        assert cursor.fetchone() == ("u",)


def test_callers_who_are_not_let_in_are_not_counted(cast, api, settings):
    settings.CASINO_API_RATE, settings.CASINO_LOCAL = _rate("1/hour"), False
    without_app = api(cast.manager)
    assert [without_app.get("tables/").status_code for _ in range(2)] == [401, 401]
    assert [status("wrong") for _ in range(2)] == [401, 401]
    assert UserThrottle().allow_request(SimpleNamespace(user=AnonymousUser()), None)  # As for the schema.
    assert not BucketLevel.objects.exists()


@pytest.mark.parametrize("text", ["20", "0/s", "-1/s", "20/fortnight", "1.5/s", "off"])
def test_a_bad_rate_is_refused(text):
    with pytest.raises(ImproperlyConfigured, match="CASINO_API_RATE must look like"):
        _rate(text)
