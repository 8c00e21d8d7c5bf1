"""Forms that are sent late, twice, or with something wrong in them."""

import re

import pytest
from django.test import Client

from accounts.identity import tokens
from accounts.models import CashMovement, Limit, Operation
from tests.accounts.identity.login.support import confirm_password, sign_in, wait
from tests.support.admin import form_values, office
from tests.support.cast import PASSWORD


def sent_from(page):
    return {"Referer": f"http://testserver{page}"}


@pytest.mark.parametrize(
    ("who", "page", "action"),
    [
        ("player", "/wallet/?from=2020-01-01", "/wallet/withdrawals/"),
        ("player", "/account/limits/", "/account/limits/daily_wager/"),
        ("player", "/account/tokens/", "/account/tokens/"),
        ("cashier", "/admin/accounts/wallet/{player}/deposit/", "/admin/accounts/wallet/{player}/deposit/"),
        ("finance", "/admin/reports/report/", "/admin/reports/report/1/retry/"),
    ],
)
def test_a_form_sent_after_an_idle_sign_out_leads_back_to_its_page(cast, who, page, action):
    user, page = getattr(cast, who), page.format(player=cast.player.pk)
    client, movements = office(user), CashMovement.objects.count()
    wait(client, 31)
    fields = {"amount": "10", "value": "10", "key": "1", "reason": "Cash", "reference": "R1"}
    login_page = client.post(action.format(player=cast.player.pk), fields, headers=sent_from(page)).url
    assert "nothing was sent" in client.get(login_page).text
    assert sign_in(client, user.username, page=login_page).url == page
    assert "nothing was sent" in client.get(page).text
    assert "nothing was sent" not in client.get(page).text
    assert (CashMovement.objects.count(), Limit.objects.count()) == (movements, 0)


@pytest.mark.parametrize(
    "headers", [{}, {"Referer": "http://elsewhere.example/"}, sent_from("//elsewhere.example/")]
)
def test_without_a_page_of_ours_to_return_to_the_form_finds_its_own(cast, client, headers):
    login_page = client.post("/wallet/withdrawals/", headers=headers).url
    page = sign_in(client, cast.player.username, page=login_page, follow=True)
    assert page.redirect_chain[-1][0] == "/wallet/"
    assert "nothing was sent" in page.text


def test_a_press_at_a_table_after_an_idle_sign_out_is_explained(cast):
    client, table = office(cast.player), f"/tables/{cast.signature.slug}/"
    wait(client, 31)
    answer = client.post(f"{table}client-seed/", headers={"HX-Request": "true", "HX-Current-URL": table})
    assert "nothing was sent" in client.get(answer["HX-Redirect"]).text


def test_a_form_from_before_the_last_sign_in_leads_back_to_its_page(cast):
    client, login_page = Client(enforce_csrf_checks=True), "/accounts/login/"
    old = form_values(client.get(login_page)) | {"login": cast.player.username, "password": PASSWORD}
    client.post(login_page, old)
    assert (
        client.post(login_page, old, headers=sent_from(login_page)).url == "/"
    )  # A second press of Sign in.

    old |= {"amount": "10", "key": "1"}
    page = client.post("/wallet/withdrawals/", old, headers=sent_from("/wallet/"), follow=True)
    assert "nothing was sent" in page.text
    assert not page.context["withdrawals"]
    elsewhere = {"Referer": "http://elsewhere.example/"}
    assert client.post("/wallet/withdrawals/", old, headers=elsewhere).status_code == 403


def test_make_token_sent_twice_shows_one_token_and_never_revives_it(cast):
    client, page = office(cast.player), "/account/tokens/"
    confirm_password(client)
    form = form_values(client.get(page)) | {"name": "Bot"}
    first, second = (client.post(page, form).context["secret"] for _ in range(2))
    assert first == second
    assert Client().get("/api/v1/wallet/", headers={"Authorization": f"Token {first}"}).status_code == 200
    assert not re.search(f"{first}|{form['key']}", str(list(Operation.objects.values())))
    assert "made a token already" in client.post(page, form | {"name": "Other"}).text

    tokens.revoke(cast.player, tokens.of(cast.player).get().pk)
    assert "has been revoked" in client.post(page, form).text
    assert not tokens.of(cast.player)


@pytest.mark.parametrize("typed", ["5000", "12.345", "ten"])
def test_a_refused_amount_stays_in_its_box(cast, typed):
    client = office(cast.player)
    page = client.post("/wallet/withdrawals/", {"amount": typed, "key": "1"}, follow=True)
    assert form_values(page)["amount"] == typed
    assert form_values(client.get("/wallet/"))["amount"] == ""


def test_a_download_with_wrong_days_shows_them_on_the_page(cast):
    page = office(cast.player).get("/wallet/statement.csv", {"from": "2020-02-01", "to": "2020-01-01"})
    assert page.status_code == 400
    assert "The last day is before the first." in page.text
    assert 'value="2020-02-01"' in page.text
