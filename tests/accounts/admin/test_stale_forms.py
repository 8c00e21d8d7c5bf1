"""A form that was opened before a colleague's change never undoes it."""

import pytest

from accounts.identity import players
from accounts.models import AuditEvent, House, Limit, User, Wallet
from accounts.protection import limits
from baccarat.models import Table
from baccarat.tables import stopping
from tests.support.admin import form_values, office, submit
from tests.support.races import race

STALE = "has changed since you opened it"
WHY = {"reason": "Policy"}
HOUSE = "/admin/accounts/house/1/"
EDITS = {
    "user": (
        "/admin/accounts/user/{manager}/change/",
        {"email": "m@example.com"},
        {"is_active": "", "role": "auditor"},
    ),
    "switches": (f"{HOUSE}switches/", {"min_round_seconds": "5"}, {"no_turbo": "on"}),
    "thresholds": (f"{HOUSE}thresholds/", {"large_win_threshold": "7"}, {"approval_threshold": "5"}),
    "limits": ("/admin/accounts/wallet/{player}/limits/", {"daily_loss": "900"}, {"daily_loss": "20"}),
}


@pytest.fixture(params=EDITS)
def edit(request, cast):
    url, mine, theirs = EDITS[request.param]
    return url.format(manager=cast.manager.pk, player=cast.player.pk), mine | WHY, theirs | WHY


def everything():
    people = User.objects.order_by("pk").values_list("email", "role", "is_active")
    return (
        list(people),
        list(House.objects.values()),
        list(Limit.objects.values()),
        AuditEvent.objects.count(),
    )


def test_an_old_form_is_refused_until_it_is_opened_again(cast, edit):
    (url, mine, theirs), client = edit, office(cast.admin)
    old = form_values(client.get(url)) | mine
    assert submit(client, url, **theirs).status_code == 302
    before = everything()

    refused = client.post(url, old)

    assert STALE in refused.text
    assert form_values(refused).items() >= mine.items()
    assert STALE in client.post(url, form_values(refused)).text
    assert "This form is out of date" in client.post(url, old | {"opened_as": ""}).text
    assert everything() == before
    assert submit(client, url, **mine).status_code == 302
    assert everything() != before


def test_a_second_press_is_not_stale(cast, edit):
    (url, mine, _), client = edit, office(cast.admin)
    values = form_values(client.get(url)) | mine
    assert [client.post(url, values).status_code for _ in range(2)] == [302, 302]


@pytest.mark.django_db(transaction=True)
def test_of_two_forms_saved_together_one_is_refused(cast, edit):
    url, *changes = edit
    clients = [office(cast.admin) for _ in changes]
    sent = [
        (client, form_values(client.get(url)) | each) for client, each in zip(clients, changes, strict=True)
    ]
    answers = race(
        *(lambda client=client, values=values: client.post(url, values) for client, values in sent)
    )
    assert sorted((answer.status_code, STALE in answer.text) for answer in answers) == [
        (200, True),
        (302, False),
    ]


def test_an_old_form_does_not_lift_a_limit_that_has_been_tightened(cast):
    client, url = office(cast.manager), f"/admin/accounts/wallet/{cast.player.pk}/limits/"
    limits.impose(cast.manager, cast.player.pk, {"daily_loss": 50_00}, "Review")
    old = form_values(client.get(url))
    limits.impose(cast.second_manager, cast.player.pk, {"daily_loss": 20_00}, "Concern")
    assert "(Daily loss" in client.post(url, old | WHY | {"daily_loss": ""}).text
    assert Limit.objects.get().imposed == 20_00


def test_an_old_form_does_not_lift_a_newer_block(cast):
    client, url = office(cast.manager), f"/admin/accounts/wallet/{cast.player.pk}/unblock/"
    players.block(cast.manager, cast.player.pk, "Rude")
    old = form_values(client.get(url)) | WHY
    players.unblock(cast.second_manager, cast.player.pk, "Sorry")
    players.block(cast.second_manager, cast.player.pk, "Fraud")
    assert STALE in client.post(url, old).text
    assert Wallet.objects.get(pk=cast.player.pk).blocked_reason == "Fraud"


@pytest.mark.parametrize("scope", ["all", "table"])
def test_an_old_form_does_not_lift_a_newer_stop(cast, scope):
    which = [cast.signature.pk] if scope == "table" else []
    stop, resume = (getattr(stopping, f"{verb}_{scope}") for verb in ("stop", "resume"))
    client, url = office(cast.manager), f"/admin/floor/{f'tables/{which[0]}/' if which else ''}resume/"
    stop(cast.manager, *which, "Drill")
    old = form_values(client.get(url)) | WHY
    resume(cast.second_manager, *which, "Drill over")
    stop(cast.second_manager, *which, "Fire")
    assert STALE in client.post(url, old).text
    assert House.objects.get().stopped_reason or Table.objects.get().state == "paused"
