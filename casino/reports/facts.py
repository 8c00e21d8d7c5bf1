"""What a report says about itself, on its page and in its workbook."""

from django.conf import settings
from django.utils.timezone import localtime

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
    if report.made_at:
        facts["Made at"] = localtime(report.made_at).isoformat(" ", "seconds")
        facts["Figures"] = (
            "Provisional: the period includes a day that is not closed."
            if report.provisional
            else "Final: every day in the period is closed."
        )
    return facts
