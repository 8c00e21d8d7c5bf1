"""An alert's chart, for Chart.js to draw and as a table of the same values."""

import json
from itertools import cycle
from typing import Any, NamedTuple

from django.conf import settings

from accounts.admin.common.columns import NOTHING
from accounts.core import money
from casino.risk import evidence

_COLOURS = ("#1f9d6b", "#c9a227", "#3b82f6", "#94a3b8")
_LIMIT = "#dc2626"
_GREY = "#7c8594"


class Drawn(NamedTuple):
    title: str
    data: str
    options: str
    headings: list[str]
    rows: list[list[str]]


def draw(chart: evidence.Chart) -> Drawn:
    unit, series = chart["unit"], chart["series"]
    columns = [
        [NOTHING if each is None else evidence.as_text(each, unit) for each in s["values"]] for s in series
    ]
    return Drawn(
        chart["title"],
        json.dumps({"labels": chart["labels"], "datasets": _datasets(chart)}),
        json.dumps(_options(chart)),
        [chart["axis"], *(each["name"] for each in series)],
        [list(row) for row in zip(chart["labels"], *columns, strict=True)],
    )


def _datasets(chart: evidence.Chart) -> list[dict[str, Any]]:
    scale = 10 ** money.places() if chart["unit"] == "money" else 1
    colours, datasets = cycle(_COLOURS), []
    for series in chart["series"]:
        is_limit = series["style"] == "limit"
        colour = _LIMIT if is_limit else next(colours)
        data = [None if value is None else value / scale for value in series["values"]]
        dataset: dict[str, Any] = {"label": series["name"], "data": data, "pointStyle": "rect"}
        dataset |= {"backgroundColor": colour, "borderColor": colour}
        if series["style"] != "bar":
            dataset |= {"type": "line", "order": -1, "borderWidth": 2, "pointRadius": 2}
        if is_limit:  # A line through one point would not show, so that point is drawn as a stroke.
            dataset |= {"borderDash": [6, 4], "pointStyle": "line", "pointRadius": 0 if len(data) > 1 else 60}
        datasets.append(dataset)
    return datasets


def _options(chart: evidence.Chart) -> dict[str, Any]:
    formats = {
        "money": {
            "style": "currency",
            "currency": settings.CASINO_CURRENCY,
            "trailingZeroDisplay": "stripIfInteger",
        },
        "percent": {"style": "unit", "unit": "percent"},
    }
    ticks = {"color": _GREY, "maxTicksLimit": 6, "format": formats.get(chart["unit"], {})}
    return {
        "animation": False,
        "maintainAspectRatio": False,
        "maxBarThickness": 40,
        "interaction": {"mode": "index", "intersect": False},
        "plugins": {"legend": {"position": "bottom", "labels": {"usePointStyle": True, "color": _GREY}}},
        "scales": {
            "x": {
                "title": {"display": True, "text": chart["axis"], "color": _GREY},
                "grid": {"display": False},
                "ticks": {"color": _GREY, "maxTicksLimit": 12, "maxRotation": 0},
            },
            "y": {
                "grid": {},
                "ticks": ticks | ({"precision": 0} if chart["unit"] == "count" else {}),
            },
        },
    }
