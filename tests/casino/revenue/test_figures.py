from datetime import date
from decimal import Decimal

import pytest
from django.core.management import call_command
from django.db import IntegrityError, transaction

from accounts.core.refusals import Refusal
from accounts.models import AuditEvent
from baccarat import tables
from casino.books import closing
from casino.books.revenue import check_revenue
from casino.reports.kinds import KINDS
from casino.reports.models import Report
from casino.revenue import keeping, periods, reading, tax
from casino.revenue.figures import Figures, total
from casino.revenue.models import RevenueLine, RevenueMark, TaxRate
from casino.revenue.scope import GROUPINGS, NO_PARTNER, Scope
from tests.casino.books.history import tamper
from tests.casino.revenue.history import FIRST, SECOND, TODAY, at, play_three_days

ALL_DAYS = Scope(FIRST, TODAY)
# The house edges are 1.0579% on Banker, 1.2351% on Player and 14.3596% on Tie.
LINES = [
    (FIRST, "Day", Figures(13000, 7000, 6000, 0, 143, 875)),
    (FIRST, "Swing", Figures(2000, 0, 2000, 0, 21, 0)),  # Corrected to a push on its own day.
    (FIRST, "Day", Figures(5000, 5000, 0, 0, 186, 625)),
    (FIRST, "Swing", Figures(1012, 1012, 0, 0, 11, 126)),  # Tax of 126.5 goes to the even cent.
    (SECOND, "Swing", Figures(0, -7000, 7000, 0, 0, -1400)),
    (SECOND, "Night", Figures(0, 7000, 6500, 500, 0, -1300)),
    (TODAY, "Day", Figures(-5000, -5000, 0, 0, -186, -1000)),  # The void, at today's rate.
    (TODAY, "Day", Figures(1002, 1002, 0, 0, 12, 200)),
]
TAMPERING = [
    *(
        (f"UPDATE revenue_revenueline SET {name} = {name} + 1 WHERE tax = 126", FIRST)
        for name in Figures._fields
    ),
    ("UPDATE revenue_revenueline SET shift = 'Day' WHERE shift = 'Night'", SECOND),
    ("UPDATE revenue_revenueline SET dealer_id = NULL WHERE shift = 'Night'", SECOND),
    ("DELETE FROM revenue_revenueline WHERE shift = 'Night'", SECOND),
    ("UPDATE revenue_floorday SET tax = 0 WHERE shift = 'Night'", SECOND),
    ("UPDATE revenue_playermonth SET tax = 0 WHERE month = '2031-02-01'", "2031-02"),
    ("UPDATE revenue_shiftmonth SET shift = 'Day' WHERE shift = 'Night'", "2031-02"),
    ("UPDATE revenue_taxrate SET percent = 21 WHERE percent = 20", SECOND),
    ("UPDATE revenue_revenuemark SET kept_through = kept_through + 1", TODAY),
]


def every_figure():
    scopes = [
        ALL_DAYS,
        Scope(SECOND, TODAY),
        Scope(date(2031, 1, 1), FIRST),
        Scope(FIRST, TODAY, shift="Day"),
        Scope(date(2031, 1, 1), TODAY, shift="Swing", partner=NO_PARTNER),
    ]
    found = [[reading.grouped(scope, by) for by in GROUPINGS] for scope in scopes]
    for scope, groupings in zip(scopes, found, strict=True):
        due = total(
            f for day, shift, f in LINES if scope.first <= day <= scope.last and scope.shift in (None, shift)
        )
        assert {total(groups.values()) for groups in groupings} == {due}
    return found


def report(by, last=TODAY):
    asked = Report(kind="revenue", group_by=by, first_day=FIRST, last_day=last)
    return {row["group"]: row["house_win"] for row in KINDS["revenue"].rows(asked)}


def test_three_days_kept_rebuilt_reported_and_checked(db, cast, clock):
    play_three_days(cast, clock)
    assert RevenueMark.day() == SECOND
    assert RevenueLine.objects.count() == 6
    whole, lines = reading.total_and_lines(ALL_DAYS, 99)
    assert sorted((each.day, each.shift, each.figures) for each in lines) == sorted(LINES)
    assert whole == total(figures for *_, figures in LINES)
    assert reading.total_and_lines(ALL_DAYS, 2, 5) == (whole, lines[5:7])
    assert reading.total_and_lines(Scope(FIRST, TODAY, shift="Dawn"), 2) == (Figures(), [])
    kept = every_figure()
    assert list(check_revenue()) == list(check_revenue(SECOND)) == []

    cast.studio.slug = "salon"
    tables.configure(cast.manager, cast.studio, cast.studio.rule_set.terms)
    assert report("day") == {"2031-01-31": 13012, "2031-02-01": -13500, "2031-02-02": -3998}
    assert report("month") == {"2031-01": 13012, "2031-02": -17498}
    assert report("table") == {"salon": -6500, "signature": 2014}
    assert report("table", SECOND) == {"studio": -1500, "signature": 1012}
    assert report("player") == {"player1": -5498, "player2": 1012}
    assert report("dealer") == {"dealer": -6500, "(no dealer)": 2014}
    assert report("shift") == {"Day": 8002, "Swing": -5988, "Night": -6500}

    for sql, subject in TAMPERING:
        with transaction.atomic():
            tamper(sql)
            assert next(check_revenue()).subject.endswith(f" {subject}"), sql
            transaction.set_rollback(True)

    # This is also how a database stands just after an upgrade.
    keeping.discard()
    assert not RevenueLine.objects.exists()
    assert every_figure() == kept
    call_command("summarise", "--rebuild")
    assert RevenueLine.objects.count() == 6
    assert every_figure() == kept

    clock.set(at(date(2031, 2, 3), 10))
    with pytest.raises(Refusal, match="A day that has ended keeps its rate"):  # Though it has not closed.
        tax.set_rate(cast.finance, TODAY, Decimal(50), "Too late")
    tax.set_rate(cast.finance, date(2031, 2, 3), Decimal(50), "In time")
    assert closing.close_due() == [TODAY]
    assert every_figure() == kept
    assert list(check_revenue()) == []
    with pytest.raises(IntegrityError, match="only_on_an_open_day"), transaction.atomic():
        TaxRate.objects.create(
            first_day=TODAY, gaming_day=TODAY, percent=1, set_by=cast.finance, set_at=at(TODAY, 10)
        )


def test_setting_rates(db, cast, clock):
    clock.set(at(FIRST, 10))
    for percent in ("-1", "100.01", "NaN", "1.00001", "0"):
        with pytest.raises(Refusal):
            tax.set_rate(cast.finance, FIRST, Decimal(percent), "Why")
    tax.set_rate(cast.finance, SECOND, Decimal(53), "The budget")
    tax.set_rate(cast.finance, SECOND, Decimal(35), "Mistyped")
    assert [tax.percent_on(day) for day in (FIRST, SECOND, TODAY)] == [0, 35, 35]
    event = AuditEvent.objects.filter(action="tax_rate_set").latest("pk")
    assert (event.before, event.after) == ({"rate": "53%"}, {"rate": "35%"})


@pytest.mark.parametrize(
    "days",
    [
        "2028-03-01 2028-03-31 2028-02-01 2028-02-29",
        "2027-03-01 2027-03-30 2027-02-01 2027-02-28",
        "2027-01-01 2027-03-31 2026-10-01 2026-12-31",
        "2027-01-01 2027-03-15 2026-01-01 2026-03-15",
        "2027-03-01 2027-03-01 2027-02-28 2027-02-28",
        "2027-03-08 2027-03-14 2027-03-01 2027-03-07",
    ],
)
def test_the_period_before(days):
    first, last, *before = map(date.fromisoformat, days.split())
    assert periods.before(Scope(first, last)) == Scope(*before)
