import re
from datetime import timedelta
from urllib.parse import urlsplit
from uuid import uuid4

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.identity.login.middleware import LAUNCHED_AT
from accounts.models import ApiToken, User
from casino.monitoring.logs import scrub
from casino.partners import setup
from casino.partners.launches import addresses, sessions
from casino.partners.models import Launch, Partner
from tests.support.api import refusal
from tests.support.cast import PASSWORD, balance
from tests.support.partners import PartnerApi, make_partner, make_player
from tests.support.races import race

SITE, BACK = "https://acme.example", "https://acme.example/lobby"
IN_FRAME = {"Sec-Fetch-Dest": "iframe"}


@pytest.fixture
def ann(db):
    return make_player(make_partner(origins=[SITE]), "ann", "100.00")


def address(player, table="", language=""):
    return addresses.make(player.partner, player.external_id, table, language, BACK)[1]


def launched(player, table="", browser=None):
    browser = browser or Client(enforce_csrf_checks=True, headers=IN_FRAME)
    assert arrive(browser, address(player, table)).status_code == 302
    return browser


def arrive(browser, path):
    answer = browser.get(path)
    return browser.get(answer.url) if answer.get("Location") == f"{path}?trial" else answer


def framers(response):
    listed = re.search("frame-ancestors ([^;]+)", response.get("Content-Security-Policy", ""))
    return [] if "X-Frame-Options" in response else listed[1].split()


def token(browser):
    return re.search('name="csrfmiddlewaretoken" value="([^"]+)', browser.get("/").text)[1]


def slip(browser):
    shown = re.search('"commitment": "([^"]*)', browser.get("/tables/signature/").text)
    return {
        "bet-banker": "10",
        "rules_version": "1",
        "key": uuid4().hex,
        "commitment": shown[1] if shown else "",
    }


def bet(browser, csrf, form=None):
    headers = {"X-CSRFToken": csrf, "HX-Request": "true"}
    return browser.post("/tables/signature/play/", form or slip(browser), headers=headers)


def test_the_address_works_once_and_only_the_partner_frames_its_pages(cast, ann, client):
    asked = {"player": "ann", "table": cast.signature.slug, "language": "zh-hant", "lobby_url": BACK}
    made = PartnerApi(ann.partner).post("partner/launches/", asked)
    path = urlsplit(made.json()["url"]).path
    secret = path.split("/")[2]
    assert made.status_code == 201
    assert secret not in scrub(f"GET {path}") + str(Launch.objects.values().get())

    looks = [{"Sec-Purpose": "prefetch"}, {"User-Agent": "Slackbot 1.0"}, {"Sec-Fetch-Dest": "image"}]
    assert not client.head(path).cookies
    assert not any(client.get(path, headers=headers).cookies for headers in looks)
    arrival = client.get(path)
    assert (arrival.url, arrival["Referrer-Policy"]) == ("/tables/signature/", "no-referrer")
    page = client.get(arrival.url)
    assert (page["Content-Language"], framers(page)) == ("zh-hant", [SITE])
    assert f'href="{BACK}"' in page.text
    assert framers(client.get("/no-such-page/")) == [SITE]
    assert framers(client.get("/admin/login/")) == framers(Client().get("/")) == []

    again = Client().get(path)
    assert (again.status_code, framers(again), again["Referrer-Policy"]) == (410, [SITE], "no-referrer")
    assert "此連結已失效" in again.text
    assert not again.cookies
    assert "繼續遊戲" in client.get(path).text
    assert Client().get("/launch/unknown/").status_code == 404


def test_bad_requests_old_addresses_and_closed_accounts(ann, client):
    api = PartnerApi(ann.partner)
    make_player(make_partner("Other"), "theirs")
    for field, value, code in [
        ("player", "theirs", "not_found"),
        ("table", "none", "not_found"),
        ("language", "xx", "invalid"),
        ("lobby_url", "javascript:alert(1)", "invalid"),
        ("lobby_url", "https://", "invalid"),
    ]:
        answer = api.post("partner/launches/", {"player": "ann", field: value})
        assert (refusal(answer), answer.json()["field"]) == (code, field)

    late = address(ann)
    Launch.objects.update(expires_at=timezone.now() - timedelta(minutes=1))
    assert client.get(late).status_code == 410
    Launch.objects.update(expires_at=timezone.now() - addresses.KEPT_FOR)
    unused, browser = address(ann), launched(ann)
    assert client.get(late).status_code == 404

    User.objects.filter(pk=ann.pk).update(is_active=False)
    assert (client.get(unused).status_code, browser.get("/wallet/").status_code) == (410, 403)
    assert refusal(api.post("partner/launches/", {"player": "ann"})) == "player_blocked"
    addresses.erase(ann.user)
    assert not Launch.objects.exists()
    assert framers(browser.get("/")) == []


def test_the_cookies_are_partitioned_and_have_plain_twins_only_on_plain_http(ann):
    secure = Client().get(address(ann), secure=True).cookies
    assert {"__Host-launch_login", "__Host-launch_csrf"} < set(secure)
    for cookie in secure.values():
        assert {"Secure", "HttpOnly", "SameSite=None", "Partitioned"} < set(cookie.OutputString().split("; "))

    browser = launched(ann)
    for name in [name for name, cookie in browser.cookies.items() if cookie["secure"]]:
        del browser.cookies[name]
    assert {cookie["samesite"] for cookie in browser.cookies.values()} == {"Lax"}
    assert browser.get("/wallet/").status_code == 200


def test_the_login_opens_no_settings_and_leaves_the_sites_own_alone(cast, ann):
    browser = launched(ann)
    form = {"csrfmiddlewaretoken": token(browser), "name": "Mine", "email": "a@b.example", "action_add": ""}
    for path in ("/account/tokens/", "/accounts/email/", "/accounts/password/set/", "/accounts/2fa/"):
        for answer in (browser.get(path), browser.post(path, form)):
            assert (answer.status_code, "playing through Acme" in answer.text) == (403, True)
    assert not ApiToken.objects.exists()
    assert browser.get("/admin/").url.startswith("/admin/login/")
    copied = Client()
    copied.cookies["sessionid"] = browser.cookies["launch_login"].value
    assert copied.get("/account/tokens/").url.startswith("/accounts/login/")

    both = Client()
    both.force_login(cast.manager)
    own = both.cookies["sessionid"].value
    launched(ann, browser=both)
    assert both.get("/account/").context["user"] == ann.user
    assert (both.get("/admin/").status_code, both.cookies["sessionid"].value) == (200, own)
    both.post("/admin/login/", {"username": cast.finance.username, "password": PASSWORD})
    assert both.get("/account/").context["user"] == cast.finance


def test_a_recent_launch_stands_in_for_the_password_that_a_download_needs(ann):
    browser = launched(ann)
    assert browser.get("/account/data/").status_code == 200
    assert b'"external_id": "ann"' in browser.get("/account/data.json").getvalue()

    session = sessions.LaunchedSessionStore(browser.cookies["launch_login"].value)
    session[LAUNCHED_AT] -= 301
    session.save()
    for path in ("/account/data/", "/account/data.json"):
        assert "open the game again" in browser.get(path).text
    assert launched(ann, browser=browser).get("/account/data/").status_code == 200


def test_a_bet_needs_its_pages_token_and_no_more_statements_than_anyones(cast, ann):
    def statements(browser):
        csrf = token(browser)
        bet(browser, csrf)
        form = slip(browser)
        with CaptureQueriesContext(connection) as ran:
            assert 'id="state"' in bet(browser, csrf, form).text
        return len(ran)

    ordinary = Client()
    ordinary.force_login(cast.player)
    browser = launched(ann, cast.signature.slug)
    assert statements(browser) == statements(ordinary) > 0

    anns = token(browser)
    assert "HX-Refresh" in bet(browser, "")
    assert "HX-Refresh" not in bet(launched(ann, browser=browser), anns)
    assert ann.user.bets.count() == 3
    bo = make_player(ann.partner, "bo", "100.00")
    assert "HX-Refresh" in bet(launched(bo, browser=browser), anns)
    assert balance(bo.user) == "100.00"


@pytest.mark.parametrize("change", [{"is_active": False}, {"origins": ["https://new.example"]}])
def test_suspending_the_partner_or_dropping_a_site_ends_the_login(cast, ann, change):
    browser = launched(ann, cast.signature.slug)
    csrf = token(browser)
    Partner.objects.update(origins=[SITE, "https://new.example"])
    assert browser.get("/wallet/").status_code == 200
    Partner.objects.update(**change)

    assert "HX-Refresh" in bet(browser, csrf)
    assert balance(ann.user) == "100.00"
    for _ in range(2):
        page = browser.get("/tables/signature/")
        assert "Your visit has ended" in page.text
        assert framers(page) == change.get("origins", [SITE, "https://new.example"])
    assert (
        "Sign in" in browser.get("/accounts/login/", headers={"Sec-Fetch-Dest": "document"}, follow=True).text
    )


@pytest.mark.parametrize("change", [{"is_active": False}, {"origins": []}])
def test_an_ended_login_stays_ended_when_the_change_is_undone(ann, change):
    browser, others = launched(ann), launched(make_player(make_partner("Other", origins=[SITE]), "bo"))
    setup.change(None, ann.partner_id, {"origins": [SITE, "https://new.example"]})
    assert browser.get("/wallet/").status_code == 200
    setup.change(None, ann.partner_id, change)
    setup.change(None, ann.partner_id, {"is_active": True, "origins": [SITE]})
    assert (browser.get("/wallet/").status_code, others.get("/wallet/").status_code) == (403, 200)
    assert launched(ann, browser=browser).get("/wallet/").status_code == 200


def test_an_outage_is_explained_inside_the_frame(ann, monkeypatch):
    def fail(*_):
        raise OperationalError

    browser = launched(ann)
    monkeypatch.setattr(sessions.LaunchedSessionStore, "find", fail)
    monkeypatch.setattr(addresses, "with_id", fail)
    page = browser.get("/")
    assert (page.status_code, framers(page)) == (503, [SITE])

    path, newcomer = address(ann), Client(headers=IN_FRAME)
    with monkeypatch.context() as during:
        during.setattr(addresses, "use_up", fail)
        page = arrive(newcomer, path)
    assert (page.status_code, framers(page)) == (503, ["*"])
    assert (page["Refresh"], page["Referrer-Policy"]) == ("3", "no-referrer")
    assert "Go to the lobby" not in page.text
    assert newcomer.get(path).url == "/"


def test_a_mangled_address_is_no_referrer_either(ann, client):
    path = address(ann)
    answers = [client.get(path[:-1]), client.get(f"{path}."), client.post(path)]
    assert [each.status_code for each in answers] == [301, 404, 405]
    assert {(each["Referrer-Policy"], each.get("Refresh")) for each in answers} == {("no-referrer", None)}
    assert client.get(path).url == "/"


def test_a_frame_that_keeps_no_cookies_leaves_the_address_for_a_tab_of_its_own(ann, client):
    path = address(ann, language="zh-hans")
    trial = Client(headers=IN_FRAME).get(path)
    page = Client(headers=IN_FRAME).get(trial.url)
    assert (page.status_code, framers(page), page["Content-Language"]) == (403, [SITE], "zh-hans")
    assert trial["Referrer-Policy"] == page["Referrer-Policy"] == "no-referrer"
    assert f'href="{path}" target="_blank"' in page.text
    assert client.get(path).url == "/"
    assert Client(headers=IN_FRAME).get(path).status_code == 410


def test_cookies_kept_from_before_leaving_open_nothing(ann):
    browser, kept = launched(ann), Client(headers=IN_FRAME)
    form = {"csrfmiddlewaretoken": token(browser)}
    kept.cookies.load({name: cookie.value for name, cookie in browser.cookies.items()})
    assert kept.get("/wallet/").status_code == 200
    assert "You have left" in browser.post("/accounts/logout/", form).text
    assert kept.get("/wallet/").status_code == 403


def test_of_two_uses_at_once_one_signs_in(transactional_db, ann):
    path = address(ann)
    assert sorted(race(*[lambda: Client().get(path).status_code] * 2)) == [302, 410]
