"""Which language a person gets, on pages and in mail."""

import re

import pytest
from django.test import Client

from accounts.core import languages
from accounts.identity import addresses
from accounts.models import User
from tests.accounts.identity.login.support import link_in, reset_password, sign_in, sign_up
from tests.support.admin import office
from tests.support.cast import PASSWORD

pytestmark = pytest.mark.django_db


def device(accepts="en"):
    return Client(headers={"Accept-Language": accepts})


def language(browser, page="/accounts/login/"):
    return re.search(r'<html lang="([^"]+)"', browser.get(page, follow=True).text)[1]


def choose(browser, code, page="/"):
    return browser.post("/language/", {"language": code, "next": page})


@pytest.mark.parametrize(
    ("accepts", "house", "wanted"),
    [
        ("zh-CN", "en", "zh-hans"),
        ("zh", "en", "zh-hans"),
        ("zh-TW", "en", "zh-hant"),
        ("zh-HK,zh;q=0.9", "en", "zh-hant"),
        ("zh-Hant-MO", "en", "zh-hant"),
        ("fr,zh-TW;q=0.5,en;q=0.4", "en", "zh-hant"),
        ("en-GB,zh;q=0.5", "zh-hant", "en"),
        ("fr", "zh-hant", "zh-hant"),
        ("", "zh-hans", "zh-hans"),
    ],
)
def test_the_browser_comes_before_the_house(settings, accepts, house, wanted):
    settings.CASINO_LANGUAGE = house
    assert language(device(accepts)) == wanted


def test_a_choice_comes_first_and_leads_back_to_the_page():
    browser = device("zh-TW")
    assert choose(browser, "en", "/accounts/signup/?next=/wallet/").url == "/accounts/signup/?next=/wallet/"
    assert language(browser) == "en"
    assert choose(browser, "zh-hans", "//elsewhere.example/").url == "/"
    assert choose(browser, "fr").status_code == 400
    assert language(browser) == language(browser, "/nowhere/") == "zh-hans"


@pytest.mark.parametrize("page", ["/", "/wallet/", "/terms/", "/accounts/password/reset/"])
def test_a_choice_follows_the_account_to_a_device_that_is_signed_in(cast, page):
    laptop = office(cast.player)
    choose(office(cast.player), "zh-hant")
    assert language(laptop, page) == "zh-hant"


def test_signing_in_and_out(cast):
    choose(office(cast.player), "zh-hant")
    shared = device()
    sign_in(shared, "player1")
    shared.post("/accounts/logout/")
    assert language(shared) == "zh-hant"

    sign_in(shared, cast.rival.username)
    assert User.objects.get(pk=cast.rival.pk).language == "", "That was somebody else's choice."
    shared.post("/accounts/logout/")

    choose(shared, "zh-hans")
    sign_in(shared, "player1")
    assert language(shared, "/") == User.objects.get(pk=cast.player.pk).language == "zh-hans"
    assert not shared.cookies["language_just_chosen"].value


def test_a_choice_that_staff_took_into_the_back_office_is_not_the_next_persons(cast):
    shared = device()
    choose(shared, "zh-hant")
    sign_in(shared, cast.manager.username, page="/admin/login/")
    assert User.objects.get(pk=cast.manager.pk).language == "zh-hant"
    shared.post("/accounts/logout/")
    assert sign_in(shared, cast.player.username).status_code == 302
    assert User.objects.get(pk=cast.player.pk).language == ""


def test_a_newcomer_does_not_inherit_the_last_logins_choice(cast):
    shared = office(cast.player)
    choose(shared, "zh-hant")
    shared.post("/accounts/logout/")
    sign_up(shared)
    assert User.objects.get(username="Zoë").language == ""


def test_a_choice_before_sign_up_is_the_accounts(mailoutbox):
    phone, laptop = device(), device()
    choose(phone, "zh-hant")
    sign_up(phone)
    assert "請確認" in mailoutbox[0].subject
    sign_in(laptop, "Zoë")
    laptop.post(link_in(mailoutbox[0]))
    assert language(laptop, "/wallet/") == "zh-hant"


def test_the_back_office_stays_english(cast, settings):
    settings.CASINO_LANGUAGE = "zh-hans"
    browser = device("zh-CN")
    browser.force_login(cast.manager)
    choose(browser, "zh-hant")
    assert language(browser, "/") == "zh-hant"
    for page in ("/admin/", "/admin/accounts/wallet/", "/admin/accounts/house/1/switches/"):
        assert not re.search(r"[\u4e00-\u9fff]", browser.get(page).text)


def test_staff_can_choose_before_they_have_an_authenticator():
    dealer = User.objects.create_user("dealer", password=PASSWORD, role="dealer", language="en")
    browser = office(dealer)
    choose(browser, "zh-hans")
    assert language(browser, "/") == "zh-hans"


@pytest.mark.parametrize(
    ("own", "reset", "warning"), [("zh-hant", "您好，這裡是", "您好，這裡是"), ("", "您好，这里是", "Hello")]
)
def test_mail_is_in_the_recipients_language(cast, mailoutbox, own, reset, warning):
    player = cast.player
    player.email, player.language = "ann@example.com", own
    player.save()
    addresses.replace(player, verified=True)
    reset_password(device("zh-CN"), player.email, mailoutbox)
    sign_up(device("zh-CN"), "stranger", player.email)
    for mail, greeting in zip(mailoutbox, [reset, reset, warning], strict=True):
        assert mail.body.startswith(greeting)


def test_without_a_choice_mail_follows_the_browser_of_the_last_sign_in(mailoutbox):
    phone = device("zh-TW")
    sign_up(phone)
    phone.post(link_in(mailoutbox[0]))
    sign_in(device("fr"), "Zoë")
    sign_up(device("zh-CN"), "stranger")
    assert mailoutbox[-1].body.startswith("您好，這裡是")

    laptop = device()
    sign_in(laptop, "Zoë")
    assert language(laptop, "/wallet/") == languages.of(User.objects.get(username="Zoë")) == "en"
