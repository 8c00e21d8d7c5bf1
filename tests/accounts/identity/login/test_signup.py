import socket
from datetime import date
from unittest import mock

import pytest
from django.test import Client
from django.utils import timezone

from accounts.identity import signup
from accounts.identity.login.adapters import AccountAdapter
from accounts.models import Entry, User
from casino.ops.local import demo
from tests.accounts.identity.login.support import (
    NEW_PASSWORD,
    is_signed_in,
    link_in,
    reset_password,
    sign_in,
    sign_up,
)
from tests.support.admin import office, submit
from tests.support.cast import PASSWORD, balance

pytestmark = pytest.mark.django_db


@pytest.fixture
def mail_is_down(settings):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = not_listening.getsockname()
        yield


def test_a_player_is_let_in_only_by_the_mailed_link(client, mailoutbox):
    sign_up(client)
    assert not is_signed_in(client)
    elsewhere = Client()
    assert sign_in(elsewhere, "Zoë").url == "/accounts/confirm-email/"
    assert not is_signed_in(elsewhere)

    client.post(link_in(mailoutbox[0]))
    assert is_signed_in(client)
    player = User.objects.get()
    assert (player.date_of_birth, player.is_demo, balance(player)) == (date(1990, 5, 17), False, "0.00")


@pytest.mark.parametrize(("local", "funds"), [(True, "10000.00"), (False, "0.00")])
def test_play_money_needs_demo_logins_and_local_mode(cast, client, settings, local, funds):
    settings.CASINO_LOCAL = local
    assert cast.cashier.is_demo
    sign_up(client)
    player = User.objects.get(username="Zoë")
    assert (player.is_demo, balance(player)) == (local, funds)
    assert [entry.cash.reason for entry in Entry.objects.all()] == ["Play money"] * local


def test_a_new_demo_password_leaves_those_who_signed_up_alone(cast, client):
    assert cast.cashier.is_demo
    sign_up(client)
    demo.set_password(NEW_PASSWORD)
    assert User.objects.get(username="Zoë").check_password(PASSWORD)


def test_age_counts_whole_years():
    assert [signup.age(date(2000, 6, 15), date(2018, 6, day)) for day in (14, 15)] == [17, 18]
    assert [signup.age(date(2000, 2, 29), day) for day in (date(2018, 2, 28), date(2018, 3, 1))] == [17, 18]


def test_bad_input_is_refused_beside_its_field(client, settings):
    settings.CASINO_MINIMUM_AGE = 21
    for field, given in [
        ("date_of_birth", {"born": date(timezone.localdate().year - 20, 1, 1)}),
        ("date_of_birth", {"born": "9999-01-01"}),
        ("date_of_birth", {"born": "0001-01-01"}),
        ("date_of_birth", {"born": ""}),
        ("password1", {"password": "password123"}),
        *(("username", {"name": name}) for name in ("<b>", "a\x00", "a b", "a\ufe0f", "\u3164", "ﬃ" * 60)),
    ]:
        assert list(sign_up(client, **given).context["form"].errors) == [field], given
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("name", "twin"), [("Zoë", "ZOE\u0308"), ("Straße", "STRASSE"), ("Иван", "иВАН"), ("हिन्दी", "हिन्दी")]
)
def test_names_that_differ_by_case_are_one_account(client, mailoutbox, name, twin):
    sign_up(client, name)
    client.post(link_in(mailoutbox[0]))
    other = Client()
    assert "That name is taken." in sign_up(other, twin, "other@example.com").text
    other.post("/accounts/login/", {"login": twin, "password": PASSWORD})
    assert is_signed_in(other)


def test_a_name_taken_after_the_form_was_checked_is_refused(client):
    check = AccountAdapter.clean_username

    def lose_the_race(adapter, name):
        check(adapter, name)
        User.objects.create_user("ZOË")
        return name

    with mock.patch.object(AccountAdapter, "clean_username", lose_the_race):
        assert "That name is taken." in sign_up(client).text
    assert User.objects.get().username == "ZOË"


def test_a_sign_up_outlives_a_mail_server_that_is_down(client, settings, mail_is_down, mailoutbox):
    response = sign_up(client)
    assert response.status_code == 503
    assert "Your account is saved" in response.text
    assert client.post("/accounts/password/reset/", {"email": "zoe@example.com"}).status_code == 503

    settings.EMAIL_BACKEND = "django.core.mail.backends.locmem.EmailBackend"
    sign_in(client, "Zoë")
    client.post(link_in(mailoutbox[0]))
    assert is_signed_in(client)


def test_a_password_changes_while_mail_is_down(cast, mail_is_down):
    submit(office(cast.admin), f"/admin/accounts/user/{cast.player.pk}/change/", email="p@example.com")
    client = office(cast.player)
    fields = {"oldpassword": PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    assert client.post("/accounts/password/change/", fields).status_code == 302
    assert is_signed_in(client)
    assert User.objects.get(pk=cast.player.pk).check_password(NEW_PASSWORD)


def test_an_address_that_an_administrator_enters_replaces_the_old_one(cast, client, mailoutbox):
    admin = office(cast.admin)
    sign_up(client)
    client.post(link_in(mailoutbox[0]))
    player = User.objects.get(username="Zoë")
    submit(admin, f"/admin/accounts/user/{player.pk}/change/", email="new@example.com")
    refused = submit(admin, f"/admin/accounts/user/{cast.player.pk}/change/", email="NEW@example.com")
    assert "Another account has that address." in refused.text

    other = Client()
    other.post("/accounts/password/reset/", {"email": "zoe@example.com"})
    assert "/reset/key/" not in mailoutbox[-1].body
    reset_password(other, "new@example.com", mailoutbox)
    assert not is_signed_in(client)
    sign_in(other, "Zoë", NEW_PASSWORD)
    assert is_signed_in(other)
