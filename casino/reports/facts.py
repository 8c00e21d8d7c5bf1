"""What a report says about itself, on its page and in its workbook."""

from collections.abc import Mapping

from django.conf import settings
from django.utils.timezone import localtime

from accounts.core import money
from casino.reports.layout import Column, Kind
from casino.reports.models import Report


def about(report: Report) -> dict[str, str]:
    facts = {
        "Gaming days": report.period,
        "A day starts at": f"{settings.CASINO_DAY_START:%H:%M}",
        "Time zone": settings.TIME_ZONE,
        "Currency": settings.CASINO_CURRENCY,
        "Table": report.table.slug if report.table else "All tables",
        "Player": report.player.username if report.player else "All players",
        "Asked for by": report.requester,
    }
    if report.group_by:
        facts["Grouped by"] = report.group_by.capitalize()
    if report.made_at:
        facts["Made at"] = localtime(report.made_at).isoformat(" ", "seconds")
        facts["Figures"] = (
            "Provisional: the period includes a day that is not closed."
            if report.provisional
            else "Final: every day in the period is closed."
        )
    return facts


def caveats(report: Report, kind: Kind) -> dict[str, str]:
    return {label: text for label, text in kind.caveats(report.first_day, report.last_day).items() if text}


def rounding(column: Column, sums: Mapping[str, int]) -> str:
    """Explains a total that is not the sum of its rows. Empty if it is."""
    if not column.exact_in:
        return ""
    if column.rows_sum not in sums:
        return (
            f"An earlier release made this report, so its {column.heading.lower()} is the sum of the rounded "
            "rows. Make it again for the total that other pages show, which is rounded once."
        )
    total, added = sums[column.name], sums[column.rows_sum]
    if total == added:
        return ""
    return (
        f"{column.heading} is rounded once, to {money.display(total)}. "
        f"Each row is rounded too, so the rows add up to {money.display(added)}."
    )
