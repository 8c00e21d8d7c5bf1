"""The database goes away at each statement of a request in turn."""

from contextlib import suppress
from functools import partial
from itertools import count

import psycopg
import pytest
from django.core.cache import cache
from django.db import OperationalError, connection
from django.test import Client

from accounts.identity.login.middleware import ACTIVE_AT, STAMP_EVERY_SECONDS
from casino.ops.database import base
from tests.faults.fleet import lasting_ports
from tests.support.cast import PASSWORD
from tests.support.stack import wait_until

pytestmark = pytest.mark.usefixtures("transactional_db")


class Outage:
    def __init__(self, after):
        self.left, self.began = after, False

    def __call__(self, execute, *arguments):
        if not self.left:
            self.began = True
            raise OperationalError("the connection is lost")
        self.left -= 1
        return execute(*arguments)


def answers_during_outages(request):
    for after in count():
        cache.clear()  # It counts attempts to sign in.
        with connection.execute_wrapper(outage := Outage(after)):
            response = request()
        if not outage.began:
            assert response.status_code < 400
            return
        yield response.status_code, response["Content-Type"].partition(";")[0], "Try again." in response.text


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}], ids=["page", "htmx"])
def test_a_page_says_try_again_even_if_only_its_session_cannot_be_saved(cast, headers):
    browser = Client(raise_request_exception=False, headers=headers)
    browser.force_login(cast.player)
    session = browser.session
    session[ACTIVE_AT] -= 2 * STAMP_EVERY_SECONDS
    session.save()

    answers = answers_during_outages(partial(browser.post, f"/tables/{cast.signature.slug}/leave/"))

    assert set(answers) == {(503, "text/html", True)}


def test_signing_in_says_try_again(cast, settings):
    form = {"login": cast.player.username, "password": PASSWORD}

    answers = answers_during_outages(
        lambda: Client(raise_request_exception=False).post(settings.LOGIN_URL, form)
    )

    assert set(answers) == {(503, "text/html", True)}


def test_the_api_says_try_again(api, cast, settings):
    settings.CASINO_API_RATE = (1000, 1)
    client = api(cast.player)

    answers = answers_during_outages(lambda: client.get("wallet/"))

    assert set(answers) == {(503, "application/problem+json", True)}


def test_only_the_first_request_of_an_outage_waits_long_for_a_connection():
    options = {"pool": {"min_size": 1, "timeout": 0.3, "reconnect_timeout": 0}}
    [nobody_listens] = lasting_ports(1)
    wrapper = base.DatabaseWrapper(
        connection.settings_dict | {"OPTIONS": options, "PORT": nobody_listens}, alias="outage"
    )
    try:
        for waited in (0.3, base.OUTAGE_WAIT_SECONDS):
            with pytest.raises(psycopg.OperationalError, match=f"after {waited:.2f} sec"):
                wrapper.get_new_connection({})
        wrapper.pool.kwargs["port"] = connection.settings_dict["PORT"]
        wrapper.pool.putconn(wait_until(lambda: _connection_of(wrapper)))
        assert wrapper.pool.timeout == 0.3
    finally:
        wrapper.close_pool()


def _connection_of(wrapper):
    with suppress(psycopg.OperationalError):
        return wrapper.get_new_connection({})
