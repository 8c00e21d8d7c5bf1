import pytest
from django.db import IntegrityError, transaction
from django.test import Client

from accounts.branding import editing, terms
from accounts.core.refusals import Refusal
from accounts.identity import signup
from accounts.models import AuditEvent, Terms, TermsAcceptance, User
from tests.accounts.identity.login.support import is_signed_in, link_in, sign_in, sign_up
from tests.support.admin import form_values, office, submit
from tests.support.cast import PASSWORD

FORM = "/admin/accounts/brand/1/terms/"
ACCEPT = "/accounts/terms/"
SIGN_UP = {"username": "zoe", "email": "zoe@example.com", "date_of_birth": "1990-05-17"}
SIGN_UP |= {"password1": PASSWORD, "password2": PASSWORD}


def publish(cast, text):
    return editing.publish_terms(cast.admin, {"en": text}, "The lawyers")


def test_each_publication_is_a_version_that_never_changes(cast, client):
    admin = office(cast.admin)
    assert "no terms in force" in client.get("/terms/").text
    earlier = form_values(admin.get(FORM))
    submit(admin, FORM, en="Play <fair>.\r\n\r\nPay up.", reason="Opening")
    assert "already in force" in submit(admin, FORM, en="Play <fair>.\n\nPay up.", reason="Again").text
    assert "at most 75 kB" in submit(admin, FORM, en="條" * 25_001, reason="Long").text
    assert admin.post(FORM, earlier | {"en": "Mine.", "reason": "Late"}).context["form"].is_stale
    submit(admin, FORM, en="Play nicely.", reason="Softer")

    assert "Play nicely." in client.get("/terms/").text
    first = client.get("/terms/1/").text
    assert "<p>Play &lt;fair&gt;.</p>" in first
    assert "no longer offered" in first
    assert [client.get(f"/terms/{version}/").status_code for version in (0, 3, 10**30)] == [404] * 3
    events = AuditEvent.objects.filter(action="terms_changed").order_by("pk")
    assert [event.after for event in events] == [{"terms": 1}, {"terms": 2}]
    with pytest.raises(IntegrityError, match="no_update"), transaction.atomic():
        Terms.objects.update(texts={})


@pytest.mark.parametrize(
    ("written", "reader", "shown"),
    [
        ("en zh-hans zh-hant", "zh-TW", "zh-hant"),
        ("en zh-hans", "zh-TW", "zh-hans"),
        ("en", "zh", "en"),
        ("zh-hant", "en", "zh-hant"),
    ],
)
def test_a_reader_gets_the_nearest_language(cast, client, written, reader, shown):
    editing.publish_terms(cast.admin, {code: f"Written in {code}." for code in written.split()}, "Opening")
    assert f"Written in {shown}." in client.get("/terms/", headers={"Accept-Language": reader}).text


def test_sign_up_needs_the_terms_in_force_and_keeps_the_version(cast, mailoutbox):
    client = Client(headers={"Accept-Language": "en"})
    publish(cast, "First.")
    assert 'value="1"' in str(client.get("/accounts/signup/").context["form"]["accept_terms"])
    assert "must accept the terms" in client.post("/accounts/signup/", SIGN_UP).text
    mistyped = client.post("/accounts/signup/", SIGN_UP | {"accept_terms": "1", "password2": "other"})
    assert form_values(mistyped)["accept_terms"] == "on"

    publish(cast, "Second.")
    refused = client.post("/accounts/signup/", SIGN_UP | {"accept_terms": "1"})
    assert "The terms have changed" in refused.text
    assert "/terms/2/" in refused.text
    assert "accept_terms" not in form_values(refused)
    assert form_values(refused)["username"] == "zoe"
    assert not User.objects.named("zoe")

    for _ in range(2):
        client.post("/accounts/signup/", SIGN_UP | {"accept_terms": "2"})
    client.post(link_in(mailoutbox[0]))
    publish(cast, "Third.")
    accepted = TermsAcceptance.objects.get()
    assert (accepted.player.username, accepted.terms_id) == ("zoe", 2)
    staff_page = office(cast.cashier).get(f"/admin/accounts/wallet/{accepted.player_id}/change/")
    for page in (client.get("/account/"), client.get("/terms/"), staff_page):
        assert 'href="/terms/2/?lang=en"' in page.text
        assert f"{accepted.accepted_at:%H:%M}" in page.text


def test_a_player_who_was_given_a_password_accepts_at_their_first_sign_in(cast, client):
    regular = Client()
    sign_in(regular, cast.rival.username)
    publish(cast, "First.")
    for known in (cast.rival, cast.manager):
        assert sign_in(regular, known.username).url != ACCEPT
    assert client.post(ACCEPT, {"accept_terms": "1"}).url == "/accounts/login/"

    assert sign_in(client, cast.player.username, page="/accounts/login/?next=/wallet/").url == ACCEPT
    assert 'href="/terms/1/"' in client.get(ACCEPT).text
    assert "First." in client.get("/terms/1/").text
    assert "must accept the terms" in client.post(ACCEPT).text
    publish(cast, "Second.")
    assert "The terms have changed" in client.post(ACCEPT, {"accept_terms": "1"}).text
    assert not is_signed_in(client)
    assert client.get("/accounts/login/").status_code == 200

    assert client.post(ACCEPT, {"accept_terms": "2"}).url == "/wallet/"
    assert client.post(ACCEPT, {"accept_terms": "2"}).status_code == 302
    assert is_signed_in(client)
    assert list(TermsAcceptance.objects.values_list("player", "terms")) == [(cast.player.pk, 2)]


def test_the_language_that_was_offered_is_kept(cast, client):
    editing.publish_terms(cast.admin, {"en": "Play fair.", "zh-hant": "請公平博彩。"}, "Opening")
    client.post("/accounts/signup/", SIGN_UP | {"accept_terms": "1"}, headers={"Accept-Language": "zh-CN"})
    assert TermsAcceptance.objects.get().language == "zh-hant"


def test_the_action_itself_refuses_an_outdated_acceptance(cast):
    publish(cast, "First.")
    publish(cast, "Second.")
    with pytest.raises(Refusal, match="terms have changed"):
        signup.submit(
            User(username="zoe"), cast.admin.date_joined.date().replace(1990, 1, 1), PASSWORD, terms_version=1
        )


def test_withdrawn_terms_are_not_asked_for(cast, client):
    publish(cast, "First.")
    assert publish(cast, " ") is None
    assert "accept_terms" not in client.get("/accounts/signup/").text
    assert sign_up(client).url == "/accounts/confirm-email/"
    assert terms.last_accepted(User.objects.named("Zoë").pk) is None
    assert publish(cast, "First.") == 2
