import re
import time

from allauth.mfa.totp.internal import auth as totp
from django.core import mail
from django.test import Client

from accounts.identity.login.middleware import ACTIVE_AT
from accounts.models import User
from tests.support.cast import PASSWORD

SECRET = "JBSWY3DPEHPK3PXP"
NEW_PASSWORD = "quite another phrase"


def wait(client, minutes):
    session = client.session
    session[ACTIVE_AT] -= minutes * 60
    session.save()


def confirm_password(client):
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})


def sign_in(client, name, password=PASSWORD, page="/accounts/login/", **extra):
    return client.post(page, {"username": name, "password": password}, **extra)


def sign_up(client, name="Zoë", email="zoe@example.com", born="1990-05-17", password=PASSWORD):
    fields = {"username": name, "email": email, "date_of_birth": born}
    return client.post("/accounts/signup/", fields | {"password1": password, "password2": password})


def join(name="Zoë", email="zoe@example.com"):
    """Sign up and confirm. Returns the player, and their signed-in browser."""
    client = Client()
    sign_up(client, name, email)
    client.post(link_in(mail.outbox[-1]))
    assert is_signed_in(client)
    return User.objects.get(username=name), client


def change_email(client, email):
    confirm_password(client)
    return client.post("/accounts/email/", {"action_add": "", "email": email}, follow=True)


def is_signed_in(client):
    return client.get("/shoes/").status_code == 200


def link_in(message):
    return re.search(r"http://testserver(/\S+)", message.body)[1]


def reset_password(client, email, mailoutbox):
    client.post("/accounts/password/reset/", {"email": email})
    form = client.get(link_in(mailoutbox[-1])).url
    return client.post(form, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})


def enrol(user):
    return totp.TOTP.activate(user, SECRET).instance


def code(secret=SECRET):
    return totp.format_hotp_value(totp.hotp_value(secret, int(time.time()) // 30))
