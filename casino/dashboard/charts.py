"""The day's takings in the form that Chart.js draws."""

from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate

from django.conf import settings
from django.utils import timezone

from accounts.admin.common.charts import Chart, data
from accounts.calendar import days
from baccarat.models import Table
from casino.dashboard.takings import HOUR, Sums, Takings


def of_takings(takings: Takings, now: datetime) -> list[Chart]:
    start = days.start_of(takings.day)
    hours = [f"{timezone.localtime(start + hour * HOUR):%H:%M}" for hour in range(len(takings.by_hour))]
    zone = settings.TIME_ZONE
    tables = [table for table in Table.objects.all() if table.pk in takings.by_table]
    names, at_tables = [table.name for table in tables], [takings.by_table[table.pk] for table in tables]
    # The stakes are accumulated, not each hour's rounded win, so that the line ends on the day's total.
    so_far = list(accumulate(takings.by_hour[: (now - start) // HOUR + 1]))
    return [
        Chart("turnover", f"Turnover by hour ({zone})", _data(hours, takings.by_hour, "turnover")),
        Chart(
            "hours",
            f"Win through the day ({zone})",
            _data(hours, so_far, "house_win", "theoretical_win", as_line=True),
        ),
        Chart("table-turnover", "Turnover by table", _data(names, at_tables, "turnover")),
        Chart("tables", "Win by table", _data(names, at_tables, "house_win", "theoretical_win")),
    ]


def _data(labels: Sequence[str], points: Sequence[Sums], *figures: str, as_line: bool = False) -> str:
    series = {figure: [getattr(sums, figure) for sums in points] for figure in figures}
    return data(labels, as_line=as_line, **series)
