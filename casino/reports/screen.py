"""A finished report's facts, totals and values, worded for its page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from django.conf import settings

from accounts.admin.common.columns import time_text
from accounts.core import money
from casino.reports import facts
from casino.reports.kinds import KINDS
from casino.reports.layout import FLAG_TEXT, TOTAL_LABELS, Column, Fold, Kind, Type
from casino.reports.models import Report

_AS_TEXT: dict[Type, Callable[[Any], str]] = {
    Type.COUNT: "{:,}".format,
    Type.AMOUNT: money.display,
    Type.PERCENT: "{}%".format,
    Type.TIME: lambda text: time_text(datetime.fromisoformat(text)),
    Type.FLAG: FLAG_TEXT.__getitem__,
}


class ShownTotals(NamedTuple):
    figures: dict[str, str]
    notes: list[str]
    counts: dict[str, str]
    spots: dict[str, str]
    """Only those on which something was staked."""


def about(report: Report) -> dict[str, str]:
    """The workbook's facts, with a zone added to each time. The workbook's own stay fixed, for programs."""
    shown = facts.about(report)
    shown["A day starts at"] += f", {settings.TIME_ZONE} time"
    if report.made_at:
        shown["Made at"] = time_text(report.made_at)
    return shown


def in_order(kind: Kind) -> Sequence[Column]:
    """The columns as the page has them: those that lead, and then the rest, each in a fold."""
    if not kind.lead:
        return kind.columns
    rest = {column.name: column for column in kind.columns}
    leading = [rest.pop(name) for name in kind.lead]
    return [*leading, *(replace(column, fold=column.fold or Fold.DETAILS) for column in rest.values())]


def totals(report: Report) -> dict[str, ShownTotals]:
    columns = in_order(KINDS[report.kind])
    return {
        label: _totals(columns, sums) for label in TOTAL_LABELS.values() if (sums := report.totals.get(label))
    }


def _totals(columns: Sequence[Column], sums: Mapping[str, int]) -> ShownTotals:
    def figures(*folds: Fold | None) -> dict[str, str]:
        return {
            column.total_heading or column.heading: text(column, sums[column.name])
            for column in columns
            if column.fold in folds
            and column.name in sums
            and (sums[column.name] or column.fold is not Fold.SPOTS)
        }

    notes = [note for column in columns if (note := facts.rounding(column, sums))]
    return ShownTotals(figures(None, Fold.DETAILS), notes, figures(Fold.COUNTS), figures(Fold.SPOTS))


def text(column: Column, value: Any) -> str:
    return "" if value is None else _AS_TEXT.get(column.type, str)(value)
