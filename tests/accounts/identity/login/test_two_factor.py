import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from django.contrib import admin
from django.core.management import call_command
from django.test import Client

from accounts.core.refusals import Refusal
from accounts.identity import two_factor
from accounts.models import AuditEvent, User
from tests.accounts.identity.login.support import (
    NEW_PASSWORD,
    code,
    confirm_password,
    enrol,
    is_signed_in,
    reset_password,
    sign_in,
)
from tests.support.admin import office, submit

ENROL, ASK = "/accounts/2fa/totp/activate/", "/accounts/2fa/authenticate/"


@pytest.fixture(autouse=True)
def outside_demo_mode(settings):
    settings.CASINO_LOCAL = False


def with_app(user):
    enrol(user)
    client = Client()
    sign_in(client, user.username)
    client.post(ASK, {"code": code()})
    assert is_signed_in(client)
    return client


@pytest.mark.django_db(transaction=True)  # allauth announces a new app on commit.
def test_staff_can_only_enrol_until_they_have(cast, client):
    console = f"/tables/{cast.studio.slug}/console/"
    sign_in(client, "dealer", page="/admin/login/")
    for path in ("/admin/", console, f"{console}events/", "/account/", "/accounts/email/"):
        assert client.get(path).url == ENROL
    round = cast.studio.rounds.get()
    assert client.post(f"{console}close/", {"round": round.pk, "key": "1"}).url == ENROL
    assert cast.studio.rounds.get().status == round.status

    confirm_password(client)
    secret = client.get(ENROL).context["form"].secret
    codes = client.post(ENROL, {"code": code(secret)}, follow=True).context["unused_codes"]
    assert client.get(console).status_code == 200
    assert AuditEvent.objects.filter(action="two_factor_added", subject="dealer").exists()

    sign_in(client, "dealer")
    client.post(ASK, {"code": codes[0]})
    assert client.get(console).status_code == 200


@pytest.mark.parametrize("page", ["/accounts/login/", "/admin/login/"])
def test_a_password_alone_opens_nothing_and_a_code_works_once(cast, client, page):
    enrol(cast.manager)
    assert sign_in(client, "manager", page=f"{page}?next=/admin/baccarat/").url == ASK
    client.post(ASK, {"code": "wrong"})
    assert not is_signed_in(client)
    assert AuditEvent.objects.get(action="login_failed").reason == "Wrong two-factor code"
    used = code()
    assert client.post(ASK, {"code": used}).url == "/admin/baccarat/"
    assert client.get("/admin/").status_code == 200

    sign_in(client, "manager", page=page)
    client.post(ASK, {"code": used})
    assert not is_signed_in(client)


def test_a_password_reset_still_asks_for_the_code(cast, client, mailoutbox):
    enrol(cast.manager)
    User.objects.filter(pk=cast.manager.pk).update(email="m@example.com")
    reset_password(client, "m@example.com", mailoutbox)
    assert not is_signed_in(client)
    assert sign_in(client, "manager", NEW_PASSWORD).url == ASK


def test_a_session_from_before_enrolment_ends(cast):
    old = office(cast.manager)
    enrol(cast.manager)
    assert old.get("/accounts/2fa/recovery-codes/").url.startswith("/accounts/login/")
    assert not is_signed_in(old)


def test_a_player_made_staff_behind_the_scenes_must_enrol(cast):
    client = office(cast.player)
    User.objects.filter(pk=cast.player.pk).update(role="manager", is_staff=True)
    assert not is_signed_in(client)
    sign_in(client, cast.player.username)
    assert client.get("/admin/").url == ENROL


@pytest.mark.parametrize(("who", "may_remove"), [("manager", False), ("player", True)])
def test_only_players_may_remove_their_app(cast, who, may_remove):
    user = getattr(cast, who)
    client = with_app(user)
    confirm_password(client)
    client.post("/accounts/2fa/totp/deactivate/")
    assert (two_factor.app_of(user) is None) == may_remove


def test_a_staff_token_needs_an_app_outside_demo_mode(cast, api, settings):
    manager = api(cast.manager)
    assert manager.get("tables/").status_code == 401
    assert api(cast.player).get("tables/").status_code == 200
    settings.CASINO_LOCAL = True
    assert manager.get("tables/").status_code == 200
    User.objects.update(is_demo=False)
    assert manager.get("tables/").status_code == 401
    enrol(cast.manager)
    assert manager.get("tables/").status_code == 200


def test_another_administrator_resets_a_lost_app(cast, api):
    boss, lost, token = with_app(cast.admin), with_app(cast.manager), api(cast.manager)
    for asker in (cast.admin, cast.manager):
        with pytest.raises(Refusal):
            two_factor.reset(asker, cast.admin, "No")
    submit(boss, f"/admin/accounts/user/{cast.manager.pk}/reset_two_factor/", reason="Lost phone")
    assert lost.get(ENROL).url.startswith("/accounts/login/")
    enrol(cast.manager)
    assert token.get("tables/").status_code == 401

    call_command("reset_two_factor", "admin")
    events = AuditEvent.objects.filter(action="two_factor_reset").order_by("pk")
    assert [(each.actor, each.subject) for each in events] == [(cast.admin, "manager"), (None, "admin")]
    assert not admin.site.is_registered(Authenticator)


def written_from(zero, digits):
    return "".join(chr(ord(zero) + int(digit)) for digit in digits)


@pytest.mark.parametrize(
    "zero", ["0", "\uff10", "\u0660", "\u0966"], ids=["plain", "wide", "arabic", "hindi"]
)
def test_a_code_is_read_in_any_script_wherever_it_is_asked_for(cast, client, zero):
    sign_in(client, cast.player.username)
    confirm_password(client)
    secret = client.get(ENROL).context["form"].secret
    client.post(ENROL, {"code": written_from(zero, code(secret))})
    assert two_factor.app_of(cast.player)
    spare = RecoveryCodes.activate(cast.player).get_unused_codes()

    sign_in(client, cast.player.username)
    for page, digits in ((ASK, spare[0]), ("/accounts/2fa/reauthenticate/", spare[1])):
        assert "recovery codes" in client.get(page).text
        assert "Incorrect code" in client.post(page, {"code": "é" + digits}).text
        grouped = f"{written_from(zero, digits[:4])}\u3000{written_from(zero, digits[4:])}"
        assert client.post(page, {"code": grouped}).status_code == 302
        assert is_signed_in(client)
