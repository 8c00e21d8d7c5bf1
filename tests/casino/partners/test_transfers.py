import pytest
from django.core.management import CommandError, call_command

from accounts import cashier
from accounts.calendar import days
from accounts.controls import approvals
from accounts.core.refusals import Refusal
from accounts.identity import closing, players, users
from accounts.models import ApiToken, Approval, AuditEvent, House
from baccarat.play import voiding
from casino import books
from casino.partners import setup
from casino.partners.models import Transfer
from casino.risk import job
from tests.support.admin import office
from tests.support.api import refusal
from tests.support.cast import balance, play, play_to
from tests.support.detecting import figures, kinds_of
from tests.support.partners import PartnerApi, make_partner, make_player, transfer


@pytest.fixture
def acme(cast):
    make_player(cast.partner)
    return PartnerApi(cast.partner)


def send(api, id, direction="in", amount="100.00", player="ext-1", **more):
    body = {"id": id, "player": player, "direction": direction, "amount": amount}
    return api.post("partner/transfers/", body | more)


def test_a_transfer_happens_once_by_its_id(cast, acme):
    assert refusal(acme.get("partner/transfers/t-1/")) == "not_found"
    first = send(acme, "t-1")
    assert (first.status_code, first.json()["status"], first.json()["balance"]) == (201, "done", "100.00")
    assert send(acme, "t-2", "out", "30").json()["balance"] == "70.00"

    again = send(acme, "t-1", amount="100")
    assert (again.status_code, again.json()) == (201, first.json())
    assert "Idempotent-Replayed" in again.headers
    assert "Idempotent-Replayed" not in first.headers
    assert acme.get("partner/transfers/t-1/").json() == first.json()
    make_player(cast.partner, "ext-2")
    for other in ({"amount": "99"}, {"direction": "out"}, {"player": "ext-2"}):
        assert refusal(send(acme, "t-1", **other)) == "key_reused"

    assert refusal(send(acme, "t-3", "out", "70.01")) == "insufficient_funds"
    assert refusal(acme.get("partner/transfers/t-3/")) == "not_found"
    assert send(acme, "t-3", "out", "70.00").json()["balance"] == "0.00"

    rival = make_partner()
    make_player(rival)
    assert send(PartnerApi(rival), "t-1", amount="5").json()["balance"] == "5.00"
    listed = acme.get("partner/transfers/", player="ext-1", gaming_day=days.today()).json()["results"]
    assert [each["id"] for each in listed] == ["t-3", "t-2", "t-1"]
    assert acme.get("partner/transfers/", player="ext-2").json()["results"] == []
    assert (
        AuditEvent.objects.filter(after__partner="Main Street", subject_type__endswith="movement").count()
        == 3
    )
    assert books.reconcile() == []


def test_bad_input_is_named_and_moves_nothing(acme):
    for changes, code, field in [
        ({"amount": "0"}, "invalid_amount", "amount"),
        ({"amount": "-5", "direction": "out"}, "invalid_amount", "amount"),
        ({"amount": "0.001"}, "invalid_amount", "amount"),
        ({"amount": 5}, "invalid_amount", "amount"),
        ({"direction": "up"}, "invalid", "direction"),
        ({"currency": "XTS"}, "invalid", "currency"),
        ({"player": "EXT-1"}, "not_found", "player"),
        *(({"id": bad}, "invalid", "id") for bad in ("", "a/b", " t", "..", "t\n", "t" * 129)),
    ]:
        answer = send(acme, **{"id": "t"} | changes)
        assert (refusal(answer), answer.json().get("field")) == (code, field), changes
    assert not Transfer.objects.exists()


def test_the_cap_is_on_the_days_net_and_never_stops_money_leaving(cast, acme, clock):
    setup.change(cast.admin, cast.partner.pk, {"daily_cap": 150_00})
    send(acme, "t-1")
    refused = send(acme, "t-2", amount="50.01")
    assert (refusal(refused), refused.json()["limit"]) == ("limit_reached", "partner_cap")
    assert "$50.00 is left" in refused.json()["detail"]
    send(acme, "t-3", "out", "20")
    assert send(acme, "t-2", amount="70").json()["balance"] == "150.00"
    assert send(acme, "t-1").status_code == 201
    assert acme.get("partner/").json()["net_today"] == "150.00"

    tester = make_player(cast.partner, "tester")
    players.flag_test(cast.manager, tester.pk, "Their trial")
    assert send(acme, "t-4", player="tester").json()["test_player"] is True

    setup.change(cast.admin, cast.partner.pk, {"daily_cap": 10_00})
    assert send(acme, "t-5", "out", "1").status_code == 201
    clock.set(days.end_of(days.today()))
    assert send(acme, "t-6", amount="10").status_code == 201


def test_protection_stops_money_coming_in_but_never_going_out(cast, acme):
    user = cast.partner_player.user
    House.objects.update(verify_withdrawals=True, approval_threshold=1, stopped_reason="Drill")
    acme.send("put", "partner/players/ext-1/limits/", {"daily_deposit": "120.00"})
    assert send(acme, "t-1").status_code == 201
    assert send(acme, "t-2", amount="21").json()["limit"] == "daily_deposit"

    players.block(cast.manager, user.pk, "Under review")
    assert refusal(send(acme, "t-2", amount="1")) == "player_blocked"
    assert send(acme, "t-2", "out", "40").status_code == 201
    players.unblock(cast.manager, user.pk, "Cleared")

    acme.post("partner/players/ext-1/exclusions/", {"days": 365})
    assert refusal(send(acme, "t-3", amount="1")) == "player_blocked"
    assert send(acme, "t-1").json()["balance"] == "100.00"
    assert send(acme, "t-3", "out", "60").json()["balance"] == "0.00"
    assert not Approval.objects.exists()


def test_a_suspended_partner_brings_nothing_in_but_can_pay_its_players_back(cast, acme):
    send(acme, "t-1")
    setup.change(cast.admin, cast.partner.pk, {"is_active": False})

    born = {"date_of_birth": "1980-01-31"}
    for answer in (
        send(acme, "t-2"),
        acme.send("put", "partner/players/ext-2/", born),
        acme.post("partner/launches/", {"player": "ext-1"}),
    ):
        assert (answer.status_code, refusal(answer)) == (403, "partner_suspended")
    assert send(acme, "t-1").headers["Idempotent-Replayed"] == "true"
    assert acme.send("put", "partner/players/ext-1/", born).json()["balance"] == "100.00"
    assert acme.post("partner/players/ext-1/exclusions/", {"days": 365}).status_code == 201
    assert send(acme, "t-2", "out").json()["balance"] == "0.00"
    assert len(acme.get("partner/events/").json()["results"]) == 3


def test_a_debt_is_repaid_by_a_transfer_and_a_closed_account_takes_none(cast, acme):
    user = cast.partner_player.user
    send(acme, "t-1", amount="10")
    won = play_to("player", user, cast.signature, player="10").round
    send(acme, "t-2", "out", "20")
    approvals.approve(cast.finance, voiding.void(cast.manager, won.pk, "Disputed")[1].pk)
    assert acme.get("partner/players/ext-1/").json()["balance"] == "-10.00"
    assert refusal(send(acme, "t-3", "out", "1")) == "insufficient_funds"
    assert send(acme, "t-3", amount="4").json()["balance"] == "-6.00"
    send(acme, "t-4", amount="6")

    closing.close(cast.manager, user.pk, "Asked")
    assert refusal(send(acme, "t-5")) == "player_blocked"
    assert books.reconcile() == []


def test_the_desk_and_the_houses_logins_are_shut_to_these_players(cast, client):
    user = cast.partner_player.user
    cash = transfer(cast.partner_player, "in", "50").cash
    user.email = "someone@example.com"
    for attempt in (
        lambda: cashier.request_withdrawal(user, 100),
        lambda: cashier.pay_out(cast.cashier, user.pk, 100, "Asked", "W1"),
        lambda: cashier.deposit(cast.cashier, user.pk, 100, "Asked", "D1"),
        lambda: users.set_password(cast.admin, user, "A long enough phrase"),
        lambda: users.change(cast.admin, user),
    ):
        with pytest.raises(Refusal, match=r"through (a partner|the site)"):
            attempt()
    for command in ("changepassword", "token"):
        with pytest.raises(CommandError, match="through a partner"):
            call_command(command, user.username)
    stray = {"Authorization": f"Token {ApiToken.objects.create(user)[1]}"}
    assert client.get("/api/v1/wallet/", headers=stray).status_code == 401
    assert balance(user) == "50.00"
    assert not user.has_usable_password()

    desk = office(cast.cashier)
    page = desk.get(f"/admin/accounts/wallet/{user.pk}/change/")
    assert [label for label, _ in page.context["buttons"]] == ["Adjust"]
    assert "ext-1" in page.text
    assert "Transfer in" in page.text
    assert desk.get(f"/admin/accounts/cashmovement/{cash.pk}/receipt/").status_code == 404


def test_money_passed_through_with_little_play_raises_an_alert_but_a_swept_balance_does_not(cast):
    idle, split, sweeper, regular = (make_player(cast.partner, name) for name in "abcd")
    job.run()
    for _ in range(3):
        transfer(sweeper, "in", "2000")
        transfer(sweeper, "out", "1990")
    for direction, amount in [("in", "4000"), ("out", "1"), ("in", "4000"), ("out", "7999")]:
        transfer(split, direction, amount)
    transfer(regular, "in", "9000")
    play(regular.user, cast.signature, banker="2000")
    transfer(regular, "out", "7000")
    job.run()
    transfer(idle, "in", "20000")
    transfer(idle, "out", "19000")
    job.run()

    assert [kinds_of(each.user) for each in (idle, split, sweeper, regular)] == [["minimal_play"]] * 2 + [
        []
    ] * 2
    assert figures("minimal_play").items() >= {"Drawn out": 19_000_00, "Paid in by": "partner"}.items()
