"""What the cash desk's pages show to a cashier, and to those who supervise."""

from accounts import cashier
from accounts.calendar import days
from accounts.cashier import drawers, thresholds
from accounts.controls import approvals
from accounts.models import CashMovement, DrawerCount, User
from tests.support.admin import form_values, listed, office, submit
from tests.support.corrections import BANKER_WINS, PLAYER_WINS, correct, settled
from tests.support.floor import bet

DRAWERS, MOVEMENTS = "/admin/accounts/drawer/", "/admin/accounts/cashmovement/"


def test_a_count_is_blind_and_cannot_be_overtaken(cast, clock):
    desk, floor = office(cast.cashier), office(cast.manager)
    drawer, other = drawers.open_drawer(cast.cashier, 100_00), drawers.open_drawer(cast.admin, 0)
    page, close = f"{DRAWERS}{drawer.pk}/change/", f"{DRAWERS}{drawer.pk}/close/"
    begun = form_values(desk.get(close)) | {"counted": "100"}
    cashier.deposit(cast.cashier, cast.player.pk, 23_45, "Desk", "R1", "cash")
    assert "123.45" in floor.get(page).text
    assert "23.45" not in desk.get(page).text
    assert listed(desk, "/admin/accounts/drawerentry/") == []
    assert (listed(desk, DRAWERS), listed(floor, DRAWERS)) == ([drawer.pk], [other.pk, drawer.pk])

    overtaken = desk.post(close, begun)
    assert "Count it again" in overtaken.text
    assert form_values(overtaken)["counted"] == ""
    recount = form_values(overtaken) | {"counted": "120"}
    for _ in range(2):
        (said,) = desk.post(close, recount, follow=True).context["messages"]
        assert "$120.00 counted, $123.45 expected. $3.45 short" in said.message
        assert said.level_tag == "warning"
    assert DrawerCount.objects.get().difference == -3_45

    clock.set(days.end_of(days.today()))
    dashboard = floor.get("/admin/").text
    assert "of cashier was $3.45 short" in dashboard
    assert f"{other} of admin, since" in dashboard
    assert "Your drawer has been open since" in office(cast.admin).get(f"{MOVEMENTS}queue/").text
    assert listed(floor, DRAWERS, state="left_open") == [other.pk]
    submit(floor, f"{DRAWERS}{drawer.pk}/sign_off/", reason="Wrong change given")
    assert listed(floor, DRAWERS, state="to_sign_off") == []


def test_a_reused_reference_is_queried_first_but_an_old_page_is_only_warned(cast):
    desk, url = office(cast.cashier), f"/admin/accounts/wallet/{cast.player.pk}/deposit/"
    earlier = cashier.deposit(cast.cashier, cast.rival.pk, 5_00, "Desk", "Wire 7", "bank")
    queried = submit(desk, url, amount="9500", reason="Desk", reference="wire  7")
    assert f"already used, for {earlier} of player2" in queried.text
    assert CashMovement.objects.last() == earlier
    assert (
        "waits for a manager"
        in desk.post(url, form_values(queried) | {"allow_reuse": "on"}, follow=True).text
    )
    review = (
        f"/admin/accounts/approval/{approvals.pending('cash', CashMovement.objects.last().pk).pk}/change/"
    )
    assert f"also used for {earlier} of player2" in office(cast.finance).get(review).text
    assert desk.get(url).context["figures"] == [
        ("Total in today", 10_500_00),
        ("Of that, awaiting approval", 9500_00),
        ("Left before a second person", 0),
    ]
    assert "the cash of 1 movement was in no drawer" in desk.get(DRAWERS).text

    old_page = {"key": "k", "amount": "1", "reason": "Desk", "reference": "Wire 7"}
    assert "was also used for" in desk.post(url, old_page, follow=True).text
    assert (CashMovement.objects.last().amount, CashMovement.objects.last().tender) == (1_00, "")


def test_nothing_passes_an_open_drawer_without_a_tender(cast):
    desk, wallet = office(cast.cashier), f"/admin/accounts/wallet/{cast.player.pk}/"
    asked, drawer = cashier.request_withdrawal(cast.player, 4_00), drawers.open_drawer(cast.cashier, 100_00)
    for url in (f"{wallet}deposit/", f"{wallet}pay_out/", f"{MOVEMENTS}{asked.pk}/pay/"):
        refused = desk.post(url, {"key": url, "amount": "1", "reason": "Desk", "reference": url})
        assert "Choose the tender" in refused.text
        assert not CashMovement.objects.filter(reference=url).exists()
        desk.post(url, form_values(refused))
    assert list(drawer.entries.order_by("pk").values_list("amount", flat=True)) == [1_00, -1_00, -4_00]
    assert ">-$4.00<" in desk.get(f"{wallet}change/").text

    thresholds.change(cast.finance, 0, 1, "Check everything")
    for tender in ("cash", "bank", ""):
        paid = cashier.pay_out(cast.admin, cast.player.pk, 9_00, "Desk", f"W {tender}", tender)
        approvals.approve(cast.manager, approvals.pending("cash", paid.pk).pk)
        is_warned = "take nothing from your drawer" in desk.get(f"{MOVEMENTS}{paid.pk}/hand_over/").text
        assert is_warned == (tender != "cash")


def test_a_receipt_says_how_its_movement_stands(cast):
    player, desk = cast.player, office(cast.cashier)
    User.objects.filter(pk=player.pk).update(language="zh-hant")
    thresholds.change(cast.finance, 0, 1, "Check everything")
    taken = cashier.deposit(cast.cashier, player.pk, 7_00, "A private reason", "R1", "cash")
    paid = cashier.pay_out(cast.cashier, player.pk, 9_00, "Desk", "W1", "cash")

    def receipt(cash):
        return desk.get(f"{MOVEMENTS}{cash.pk}/receipt/", {"lang": "en"}).text

    assert "已收款，批准後存入錢包" in desk.get(f"{MOVEMENTS}{taken.pk}/receipt/", {"lang": "xx"}).text
    assert "private reason" not in receipt(taken)
    assert "Requested, and not yet paid" in receipt(paid)
    approvals.approve(cast.manager, approvals.pending("cash", paid.pk).pk)
    assert "not yet handed over" in receipt(paid)
    assert "Player's signature" not in receipt(paid)
    cashier.hand_over(cast.admin, paid.pk)
    assert "<dd>admin</dd>" in receipt(paid)
    assert "Player's signature" in receipt(paid)

    cashier.decline(cast.cashier, taken.pk, "Forged note")
    assert f"{taken.pk}/hand_over/" in desk.get(f"{MOVEMENTS}queue/").text
    assert (
        "$7.00 handed back to player1" in desk.get(submit(desk, f"{MOVEMENTS}{taken.pk}/hand_over/").url).text
    )
    assert "The cash was handed back" in receipt(taken)


def test_handing_over_warns_of_a_debt_that_came_after_the_approval(cast):
    bet(cast.player, cast.studio, player="100")
    round = settled(cast, PLAYER_WINS)
    thresholds.change(cast.finance, 0, 1, "Check everything")
    paid = cashier.pay_out(cast.cashier, cast.player.pk, 1100_00, "Desk", "W1", "cash")
    approvals.approve(cast.manager, approvals.pending("cash", paid.pk).pk)
    desk, url = office(cast.cashier), f"{MOVEMENTS}{paid.pk}/hand_over/"
    assert "This player owes" not in desk.get(url).text
    correct(cast, round, BANKER_WINS)
    assert "This player owes $200.00" in desk.get(url).text


def test_cash_handed_over_with_no_drawer_is_shown_on_that_day(cast, clock):
    player = cast.player
    thresholds.change(cast.finance, 0, 1, "Check everything")
    paid = cashier.pay_out(cast.cashier, player.pk, 9_00, "Desk", "W1", "cash")
    approvals.approve(cast.manager, approvals.pending("cash", paid.pk).pk)
    clock.set(days.end_of(days.today()))
    floor = office(cast.manager)
    assert floor.get(DRAWERS).context["unchecked"] == 0
    cashier.hand_over(cast.cashier, paid.pk)
    assert floor.get(DRAWERS).context["unchecked"] == 1
