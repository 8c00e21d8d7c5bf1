import time
from unittest import mock

from django.test import Client

from accounts.identity import addresses, invitations
from accounts.mail import sending
from accounts.models import AuditEvent, OutgoingMail, TermsAcceptance, User
from accounts.protection import breaks
from casino.monitoring import logs
from tests.accounts.identity.login.support import link_in
from tests.support import branding
from tests.support.admin import office, submit
from tests.support.records import invitation_in, page_of

ADD = "/admin/accounts/user/add/"
CHOSEN = {"new_password1": "seven tall ships", "new_password2": "seven tall ships"}
SPENT = "used already, or is out of date"


def test_staff_get_a_name_and_choose_their_own_password_once(cast, mailoutbox, settings):
    settings.CASINO_SITE_URL = "https://casino.example"
    admin, typed = (
        office(cast.admin),
        {"username": "d7", "role": "dealer", "first_name": "Given", "last_name": "Family"},
    )
    assert list(submit(admin, ADD, **typed).context["form"].errors) == ["email"]
    assert list(submit(admin, ADD, **typed, password1="seven tall ships").context["form"].errors) == [
        "password2"
    ]
    submit(admin, ADD, **typed, email="d7@example.com")
    assert mailoutbox == []
    sending.send_due()
    sending.send_due()
    (mail,) = mailoutbox
    link, visitor = invitation_in(mail), Client()
    assert (mail.to, f"https://casino.example{link}" in mail.body) == (["d7@example.com"], True)
    assert logs.scrub(link) == "/accounts/invitation/[hidden]/"

    assert "too short" in visitor.post(link, dict.fromkeys(CHOSEN, "short")).text
    assert SPENT in visitor.get(link.replace("/invitation/", "/invitation/1")).text
    with mock.patch("django.core.signing.time.time", return_value=time.time() + 7 * 86400 + 60):
        assert invitations.invited_by(link.split("/")[-2]) is None
    assert visitor.post(link, CHOSEN).url == "/admin/login/"
    assert SPENT in visitor.post(link, dict.fromkeys(CHOSEN, "quite another phrase")).text
    user = User.objects.get(username="d7")
    assert (user.get_full_name(), user.check_password("seven tall ships")) == ("Given Family", True)
    assert not any(word in str(list(AuditEvent.objects.values())) for word in ("Family", "example.com"))


def test_players_are_invited_in_their_language_accept_the_terms_and_are_left_alone_on_a_break(
    cast, mailoutbox
):
    branding.dress(cast.admin)
    guest, excluded, moved = (
        User.objects.create_user(name, f"{name}@example.com", language="zh-hant") for name in "abc"
    )
    breaks.take(excluded, 183)
    assert invitations.invite(guest, excluded, moved, cast.player) == 3
    submit(office(cast.manager), page_of(guest, "invite"))  # One is waiting already.
    sending.send_due()
    assert list(OutgoingMail.objects.order_by("pk").values_list("status", flat=True)) == [
        "sent",
        "dropped",
        "sent",
    ]
    links = {mail.to[0]: invitation_in(mail) for mail in mailoutbox}
    assert "您的帳戶已開通" in mailoutbox[0].subject

    User.objects.filter(pk=moved.pk).update(email="elsewhere@example.com")
    assert SPENT in Client().get(links["c@example.com"]).text
    assert list(Client().post(links["a@example.com"], CHOSEN).context["form"].errors) == ["accept_terms"]
    Client().post(links["a@example.com"], CHOSEN | {"accept_terms": "1"})
    assert TermsAcceptance.objects.get(player=guest).language == "zh-hant"
    assert Client().post("/accounts/login/", {"login": "a", "password": "seven tall ships"}).url == "/"


def test_a_first_password_from_a_reset_link_needs_the_terms_too(cast, mailoutbox):
    branding.dress(cast.admin)
    guest, browser = User.objects.create_user("guest", "guest@example.com"), Client()
    addresses.replace(guest, verified=True)

    def reset_page():
        browser.post("/accounts/password/reset/", {"email": guest.email})
        return browser.get(link_in(mailoutbox[-1])).url

    page, typed = reset_page(), dict.fromkeys(("password1", "password2"), "seven tall ships")
    assert "you must accept the terms" in browser.post(page, typed).text
    browser.post(page, typed | {"accept_terms": "1"})
    assert TermsAcceptance.objects.filter(player=guest).exists()
    assert "accept_terms" not in browser.get(reset_page()).context["form"].fields
