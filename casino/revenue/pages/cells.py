"""Figures as the revenue pages show them."""

from decimal import Decimal
from typing import Any, NamedTuple

from accounts.core import money
from casino.revenue.figures import Figures

HEADINGS = {
    "turnover": "Turnover",
    "valid_turnover": "Valid turnover",
    "returned": "Returned",
    "commission": "Commission",
    "house_win": "House win",
    "theoretical_win": "Theoretical win",
    "variance": "Variance",
    "win_percent": "Win percent",
    "tax": "Gaming tax",
}


class Cell(NamedTuple):
    text: str
    is_negative: bool = False


class Comparison(NamedTuple):
    heading: str
    now: Cell
    before: Cell
    change: str


def cell(value: int | Decimal | None) -> Cell:
    if value is None:
        return Cell("")
    text = (
        f"{value:,.2f}%".replace("-", "\N{MINUS SIGN}")
        if isinstance(value, Decimal)
        else money.display(value)
    )
    return Cell(text, value < 0)


def of(figures: Any) -> list[Cell]:
    """A single bet lacks the figures that are rounded for a whole line."""
    return [cell(getattr(figures, name, None)) for name in HEADINGS]


def compared(now: Figures, before: Figures) -> list[Comparison]:
    """`returned` is only a step from turnover to house win, so it is no headline."""
    pairs = {name: (getattr(now, name), getattr(before, name)) for name in HEADINGS if name != "returned"}
    return [
        Comparison(HEADINGS[name], cell(new), cell(old), _change(new, old))
        for name, (new, old) in pairs.items()
    ]


def _change(now: Any, before: Any) -> str:
    """A percentage of a loss, or of nothing, would mislead, so such a change is given as an amount."""
    if now is None or before is None or now == before:
        return ""
    arrow, size = "▲" if now > before else "▼", abs(now - before)
    if isinstance(now, Decimal):
        return f"{arrow} {size:,.2f} points"
    return f"{arrow} {size / before:,.1%}" if before > 0 and now >= 0 else f"{arrow} {money.display(size)}"
