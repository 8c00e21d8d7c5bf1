"""Closing public sign-up, and requiring verification before withdrawals."""

from datetime import date

import pytest
from django.test import Client

from accounts.core.refusals import Refusal
from accounts.identity import signup
from accounts.models import AuditEvent, PlayerRecord, User
from tests.support.admin import office, submit
from tests.support.api import refusal
from tests.support.cast import balance

pytestmark = pytest.mark.django_db
FORM = "/admin/accounts/house/1/admission/"


def test_closed_sign_up_is_not_offered_and_a_form_opened_earlier_is_refused(cast):
    visitor = Client()
    assert "/accounts/signup/" in visitor.get("/accounts/login/").text
    submit(office(cast.manager), FORM, sign_up_open="", reason="Members only")
    assert AuditEvent.objects.get(action="admission_changed").after == {"sign_up_open": False}

    assert "/accounts/signup/" not in visitor.get("/accounts/login/").text + visitor.get("/").text
    answer = visitor.post("/accounts/signup/", {"username": "late"})
    assert answer.status_code == 403
    assert "By invitation only" in answer.text
    with pytest.raises(Refusal, match="invitation only"):
        signup.submit(User(username="late", email="late@example.com"), date(1980, 1, 1), "A long phrase")
    assert not User.objects.filter(username="late").exists()


def test_only_a_player_with_a_current_verification_withdraws(cast, api):
    client = api(cast.player)

    def withdraw():
        return client.post("withdrawals/", {"amount": "10"})

    waiting = withdraw().json()["id"]
    submit(office(cast.manager), FORM, verify_withdrawals="on", reason="Policy")
    assert refusal(withdraw()) == "not_verified"
    page = office(cast.player).get("/wallet/").text
    assert "must verify an identity document" in page
    assert "Amount to withdraw" not in page
    assert client.post(f"withdrawals/{waiting}/cancel/").status_code == 200

    record = PlayerRecord.objects.create(user=cast.player, document_expiry=date(2001, 1, 1))
    for status, why in (("pending", "being checked"), ("rejected", "must verify"), ("verified", "expired")):
        PlayerRecord.objects.update(verification=status)
        assert why in withdraw().json()["detail"]
    PlayerRecord.objects.filter(pk=record.pk).update(document_expiry=date(2999, 1, 1))
    assert withdraw().status_code == 201
    assert balance(cast.player) == "990.00"
