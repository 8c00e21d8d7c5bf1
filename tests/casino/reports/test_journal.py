"""The journal and the trial balance, on figures small enough to check by eye."""

import re
from datetime import date, timedelta
from decimal import Decimal
from unittest import mock

from accounts import cashier
from accounts.calendar import days
from accounts.controls import approvals
from accounts.identity import players
from accounts.models import Approval
from casino.books import closing
from casino.journal import codes
from casino.journal.chart import FIRST_CODES
from casino.revenue import tax
from tests.casino.books.history import bring_in, correct, deal, void
from tests.casino.reports.support import DAY, NEXT_DAY, cells, records
from tests.support import floor
from tests.support.admin import office
from tests.support.cast import play_to

PLAYER_WINS, BANKER_WINS = "4s Kd 5h Kc", "Kh 4d Qh 5d"


def lines(desk, day, **more):
    rows = desk.rows(day, kind="journal", **more)
    return [
        cells(row, "entry account code debit credit").removeprefix(f"J{day.replace('-', '')}-")
        for row in rows
    ]


def test_two_days_with_every_sort_of_entry(cast, clock, desk):
    tax.set_rate(cast.finance, date.fromisoformat(DAY), Decimal(10), "The licence")
    ann, tester = cast.new_player("ann", "0"), cast.new_player("tester", "0")
    players.flag_test(cast.manager, tester.pk, "QA")
    for player, amount, tender in [(ann, 300_00, ""), (ann, 200_00, "bank"), (tester, 500_00, "")]:
        cashier.deposit(cast.cashier, player.pk, amount, "Buy-in", f"R{amount}", tender)
    for player in (ann, tester):
        floor.bet(player, cast.studio, banker="100.00")
    misread = deal(cast, PLAYER_WINS)
    floor.bet(ann, cast.studio, player="20.00")
    disputed = deal(cast, BANKER_WINS)
    carried = floor.bet(ann, cast.studio, player="7.00").round
    paid, declined = (cashier.request_withdrawal(ann, amount) for amount in (50_00, 30_00))
    first_day = [
        *["02 cage 1000 300.00 0.00", "02 cage 1000 200.00 0.00", "02 player_liability 2000 0.00 500.00"],
        *["03 player_liability 2000 127.00 0.00", "03 open_stakes 2010 0.00 127.00"],
        *["05 open_stakes 2010 120.00 0.00", "05 gaming_revenue 4000 0.00 120.00"],
        *["10 player_liability 2000 80.00 0.00", "10 pending_withdrawals 2020 0.00 80.00"],
        *["13 tax_expense 5100 12.00 0.00", "13 tax_payable 2100 0.00 12.00"],
    ]
    assert lines(desk, DAY) == first_day

    clock.advance(timedelta(days=1))
    mapped = FIRST_CODES | {
        "cage:card": "0120",
        "gaming_revenue": "8.400",
        "adjustments:opening_balances": "9000",
    }
    codes.change(cast.finance, mapped, date.fromisoformat(NEXT_DAY), "Our own chart")
    closing.close_due()
    correct(cast, misread, BANKER_WINS)
    void(cast, disputed)
    void(cast, carried)
    cashier.pay(cast.cashier, paid.pk, "Refund", "card")
    cashier.decline(cast.cashier, declined.pk, "Asked twice")
    for amount in (5_00, -2_00):
        cash = cashier.adjust(cast.cashier, ann.pk, amount, "Goodwill", "7")
        approvals.approve(cast.finance, Approval.objects.get(kind="cash", subject_id=cash.pk).pk)
    bring_in(cast, {"bob": "12.50"})

    assert lines(desk, DAY) == first_day
    assert lines(desk, NEXT_DAY) == [
        *["01 adjustments 9000 12.50 0.00", "01 player_liability 2000 0.00 12.50"],
        *["04 open_stakes 2010 7.00 0.00", "04 player_liability 2000 0.00 7.00"],
        *["06 gaming_revenue 8.400 195.00 0.00", "06 player_liability 2000 0.00 195.00"],
        *["07 gaming_revenue 8.400 20.00 0.00", "07 player_liability 2000 0.00 20.00"],
        *["08 adjustments 5000 5.00 0.00", "08 player_liability 2000 0.00 5.00"],
        *["09 player_liability 2000 2.00 0.00", "09 adjustments 5000 0.00 2.00"],
        *["11 pending_withdrawals 2020 30.00 0.00", "11 player_liability 2000 0.00 30.00"],
        *["12 pending_withdrawals 2020 50.00 0.00", "12 cage 0120 0.00 50.00"],
        *["13 tax_payable 2100 21.50 0.00", "13 tax_expense 5100 0.00 21.50"],
    ]
    assert [line.partition(" ")[2] for line in lines(desk, NEXT_DAY, player="bob")] == [
        "adjustments 9000 12.50 0.00",
        "player_liability 2000 0.00 12.50",
    ]
    assert lines(desk, NEXT_DAY, player="tester") == []
    *rows, total = records(desk.workbook(NEXT_DAY, kind="journal")["Journal"])
    assert "0120" in [row["code"] for row in rows]
    assert total["debit"] == total["credit"] == 343

    trial = desk.rows(NEXT_DAY, kind="trial_balance")
    assert [cells(row, "account subaccount opening debit credit closing") for row in trial] == [
        "cage  300.00 0.00 0.00 300.00",
        "cage bank 200.00 0.00 0.00 200.00",
        "cage card 0.00 0.00 50.00 -50.00",
        "player_liability  -293.00 2.00 269.50 -560.50",
        "open_stakes  -7.00 7.00 0.00 0.00",
        "pending_withdrawals  -80.00 80.00 0.00 0.00",
        "tax_payable  -12.00 21.50 0.00 9.50",
        "gaming_revenue  -120.00 215.00 0.00 95.00",
        "adjustments  0.00 5.00 2.00 3.00",
        "adjustments opening_balances 0.00 12.50 0.00 12.50",
        "tax_expense  12.00 0.00 21.50 -9.50",
    ]


def test_days_that_closed_with_no_rate_or_codes_are_named_where_finance_meets_them(cast, clock, desk):
    def told(path):
        return re.findall(r"No \w+ (rate|codes) \w+ set for (.*?),", office(cast.finance).get(path).text)

    play_to("player", cast.player, cast.signature, banker="10.00")
    assert told("/admin/revenue/") == told("/admin/journal/codes/") == []
    with mock.patch("casino.reports.actions.DAILY_KINDS", []):
        clock.advance(timedelta(days=1))
        closing.close_due()
        tax.set_rate(cast.finance, days.today(), Decimal(10), "The licence")
        clock.advance(timedelta(days=1))
        codes.change(cast.finance, FIRST_CODES | {"cage": "1100"}, days.today(), "Our chart")
        closing.close_due()

    untaxed, unmapped = ("rate", f"gaming day {DAY}"), ("codes", f"gaming days {DAY} to {NEXT_DAY}")
    assert told("/admin/revenue/") == told("/admin/revenue/tax/") == [untaxed]
    assert told("/admin/journal/codes/") == [unmapped]
    for kind, first, due in [
        ("journal", DAY, [untaxed, unmapped]),
        ("journal", "2026-07-12", []),
        ("revenue", DAY, [untaxed]),
        ("trial_balance", "2026-07-12", [untaxed]),
    ]:
        assert told(f"/admin/reports/report/{desk.ask(first, '2026-07-12', kind=kind)}/change/") == due
    about = dict(desk.workbook(NEXT_DAY, kind="journal")["About"].values)
    assert about["Account codes"].startswith(f"No account codes were set for gaming day {NEXT_DAY},")
    assert "Gaming tax" not in about
