from unittest import mock

import pytest
from django.contrib.auth.base_user import AbstractBaseUser
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.models import AuditEvent, CacheEntry, User
from tests.accounts.identity.login.support import (
    NEW_PASSWORD,
    code,
    enrol,
    is_signed_in,
    join,
    link_in,
    reset_password,
    sign_in,
    wait,
)
from tests.support.admin import office, submit
from tests.support.cast import PASSWORD

HTMX = {"HX-Request": "true"}


@pytest.mark.parametrize("page", ["/accounts/login/", "/admin/login/"])
def test_five_failures_stop_even_the_right_password(cast, client, caplog, page):
    manager = cast.manager
    for number, name in enumerate(["manager", "MANAGER", "ｍanager", "Manager", "manager"]):
        login_page = ["/accounts/login/", "/admin/login/"][number % 2]
        sign_in(client, name, "a guess", login_page, REMOTE_ADDR=f"192.0.2.{number}")
    assert "Too many failed attempts" in sign_in(client, "manager", page=page, HTTP_HOST="localhost").text
    assert f"Failed login for user {manager.pk} from 192.0.2.4" in caplog.messages
    assert f"Too many failed logins for user {manager.pk} from 127.0.0.1" in caplog.messages
    assert "a guess" not in caplog.text

    CacheEntry.objects.all().delete()  # The count is in the database, and nowhere else.
    sign_in(client, "manager", page=page)
    assert client.get("/admin/").status_code == 200


def test_a_player_is_turned_away_at_the_back_office(cast, client):
    assert sign_in(client, cast.player.username, page="/admin/login/").status_code == 200
    assert not is_signed_in(client)


def test_a_player_sees_the_sign_in_before_this_one(cast, client):
    sign_in(client, cast.player.username)
    assert "This is your first sign-in." in client.get("/account/").text
    first = User.objects.get(pk=cast.player.pk).last_login
    sign_in(client, cast.player.username)
    assert first.isoformat() in client.get("/account/").text


def test_use_keeps_a_login_and_background_requests_do_not(cast):
    client, table = office(cast.player), f"/tables/{cast.main_floor.slug}/"
    for use in (lambda: client.get(table), lambda: client.post("/preferences/", headers=HTMX)):
        wait(client, 29)
        use()
    wait(client, 29)
    assert "HX-Redirect" not in client.get(f"{table}state/", headers=HTMX)
    assert client.get(f"{table}events/").status_code == 200
    wait(client, 2)
    assert client.get(f"{table}state/", headers=HTMX)["HX-Redirect"].startswith("/accounts/login/")
    assert "signed out after 30 idle minutes" in client.get("/accounts/login/").text
    assert not is_signed_in(client)


def test_a_scoreboard_outlives_the_login_that_opened_it(cast):
    client, board = office(cast.dealer), f"/tables/{cast.studio.slug}/scoreboard/"
    wait(client, 31)
    assert [client.get(path).status_code for path in (f"{board}events/", board)] == [200, 200]


def test_a_busy_players_login_costs_two_reads(cast):
    client = office(cast.player)
    with CaptureQueriesContext(connection) as queries:
        assert client.get("/admin/").status_code == 302
    assert [query["sql"].split()[0] for query in queries] == ["SELECT", "SELECT"]


def test_every_way_to_change_a_staff_password_is_audited(cast, mailoutbox):
    User.objects.filter(pk=cast.manager.pk).update(email="m@example.com")
    client = office(cast.manager)
    fields = {"oldpassword": PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    client.post(client.post("/admin/password_change/").url, fields)
    reset_password(Client(), "m@example.com", mailoutbox)
    with mock.patch("getpass.getpass", return_value="a third long phrase"):
        call_command("changepassword", "MANAGER")
    events = AuditEvent.objects.filter(subject="manager").order_by("pk")
    assert [event.action for event in events] == ["password_changed", "password_reset", "password_set"]


def _in_the_back_office(cast, user, active):
    submit(office(cast.admin), f"/admin/accounts/user/{user.pk}/change/", is_active="on" if active else "")


def _by_saving(cast, user, active):
    user.is_active = active
    user.save()


def _in_sql(cast, user, active):
    with connection.cursor() as cursor:
        cursor.execute("UPDATE accounts_user SET is_active = %s WHERE id = %s", [active, user.pk])


@pytest.mark.parametrize("set_active", [_in_the_back_office, _by_saving, _in_sql])
def test_nothing_from_before_a_deactivation_works_after_it(cast, api, client, mailoutbox, set_active):
    player, browser = join()
    token = api(player)
    client.post("/accounts/password/reset/", {"email": player.email})
    link = link_in(mailoutbox[-1])
    assert (token.get("wallet/").status_code, client.get(link).status_code) == (200, 302)

    set_active(cast, player, False)
    set_active(cast, player, True)
    assert not is_signed_in(browser)
    assert token.get("wallet/").status_code == 401
    assert client.get(link).context["token_fail"]
    sign_in(browser, "Zoë")
    assert is_signed_in(browser)


def test_a_deactivation_ends_a_sign_in_that_waits_for_its_code(cast, client):
    enrol(cast.player)
    step = sign_in(client, cast.player.username).url
    for active in (False, True):
        _in_sql(cast, cast.player, active)
    client.post(step, {"code": code()})
    assert not is_signed_in(client)


def test_a_new_role_ends_sessions_and_a_new_address_does_not(cast):
    browser, page = office(cast.dealer), f"/admin/accounts/user/{cast.dealer.pk}/change/"
    submit(office(cast.admin), page, email="dealer@example.com")
    assert is_signed_in(browser)
    submit(office(cast.admin), page, role="manager")
    assert not is_signed_in(browser)


def test_a_session_stored_by_an_earlier_release_still_holds(cast):
    assert cast.player.get_session_auth_hash() == AbstractBaseUser.get_session_auth_hash(cast.player)
