"""Partner statements: a row for each partner that had any real money in the period, or before it."""

from collections.abc import Generator

from django.conf import settings

from casino.journal import statements
from casino.reports.layout import CURRENCY, TEST_PLAYER, Column, Kind, Row, Type, amount
from casino.reports.models import Report

COLUMNS = [
    Column("partner", Type.TEXT, "The partner's name."),
    *(amount(name, meaning) for name, meaning in statements.FIGURES.items()),
    CURRENCY,
    Column("partner_id", Type.ID, "The partner's number."),
    TEST_PLAYER,
]


def rows(report: Report) -> Generator[Row, None, None]:
    for statement in statements.of_period(report.first_day, report.last_day):
        # A partner that is added later must not change a closed period's rows.
        if any(statement.amounts.values()):
            yield {
                "partner": statement.partner,
                **statement.amounts,
                "currency": settings.CASINO_CURRENCY,
                "partner_id": statement.partner_id,
                "test_player": False,
            }


KIND = Kind(
    "partners", "Partner statements", COLUMNS, rows, lambda _: 1, by_table=False, by_player=False, daily=False
)
