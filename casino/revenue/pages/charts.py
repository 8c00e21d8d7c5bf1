"""The revenue page's charts."""

from collections.abc import Mapping
from datetime import date
from itertools import accumulate

from accounts.admin.common.charts import Chart, data
from casino.revenue.figures import Figures


def of_groups(caption: str, groups: list[tuple[str, Figures]]) -> list[Chart]:
    labels = [name for name, _ in groups]
    series = {
        name: [getattr(figures, name) for _, figures in groups]
        for name in ("turnover", "house_win", "theoretical_win")
    }
    turnover = series.pop("turnover")
    return [
        Chart("turnover", f"Turnover {caption}", data(labels, turnover=turnover)),
        Chart("win", f"Win {caption}", data(labels, as_line=False, **series)),
    ]


def running(days: Mapping[date, Figures], days_before: Mapping[date, Figures]) -> Chart:
    """The period before is laid over this one, day for day."""
    lines = data(
        list(map(str, days)),
        as_line=True,
        house_win=list(accumulate(day.house_win for day in days.values())),
        theoretical_win=list(accumulate(day.theoretical_win for day in days.values())),
        house_win_before=list(accumulate(day.house_win for day in days_before.values()))[: len(days)],
    )
    return Chart("running", "Win through the period", lines)
