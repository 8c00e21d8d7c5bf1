"""Charts of turnover and win, in the form that Chart.js draws."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings

from accounts.core import money

_SERIES = {
    "turnover": ("Turnover", "#94a3b8"),
    "house_win": ("House win", "#1f9d6b"),
    "theoretical_win": ("Theoretical win", "#c9a227"),
    "house_win_before": ("House win, period before", "#94a3b8"),
}
_MOST_DOTS = 31
_GREY = "#7c8594"
OPTIONS = json.dumps(
    {
        "animation": False,
        "maintainAspectRatio": False,
        "maxBarThickness": 28,
        "interaction": {"mode": "index", "intersect": False},
        "plugins": {"legend": {"position": "bottom", "labels": {"boxWidth": 12, "color": _GREY}}},
        "scales": {
            "x": {
                "grid": {"display": False},
                "ticks": {"color": _GREY, "maxTicksLimit": 8, "maxRotation": 0},
            },
            "y": {
                "grid": {},  # Unfold colours it.
                "ticks": {
                    "color": _GREY,
                    "maxTicksLimit": 6,
                    "format": {
                        "style": "currency",
                        "currency": settings.CASINO_CURRENCY,
                        "trailingZeroDisplay": "stripIfInteger",
                    },
                },
            },
        },
    }
)


class Chart(NamedTuple):
    name: str
    title: str
    data: str


def data(labels: Sequence[str], *, as_line: bool = False, **series: Sequence[int]) -> str:
    """Each series is named after its figure, and is in minor units."""
    datasets = []
    for figure, amounts in series.items():
        label, colour = _SERIES[figure]
        points = [amount / 10 ** money.places() for amount in amounts]
        radius = 2 if len(labels) <= _MOST_DOTS else 0
        shape = (
            {"type": "line", "borderColor": colour, "borderWidth": 2, "pointRadius": radius}
            if as_line
            else {}
        )
        datasets.append({"label": label, "backgroundColor": colour, "data": points, **shape})
    return json.dumps({"labels": labels, "datasets": datasets})
