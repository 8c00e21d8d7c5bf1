"""The shape of an alert's evidence. It is stored as JSON, with amounts in minor units, and shown in English."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypedDict

from accounts.core import money

Unit = Literal["money", "count", "percent", "number", "one_in", "text"]


class Figure(TypedDict):
    label: str
    value: int | float | str
    unit: Unit


class Series(TypedDict):
    name: str
    style: Literal["bar", "line", "limit"]
    """Bars stand side by side. A limit is a line to compare the others with."""
    values: list[int | float | None]
    """One for each of the chart's labels. Values may be negative, and None leaves a gap."""


class Chart(TypedDict):
    title: str
    axis: str
    """What the labels are, such as "Round"."""
    labels: list[str]
    unit: Unit
    series: list[Series]


MOST_POINTS = 60


def figure(label: str, value: int | float | str, unit: Unit = "count") -> Figure:
    return {"label": label, "value": value, "unit": unit}


def as_text(value: int | float | str, unit: Unit) -> str:
    if isinstance(value, str):
        return value
    if unit == "money":
        return money.display(round(value))
    if unit == "one_in":
        return "less than 1 in 1,000,000,000,000" if value >= 10**12 else f"1 in {value:,.0f}"
    return {"percent": f"{value:,.1f}%", "number": f"{value:,.1f}"}.get(unit, f"{value:,.0f}")


def series(name: str, style: Literal["bar", "line", "limit"], values: Iterable[int | float | None]) -> Series:
    return {"name": name, "style": style, "values": list(values)}


def chart(title: str, axis: str, labels: Sequence[object], *lines: Series, unit: Unit = "money") -> Chart:
    """Of a long run of bars it keeps the latest. Lines alone are running totals, so it thins them out evenly."""
    kept: Sequence[int] = range(len(labels))[-MOST_POINTS:]
    if len(labels) > MOST_POINTS and all(line["style"] != "bar" for line in lines):
        kept = [(len(labels) - 1) * point // (MOST_POINTS - 1) for point in range(MOST_POINTS)]
    elif len(labels) > MOST_POINTS:
        title += f" (the latest {MOST_POINTS} of {len(labels):,})"
    return {
        "title": title,
        "axis": axis,
        "labels": [str(labels[place]) for place in kept],
        "unit": unit,
        "series": [
            series(line["name"], line["style"], (line["values"][at] for at in kept)) for line in lines
        ],
    }
