"""What a player can do for nothing is limited, and what protects them or pays them is not."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from accounts import cashier
from accounts.audit.writing import THINNED_OUT
from accounts.cashier.checks import MAX_PENDING_WITHDRAWALS
from accounts.core.rates import allowances
from accounts.identity import tokens
from accounts.models import AuditEvent, CashMovement, Limit, Operation, User, Wallet
from accounts.protection import breaks, limits, playtime
from tests.accounts.identity.login.support import sign_in, sign_up
from tests.support.allowances import refused, use_up
from tests.support.api import refusal
from tests.support.cast import balance


def reasons(action):
    return list(AuditEvent.objects.filter(action=action).order_by("pk").values_list("reason", flat=True))


def test_only_so_many_withdrawals_wait_but_the_whole_balance_can_always_be_asked_for(cast, api):
    client = api(cast.player)
    for _ in range(MAX_PENDING_WITHDRAWALS):
        first = cashier.request_withdrawal(cast.player, 1)
    answer = client.post("withdrawals/", {"amount": "0.01"})
    assert (answer.status_code, refusal(answer)) == (409, "too_many")
    cashier.pay(cast.cashier, first.pk, "R1")
    assert client.post("withdrawals/", {"amount": "0.01"}).status_code == 201
    assert client.post("withdrawals/", {"amount": balance(cast.player)}).status_code == 201
    assert balance(cast.player) == "0.00"


def test_cancelling_runs_out_and_comes_back_and_asking_never_does(cast, api, clock):
    client, allowance = api(cast.player), allowances.CANCELLED_WITHDRAWALS
    use_up(cast.player, allowance, but=1)
    first, second = (f"withdrawals/{cashier.request_withdrawal(cast.player, 1).pk}/cancel/" for _ in "12")
    assert refusal(client.post("withdrawals/0/cancel/")) == "not_found"  # A refusal spends nothing.
    assert [client.post(first, key="k").status_code for _ in "12"] == [200, 200]  # Nor does a repeat.

    answer = client.post(second)
    assert (answer.status_code, refusal(answer), answer["Retry-After"]) == (429, "too_often", "1728")
    assert (CashMovement.objects.filter(status="pending").count(), Operation.objects.count()) == (1, 1)
    assert client.post("withdrawals/", {"amount": "5.00"}).status_code == 201
    cashier.cancel_withdrawal(cast.rival, cashier.request_withdrawal(cast.rival, 1).pk)
    clock.advance(timedelta(seconds=1728))
    assert client.post(second).status_code == 200


def test_easing_protection_runs_out_and_tightening_it_does_not(cast):
    player = cast.player
    use_up(player, allowances.LOOSENINGS, but=1)
    limits.choose(player, {"daily_loss": 500})
    playtime.choose_check(player, 30)
    limits.choose(player, {"daily_loss": 600})
    assert refused(limits.choose, player, {"daily_loss": None}) == "too_often"
    assert [refused(playtime.choose_check, player, minutes) for minutes in (31, None)] == ["too_often"] * 2

    limits.cancel(player, "daily_loss")
    limits.choose(player, {"daily_loss": 499, "daily_wager": 900})
    assert playtime.choose_check(player, 29).check_minutes == 29
    assert sorted(Limit.objects.values_list("own", "loosening_to")) == [(499, None), (900, None)]


def test_a_flood_of_tightenings_all_apply_and_the_log_says_that_it_left_some_out(cast):
    use_up(cast.player, allowances.LOGGED_TIGHTENINGS, but=2)
    for cents in range(100, 90, -1):
        limits.choose(cast.player, {"daily_loss": cents})
        playtime.choose_check(cast.player, cents)
    assert (Limit.objects.get().own, Wallet.objects.get(pk=cast.player.pk).check_minutes) == (91, 91)
    assert (reasons("limit_tightened"), reasons("reality_check_changed")) == (["", THINNED_OUT], [""])


def test_a_break_can_always_be_started_or_lengthened_but_not_repeated_for_ever(cast, clock):
    use_up(cast.player, allowances.REPEATED_BREAKS, but=1)
    breaks.take(cast.player, 1)
    breaks.take(cast.player, 1)
    assert refused(breaks.take, cast.player, 1) == "too_often"
    breaks.take(cast.player, 2)
    assert breaks.take(cast.player, 183).break_kind == "exclusion"
    breaks.start_for(cast.manager, cast.player.pk, 183, "By telephone")


def test_making_tokens_runs_out_and_revoking_them_does_not(cast):
    use_up(cast.player, allowances.NEW_TOKENS, but=1)
    assert tokens.make_once(cast.player, "Bot", "k") == tokens.make_once(cast.player, "Bot", "k")
    tokens.revoke(cast.player, tokens.of(cast.player).get().pk)
    assert refused(tokens.make_once, cast.player, "Bot", "other") == "too_often"
    assert not tokens.of(cast.player)


def test_sign_ups_from_one_network_run_out(db):
    use_up("2001:db8::1", allowances.SIGN_UPS, but=1)
    assert sign_up(Client(REMOTE_ADDR="2001:db8::2")).status_code == 302
    page = sign_up(Client(REMOTE_ADDR="2001:db8::3"), "Yann", "yann@example.com")
    assert (page.status_code, page["Retry-After"], User.objects.count()) == (429, "432", 1)
    assert "Try again in 8 min." in page.text
    assert sign_up(Client(REMOTE_ADDR="2001:db8:1::3"), "Yann", "yann@example.com").status_code == 302


@pytest.mark.parametrize("name", ["manager", "nobody"])
def test_failed_logins_cannot_fill_the_audit_log(cast, client, name):
    use_up(cast.manager if name == "manager" else 0, allowances.LOGGED_FAILED_LOGINS, but=1)
    for _ in range(4):
        sign_in(client, name, "wrong", page="/admin/login/")
    assert reasons("login_failed") == ["", THINNED_OUT]


def test_a_strangers_form_leaves_a_session_for_an_hour_and_signing_in_makes_it_an_ordinary_one(cast, client):
    login_page = client.post("/wallet/withdrawals/").url
    assert Session.objects.get().expire_date <= timezone.now() + timedelta(hours=1)
    sign_in(client, cast.player.username, page=login_page)
    assert Session.objects.get().expire_date > timezone.now() + timedelta(days=1)
