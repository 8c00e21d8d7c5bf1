"""Three days of everything that moves money, read back through all five reports."""

from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

from django.db.models import Sum

from accounts import cashier
from accounts.calendar import days
from accounts.controls import approvals
from accounts.core import money
from accounts.models import Approval, Entry, House, Wallet
from baccarat import tables
from baccarat.betting import sessions
from baccarat.engine.spots import SPOTS
from baccarat.models import Round, Table
from baccarat.play import shared, voiding
from casino.books import figures
from tests.casino.reports.support import DAY, NEXT_DAY, PLAYER_WINS, TABULAR, TIE, cells, deal, records
from tests.support.cast import play_to
from tests.support.floor import bet, finish, in_play

THIRD_DAY = "2026-07-12"


def approve_latest(cast):
    approvals.approve(cast.finance, Approval.objects.latest("pk").pk)


def void(cast, round, reason):
    if voiding.void(cast.manager, round.pk, reason)[1]:
        approve_latest(cast)


def end_day(clock):
    day = days.today()
    clock.advance(timedelta(days=1))
    House.objects.update(closed_through=day)


def read(desk, *period):
    return {kind: desk.rows(*period, kind=kind) for kind in TABULAR}


def total(rows, name, is_test=False):
    flag = "yes" if is_test else "no"
    return int(100 * sum(Decimal(row[name]) for row in rows if row["test_player"] == flag))


def assert_ties(reports, day, is_test):
    def of(kind, name):
        return total(reports[kind], name, is_test)

    books = figures(date.fromisoformat(day))
    line = books.test if is_test else books.real
    game = Entry.objects.filter(gaming_day=day, is_test=is_test, book="game").aggregate(net=Sum("amount"))
    from_ledger = -(game["net"] or 0) - (line.closing.open_stakes - line.opening.open_stakes)
    wins = [of(kind, "house_win") for kind in ("sessions", "tables", "wallets")]
    assert [*wins, from_ledger] == [line.house_win] * 4
    assert (of("wallets", "opening"), of("wallets", "closing")) == (
        line.opening.wallets,
        line.closing.wallets,
    )
    owed = [of("liability", name) for name in ("balance", "open_stakes", "held_withdrawals", "liability")]
    assert owed == [*vars(line.closing).values(), line.closing.total]
    held = line.closing.held_withdrawals - line.opening.held_withdrawals
    assert (of("wallets", "deposits"), of("wallets", "withdrawals")) == (
        line.deposits,
        line.paid_withdrawals + held,
    )
    assert of("wallets", "adjustments") == of("exceptions", "adjustments") == line.adjustments
    corrections = [row for row in reports["sessions"] if row["row_type"] == "correction"]
    assert of("exceptions", "house_win_correction") == total(corrections, "house_win", is_test)
    for spot in SPOTS:
        on_spot = [row for row in reports["tables"] if row["spot"] == spot]
        assert of("sessions", f"staked_{spot}") == total(on_spot, "turnover", is_test)
    for row in reports["wallets"]:
        added = sum(
            Decimal(row[name]) for name in ("opening", "deposits", "returns", "reversals", "adjustments")
        )
        assert added - Decimal(row["withdrawals"]) - Decimal(row["stakes"]) == Decimal(row["closing"])


def test_all_reports_tie_to_the_books_and_a_closed_day_never_changes(cast, desk, clock):
    player, rival, tester = cast.player, cast.rival, cast.new_player("tester", "0")
    cast.new_player("idle", "7.00")
    Wallet.objects.filter(pk=tester.pk).update(is_test=True)
    cashier.deposit(cast.cashier, tester.pk, 500_00, "Test funds", "T1")
    House.objects.update(large_win_threshold=90_00)

    play_to("banker", player, cast.signature, banker="100.00", tie="10.00")
    disputed = Round.objects.latest("pk")
    play_to("player", tester, cast.signature, banker="70.00")
    play_to("player", rival, cast.signature, banker="33.00")
    void(cast, Round.objects.latest("pk"), "Same day")
    bet(player, cast.main_floor, player="20.00", player_pair="2.00")
    bet(tester, cast.main_floor, banker="5.00")
    shared.take_back(player, in_play(cast.main_floor).pk, ["player_pair"])
    finish(cast.main_floor)
    bet(rival, cast.studio, banker="12.00", tie="3.00")
    deal(cast, TIE)
    for who, stake in [(player, "40.00"), (tester, "6.00")]:  # Open over the cut-off.
        bet(who, cast.studio, banker=stake)
    bet(rival, cast.main_floor, tie="4.00", banker="9.00")
    cashier.pay(cast.cashier, cashier.request_withdrawal(player, 11_00).pk, "W1")
    to_pay, to_decline = (cashier.request_withdrawal(rival, amount) for amount in (50_00, 60_00))
    cashier.adjust(cast.cashier, player.pk, 8_00, "Goodwill", "A1")
    approve_latest(cast)
    cashier.adjust(cast.cashier, rival.pk, -2_50, "Paid twice", "A2")
    end_day(clock)
    first = read(desk, DAY)

    approve_latest(cast)
    cashier.pay(cast.cashier, to_pay.pk, "W2")
    cashier.decline(cast.cashier, to_decline.pk, "Wrong account")
    sessions.end_lapsed()
    deal(cast, PLAYER_WINS)
    void(cast, disputed, "Disputed")
    cast.main_floor.rounds.filter(status="open").update(due_at=days.now() + timedelta(hours=1))
    shared.take_back(rival, in_play(cast.main_floor).pk, ["tie"])  # Placed before the cut-off.
    void(cast, in_play(cast.main_floor), "Stuck")
    for table in (cast.signature, cast.main_floor):
        edited = Table.objects.get(pk=table.pk)
        edited.slug, edited.state = f"old-{table.slug}", "closed"
        tables.configure(cast.manager, edited, edited.rule_set.terms)
    assert Round.objects.filter(status="void", voided_by=None).exists()
    end_day(clock)
    second = read(desk, NEXT_DAY)

    void(cast, cast.studio.rounds.get(settled_day=NEXT_DAY), "Misread card")
    bet(player, cast.studio, tie="1.00")
    third = read(desk, THIRD_DAY)

    assert (read(desk, DAY), read(desk, NEXT_DAY)) == (first, second)
    for day, reports in [(DAY, first), (NEXT_DAY, second), (THIRD_DAY, third)]:
        for is_test in (False, True):
            assert_ties(reports, day, is_test)
    assert [total(second["tables"], "house_win", is_test) for is_test in (False, True)] == [125_00, 6_00]
    assert [total(first["liability"], name) for name in ("open_stakes", "held_withdrawals")] == [
        53_00,
        110_00,
    ]
    assert [
        cells(row, "player table pushes voids") for row in first["sessions"] if row["table"] != "main-floor"
    ] == [
        "player1 signature 0 0",
        "tester signature 0 0",
        "player2 signature 0 1",
        "player2 studio 1 0",
    ]

    whole = read(desk, "2026-01-01", "2026-12-31")
    for kind in ("sessions", "wallets", "exceptions"):
        assert whole[kind] == first[kind] + second[kind] + third[kind]
    assert whole["liability"] == third["liability"]
    assert total(whole["tables"], "house_win") == total(whole["sessions"], "house_win")
    assert [
        cells(row, "type player amount requested_by approved_by reason table") for row in whole["exceptions"]
    ] == [
        "large_win player1 95.00    signature",
        "void player2 33.00 manager finance Same day signature",
        "adjustment player1 8.00 cashier finance Goodwill ",
        "adjustment player2 -2.50 cashier finance Paid twice ",
        "void player1 -85.00 manager finance Disputed old-signature",
        "void player2 9.00 manager  Stuck old-main-floor",
        "void player1 40.00 manager finance Misread card studio",
        "void tester 6.00 manager finance Misread card studio",
    ]

    for kind in set(TABULAR) - {"partners"}:
        assert {row.get("player", "player2") for row in desk.rows(kind=kind, player="player2")} == {"player2"}
    assert Counter(row["type"] for row in desk.rows(kind="exceptions", table="old-signature")) == {
        "large_win": 1,
        "void": 1,
    }
    *_, real, _ = records(desk.workbook(NEXT_DAY, "2026-12-31", kind="wallets")["Wallets"])
    balances = (total(first["liability"], "balance"), total(third["liability"], "balance"))
    assert (real["opening"], real["closing"]) == tuple(float(money.to_decimal(each)) for each in balances)
    assert [kind for kind, rows in read(desk, "2026-12-31").items() if rows] == ["trial_balance"]


def test_a_void_of_spent_winnings_shows_as_overdrawn(cast, desk):
    spender = cast.new_player("spender", "100.00")
    play_to("player", spender, cast.signature, player="100.00")
    won = Round.objects.latest("pk")
    play_to("banker", spender, cast.signature, player="170.00")
    void(cast, won, "Disputed")
    cast.new_player("saver", "500.00")
    assert [cells(row, "player liability overdrawn") for row in desk.rows(kind="liability")] == [
        "spender -70.00 70.00",
        "saver 500.00 0.00",
    ]
