"""Narrows a check to the days from `since`. With `date.min`, the conditions fall away and every row is checked."""

from datetime import date
from typing import Any

BETS = """(
    %(all)s OR bet.settled_day >= %(since)s OR bet.voided_day >= %(since)s
    OR bet.settled_day IS NULL AND bet.voided_day IS NULL
)"""
"""Those that were open at some time in those days."""


def dated(day: str) -> str:
    return f"(%(all)s OR {day} >= %(since)s)"


def params(since: date) -> dict[str, Any]:
    return {"since": since, "all": since == date.min}
