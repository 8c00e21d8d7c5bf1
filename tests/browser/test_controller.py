"""A finance controller's day in the back office."""

import csv
import shutil
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from unittest import mock

import openpyxl
import pytest
from playwright.sync_api import expect

from accounts import cashier
from baccarat.models import Round
from baccarat.play import voiding
from casino.books import closing
from casino.reports.tasks import make_report
from casino.revenue import tax
from tests.browser.looks import assert_accessible
from tests.casino.books.history import bring_in, correct, deal
from tests.casino.reports import libreoffice
from tests.casino.reports.support import records
from tests.support import floor
from tests.support.cast import play_to


@pytest.fixture
def work(settings, tmp_path):
    """`work()` does the waiting jobs. The page then reloads itself, and would abort a `reload()`."""
    settings.CASINO_HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    waiting = []

    def drain():
        while waiting:
            make_report(waiting.pop())

    with mock.patch("casino.reports.tasks.send_soon", waiting.append):
        yield drain


def ask_for_the_month(page, kind):
    page.goto("/admin/reports/report/add/")
    page.get_by_label("Report", exact=True).select_option(kind)
    page.get_by_label("Period").select_option(label="Month to date")
    expect(page.get_by_label("First gaming day")).to_be_hidden()
    page.get_by_label("Format").select_option("csv")
    page.get_by_role("button", name="Make report").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()


def download(page, format):
    with page.expect_download() as saved:
        page.get_by_role("link", name=f"Download {format}").click()
    return saved.value.path()


def test_approve_check_yesterday_and_tie_the_month(cast, visit, clock, work):
    clock.set(datetime(2026, 7, 9, 12, tzinfo=UTC))
    play_to("banker", cast.player, cast.signature, banker="100.00")
    disputed = Round.objects.latest("pk")
    clock.advance(timedelta(days=1))
    closing.close_due()
    work()
    cashier.adjust(cast.cashier, cast.player.pk, 12_50, "Goodwill", "Ticket 7")
    voiding.void(cast.manager, disputed.pk, "Disputed")

    page = visit(cast.finance, "/admin/")
    for asker in (cast.cashier, cast.manager):
        page.goto("/admin/accounts/approval/")
        page.locator("#result_list tbody tr", has_text=asker.username).locator("th a").click()
        page.get_by_role("link", name="Approve", exact=True).click()
        page.get_by_role("button", name="Approve", exact=True).click()
        expect(page.get_by_text("Approved and carried out")).to_be_visible()

    # Yesterday's workbook was made unasked. Made again after the void, it says the same.
    page.get_by_role("link", name="Closed days").first.click()
    page.locator("#result_list tbody th a").click()
    page.get_by_role("link", name="Table results").click()
    expect(page.get_by_text("Final: every day in the period is closed.")).to_be_visible()
    with download(page, "XLSX").open("rb") as file:
        assert records(openpyxl.load_workbook(file, data_only=True)["Tables"])[-1]["house_win"] == -95
    page.get_by_role("button", name="Make again").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    work()
    expect(page.get_by_role("region", name="Total")).to_contain_text("-$95.00")

    ask_for_the_month(page, "wallets")
    work()
    expect(page.get_by_text("Its figures are provisional.")).to_be_visible()
    expect(page.get_by_text("2026-07-01 to 2026-07-10")).to_be_visible()
    expect(page.get_by_role("region", name="Total")).to_contain_text("$1,012.50")
    rows = csv.DictReader(download(page, "CSV").read_text().splitlines())
    assert [(row["gaming_day"], row["house_win"], row["adjustments"], row["closing"]) for row in rows] == [
        ("2026-07-09", "-95.00", "0.00", "1095.00"),
        ("2026-07-10", "95.00", "12.50", "1012.50"),
    ]

    ask_for_the_month(page, "exceptions")
    work()
    expect(page.get_by_role("row").filter(has_text="Goodwill")).to_contain_text("$12.50")
    assert_accessible(page)
    page.get_by_role("row").filter(has_text="Disputed").get_by_role("link").click()
    expect(page).to_have_url(f"/admin/baccarat/round/{disputed.pk}/change/")


def test_a_correction_and_an_import_stand_out_among_the_exceptions(cast, visit, clock, work):
    clock.set(datetime(2026, 7, 9, 12, tzinfo=UTC))
    floor.bet(cast.player, cast.studio, banker="100.00")
    misread = deal(cast, "4s Kd 5h Kc")
    clock.advance(timedelta(days=1))
    correct(cast, misread, "Kh 4d Qh 5d")
    bring_in(cast, {"ann": "12.50"})

    page = visit(cast.finance, "/admin/")
    ask_for_the_month(page, "exceptions")
    work()
    expect(page.get_by_role("row").filter(has_text="corrected cards")).to_contain_text("195.00")
    expect(page.get_by_role("row").filter(has_text="opening balance").last).to_contain_text("12.50")
    with download(page, "CSV").open(encoding="utf-8-sig") as file:
        rows = [(row["type"], row["cause"], row["amount"], row["cards"]) for row in csv.DictReader(file)]
    assert rows == [
        ("correction", "corrected_cards", "195.00", "Kh 4d Qh 5d"),
        ("adjustment", "opening_balance", "12.50", ""),
    ]


def ask_for_june(page, work, kind, format="xlsx"):
    page.goto("/admin/reports/report/add/")
    page.get_by_label("Report", exact=True).select_option(kind)
    page.get_by_label("Period").select_option(label="From one day to another")
    page.get_by_label("First gaming day").fill("2026-06-01")
    page.get_by_label("Last gaming day").fill("2026-06-30")
    page.get_by_label("Format").select_option(format)
    page.get_by_role("button", name="Make report").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    work()
    expect(page.get_by_text("Final: every day in the period is closed.")).to_be_visible()
    return download(page, format.upper())


def test_close_a_month_and_open_its_workbooks_in_libreoffice(cast, visit, clock, work, tmp_path):
    clock.set(datetime(2026, 6, 28, 12, tzinfo=UTC))
    tax.set_rate(cast.finance, date(2026, 6, 28), Decimal(20), "The licence")
    page = visit(cast.finance, "/admin/")
    page.get_by_role("link", name="Account codes").click()
    page.get_by_label("Gaming revenue").fill("=4100")
    page.get_by_label("Reason").fill("Our chart of accounts")
    page.get_by_role("button", name="Change codes").click()
    expect(page.get_by_text("A code begins with a letter or a digit")).to_be_visible()
    page.get_by_label("Gaming revenue").fill("04100")
    page.get_by_role("button", name="Change codes").click()
    expect(page.get_by_text("Gaming revenue: 4000 → 04100")).to_be_visible()
    assert_accessible(page)

    floor.bet(cast.player, cast.studio, banker="100.00")
    deal(cast, "4s Kd 5h Kc")
    clock.advance(timedelta(days=2))
    floor.bet(cast.player, cast.studio, player="7.00")
    cashier.request_withdrawal(cast.player, 50_00)
    clock.advance(timedelta(days=1))
    with mock.patch("casino.reports.actions.DAILY_KINDS", []):  # The test above opens those.
        closing.close_due()

    kinds = ("revenue", "sessions", "liability", "journal", "trial_balance")
    files = [shutil.copy(ask_for_june(page, work, kind), tmp_path / f"{kind}.xlsx") for kind in kinds]
    revenue, sessions, liability, journal, trial = (
        records(openpyxl.load_workbook(file, data_only=True).worksheets[0])
        for file in libreoffice.opened_and_saved(files, tmp_path / "calc")
    )
    closes = {row["account"]: row["closing"] for row in trial}
    assert revenue[-1]["house_win"] == sessions[-1]["house_win"] == -closes["gaming_revenue"] == 100
    assert revenue[-1]["tax"] == -closes["tax_payable"] == 20
    owed = [liability[-1][name] for name in ("balance", "open_stakes", "held_withdrawals")]
    assert [-closes[name] for name in ("player_liability", "open_stakes", "pending_withdrawals")] == owed
    assert owed == [843, 7, 50]
    assert journal[-1]["debit"] == journal[-1]["credit"] == 1277
    assert [row["credit"] for row in journal if row["code"] == "04100"] == [100]
