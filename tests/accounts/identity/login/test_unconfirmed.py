"""A sign-up that was never confirmed can be corrected, and keeps nobody out."""

import pytest
from django.db.models import F
from django.test import Client

from accounts import cashier
from accounts.identity import signup
from accounts.models import AuditEvent, User
from tests.accounts.identity.login.support import NEW_PASSWORD, is_signed_in, join, link_in, sign_in, sign_up
from tests.support.admin import form_values
from tests.support.cast import PASSWORD, balance
from tests.support.races import race

pytestmark = pytest.mark.django_db

TYPO = "zoe@exmaple.com"


def let_the_hold_lapse():
    User.objects.update(date_joined=F("date_joined") - signup.NAME_HELD_FOR)


def test_a_mistyped_address_is_corrected_on_the_sign_up_form(client, mailoutbox):
    page = client.get(sign_up(client, email=TYPO).url).text
    assert f"<strong>{TYPO}</strong>" in page
    assert '<a href="/accounts/signup/">Correct it</a>' in page
    typed = {"email": "zoe@example.com", "password1": PASSWORD, "password2": PASSWORD}
    client.post("/accounts/signup/", form_values(client.get("/accounts/signup/")) | typed)

    client.post(link_in(mailoutbox[0]))
    assert not is_signed_in(client)
    client.post(link_in(mailoutbox[1]))
    assert is_signed_in(client)
    assert User.objects.get().email == "zoe@example.com"


def test_the_real_owner_of_the_address_signs_up_at_once(client):
    sign_up(client, email=TYPO)
    assert join("owner", TYPO)[0].email == TYPO


def test_a_stranger_cannot_take_the_name_while_its_owner_fetches_the_link(client, mailoutbox):
    sign_up(client, email=TYPO)
    let_the_hold_lapse()
    sign_up(client)  # A correction starts the hour again.

    assert "That name is held" in sign_up(Client(), email="eve@example.com", password=NEW_PASSWORD).text
    client.post(link_in(mailoutbox[-1]))
    assert is_signed_in(client)
    assert User.objects.get().email == "zoe@example.com"


def test_the_browser_that_signed_up_may_start_again_with_another_password(client, mailoutbox):
    sign_up(client, email=TYPO)
    sign_up(client, password=NEW_PASSWORD)
    client.post(link_in(mailoutbox[-1]))
    assert is_signed_in(client)
    assert User.objects.get(username="Zoë").check_password(NEW_PASSWORD)


def test_someone_else_takes_the_name_later_and_inherits_nothing(client, mailoutbox):
    sign_up(client, email=TYPO, password=NEW_PASSWORD)
    first = User.objects.get()
    let_the_hold_lapse()
    second, _ = join("ZOË")
    assert second != first
    assert AuditEvent.objects.get(action="sign_up_replaced").before == {"username": "Zoë"}
    assert "sign up again" in client.post(link_in(mailoutbox[0])).text
    sign_in(client, "Zoë", NEW_PASSWORD)
    assert not is_signed_in(client)


def test_a_sign_up_with_money_keeps_its_name_and_only_its_password_corrects_it(cast, client, settings):
    settings.CASINO_LOCAL = False
    sign_up(client, email=TYPO)
    cashier.deposit(cast.cashier, User.objects.get(username="Zoë").pk, 5000, "Cash", "R1")
    let_the_hold_lapse()
    assert "That name is taken." in sign_up(Client(), password=NEW_PASSWORD).text
    assert balance(join()[0]) == "50.00"


def test_the_sign_up_form_is_no_way_to_guess_a_password(client):
    sign_up(client, email=TYPO)
    answers = [sign_up(client, password=f"{NEW_PASSWORD} {number}") for number in range(5)]
    assert [answer.status_code for answer in answers] == [302, 302, 302, 302, 200]
    assert "Too many failed attempts" in answers[-1].text


def test_an_open_account_never_gives_up_its_name(cast, client):
    join()
    User.objects.update(last_login=None)
    for name in ("Zoë", cast.player.username, cast.manager.username):
        assert "That name is taken." in sign_up(client, name, "other@example.com").text


@pytest.mark.django_db(transaction=True)
def test_a_sign_up_sent_twice_at_once_makes_one_account():
    answers = race(lambda: sign_up(Client()), lambda: sign_up(Client()))
    assert [answer.url for answer in answers] == ["/accounts/confirm-email/"] * 2
    assert User.objects.count() == 1
