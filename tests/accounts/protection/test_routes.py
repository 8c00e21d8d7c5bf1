"""Limits and the account page, through pages, API and admin."""

from datetime import timedelta

from accounts import cashier
from accounts.models import Limit, Wallet
from accounts.protection import limits
from tests.support.admin import form_values, office, submit
from tests.support.api import refusal
from tests.support.cast import play_to
from tests.support.protection import standing

DAY = timedelta(days=1)


def test_the_api_sets_loosens_and_confirms(cast, api, clock):
    client = api(cast.player)
    assert client.get("limits/").json() == {"in_force": {}, "pending": {}, "usage": {}}
    client.send("put", "limits/", {"daily_wager": "50.00", "daily_minutes": 60, "weekly_loss": "70"})
    answer = client.send("put", "limits/", {"daily_wager": "80.00", "daily_minutes": None}).json()
    assert answer["in_force"] == {"daily_wager": "50.00", "weekly_loss": "70.00", "daily_minutes": 60}
    pending = {name: asked["to"] for name, asked in answer["pending"].items()}
    assert pending == {"daily_wager": "80.00", "daily_minutes": None}

    over = client.post(f"tables/{cast.signature.slug}/play/", {"bets": {"banker": "51.00"}})
    assert (refusal(over), over.json()["limit"]) == ("limit_reached", "daily_wager")
    assert over.json()["resets_at"] == answer["usage"]["daily_wager"]["resets_at"]
    assert refusal(client.post("limits/daily_wager/confirm/")) == "cooling_off"
    clock.advance(DAY)
    client.post("limits/daily_minutes/cancel/")
    answer = client.post("limits/daily_wager/confirm/").json()
    assert (answer["usage"]["daily_wager"]["left"], answer["pending"]) == ("80.00", {})


def test_one_bad_value_refuses_the_whole_request(cast, api):
    client = api(cast.player)
    for name, value in [
        ("daily_wagers", "5.00"),
        ("daily_wager", 5),
        ("daily_wager", "-1"),
        ("daily_wager", "0.001"),
        ("daily_wager", ""),
        ("daily_minutes", 1441),
        ("daily_minutes", 1.5),
        ("daily_minutes", ""),
    ]:
        answer = client.send("put", "limits/", {"weekly_loss": "5.00", name: value})
        assert refusal(answer).startswith("invalid")
        assert answer.json()["field"] == name
    assert refusal(client.post("limits/nothing/confirm/")) == "invalid"
    assert not Limit.objects.exists()


def test_the_page_sets_raises_and_removes_a_limit(cast, clock):
    browser = office(cast.player)

    def send(step, value=""):
        return browser.post("/account/limits/daily_loss/", {"step": step, "value": value}, follow=True).text

    assert "cannot be below zero" in send("set", "-5")
    assert "This field is required" in send("set")
    assert "Your daily loss limit is $50.00." in send("set", " $50 ")
    assert "Confirm change" not in send("set", "80")
    assert "You can confirm this change" in send("confirm")
    assert "You asked to" not in send("cancel")
    assert "stays at $50.00" in send("remove")
    clock.advance(DAY)
    assert "Confirm change" in browser.get("/account/limits/").text
    assert "You have no daily loss limit." in send("confirm")


def test_the_page_sets_the_reality_check(cast):
    browser = office(cast.player)
    for sent, stored in (("15", 15), ("soon", 15), ("0", None)):
        browser.post("/account/reality-check/", {"minutes": sent})
        assert Wallet.objects.get(pk=cast.player.pk).check_minutes == stored


def test_an_old_form_does_not_lift_a_colleagues_limit(cast):
    browser, page = office(cast.manager), f"/admin/accounts/wallet/{cast.player.pk}/"
    old = form_values(browser.get(f"{page}limits/"))
    limits.impose(cast.second_manager, cast.player.pk, {"daily_loss": 20_00}, "Review")
    browser.post(f"{page}limits/", old | {"weekly_wager": "300", "reason": "Review"})
    assert dict(Limit.objects.values_list("name", "imposed")) == {"daily_loss": 20_00, "weekly_wager": 300_00}
    assert "Weekly wager limit" in office(cast.cashier).get(f"{page}change/").text
    assert "No limit was changed" in submit(browser, f"{page}limits/", reason="Review").text
    submit(browser, f"{page}limits/", daily_loss="", reason="Cleared")
    assert standing(cast.player, "daily_loss").left is None


def test_the_account_page_gives_the_net_and_net_deposits(cast, clock):
    play_to("player", cast.player, cast.signature, player="25")
    clock.advance(10 * DAY)
    play_to("player", cast.player, cast.signature, banker="40")
    cashier.pay(cast.cashier, cashier.request_withdrawal(cast.player, 100_00).pk, "Bank 1")
    cashier.request_withdrawal(cast.player, 7_00)
    browser = office(cast.player)
    week = browser.get("/account/", {"days": 7}).context
    assert (week["recent"], week["ever"]) == ((40_00, -40_00, -100_00), (65_00, -15_00, 900_00))
    assert "Highest +$25.00, lowest −$15.00, now −$15.00." in browser.get("/account/", {"days": "x"}).text
