"""One day has one theoretical win, however a screen groups and rounds its rows."""

import io
import json
import re
from datetime import timedelta
from fractions import Fraction

import openpyxl
import pytest

from accounts.models import Wallet
from casino.reports.models import Report
from casino.reports.tasks import make_report
from tests.casino.reports.support import records
from tests.support.admin import office
from tests.support.cast import play

# The published numbers of ways in which each side wins from eight decks.
BANKER, PLAYER, TIE = 2_292_252_566_437_888, 2_230_518_282_592_256, 475_627_426_473_216
ALL = BANKER + PLAYER + TIE
EDGES = {
    "banker": (PLAYER - BANKER * Fraction(95, 100)) / ALL,
    "player": Fraction(BANKER - PLAYER, ALL),
    "tie": 1 - Fraction(9 * TIE, ALL),
}


@pytest.fixture
def day(cast, clock):
    """Rounded by session or by hour it comes to $1.00, by spot to $1.02, and as a whole to $1.01."""
    assert round(10_00 * EDGES["banker"] + 15_00 * EDGES["player"] + 5_00 * EDGES["tie"]) == 1_01
    for stakes in ({"banker": "5"}, {"banker": "5"}, {"player": "15", "tie": "5"}):
        clock.advance(timedelta(hours=1))
        play(cast.player, cast.signature, **stakes)


def text_of(user, path):
    return " ".join(re.sub("<[^>]*>", " ", office(user).get(path).text).split())


def page(cast, pk):
    return text_of(cast.finance, f"/admin/reports/report/{pk}/change/")


def total_in(text):
    return re.search(r"Theoretical win (\$\S+)", text)[1]


def test_every_screen_shows_the_same_total(cast, desk, day):
    shown = {"dashboard": total_in(text_of(cast.manager, "/admin/"))}
    for kind in ("sessions", "tables"):
        total = records(desk.workbook(kind=kind).worksheets[0])[-1]
        shown[f"{kind} workbook"] = f"${total['theoretical_win']:.2f}"
        shown[f"{kind} page"] = total_in(page(cast, Report.objects.latest("pk").pk))
    for chart in office(cast.manager).get("/admin/").context["charts"]:
        if chart.name in ("hours", "tables"):
            shown[f"{chart.name} chart"] = f"${json.loads(chart.data)['datasets'][1]['data'][-1]:.2f}"
    player = text_of(cast.manager, f"/admin/accounts/wallet/{cast.player.pk}/change/")
    shown["player"] = re.search(r"Real 3 \$30.00 \$10.00 (\S+)", player)[1]

    assert len(shown) == 8
    assert shown == dict.fromkeys(shown, "$1.01")


@pytest.mark.parametrize(
    ("kind", "rows", "added", "formula_end"),
    [("sessions", [0.05, 0.05, 0.90], "$1.00", ")+0.01"), ("tables", [0.19, 0.11, 0.72], "$1.02", ")-0.01")],
)
def test_rows_keep_their_own_rounding_and_the_total_says_so(cast, desk, day, kind, rows, added, formula_end):
    book = openpyxl.load_workbook(io.BytesIO(desk.file(kind=kind, format="xlsx")))
    [(*cells, _, total)] = (
        column[1:] for column in book.worksheets[0].columns if column[0].value == "theoretical_win"
    )
    note = (
        f"Theoretical win is rounded once, to $1.01. Each row is rounded too, so the rows add up to {added}."
    )

    assert [cell.value for cell in cells] == rows
    assert total.value.endswith(formula_end)  # So that a spreadsheet that recalculates gets $1.01 too.
    assert total.comment.text == dict(book["About"].values)["Rounding"].removeprefix("Total: ") == note
    assert note in page(cast, Report.objects.get().pk)


def test_test_play_has_its_own_rounding(cast, desk, clock):
    Wallet.objects.filter(pk=cast.rival.pk).update(is_test=True)
    play(cast.player, cast.signature, banker="5")
    for _ in range(2):
        clock.advance(timedelta(hours=1))
        play(cast.rival, cast.signature, banker="5")
    make_report(pk := desk.ask())

    real, test = page(cast, pk).split("Test players")

    assert (total_in(real), "rows add up" in real) == ("$0.05", False)
    assert (total_in(test), "the rows add up to $0.10." in test) == ("$0.11", True)


def test_a_report_from_the_first_release_says_that_its_total_adds_the_rows(cast, desk, day):
    make_report(pk := desk.ask())
    assert "earlier release" not in page(cast, pk)
    Report.objects.update(totals={"Total": {"staked": 30_00, "theoretical_win": 1_00}})

    assert total_in(page(cast, pk)) == "$1.00"
    assert "An earlier release made this report" in page(cast, pk)


def test_the_dashboard_says_when_its_tables_do_not_add_up(cast):
    other = cast.new_table("other", cast.signature.rule_set.terms)
    play(cast.player, cast.signature, banker="5")
    assert "add up" not in text_of(cast.manager, "/admin/")
    play(cast.rival, other, banker="5")

    text = text_of(cast.manager, "/admin/")

    assert total_in(text) == "$0.11"
    assert "so the tables add up to $0.10." in text
