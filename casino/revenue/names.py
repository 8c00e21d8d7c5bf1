"""What a group is called."""

from collections.abc import Collection
from datetime import date
from typing import Any

from accounts.models import User
from baccarat.models import Table
from casino.revenue.scope import NO_DEALER

WITHOUT_DEALER = "(no dealer)"
"""No username has brackets."""


def of_period(by: str, day: date) -> str:
    return f"{day:%Y-%m}" if by == "month" else str(day)


def of_groups(by: str, keys: Collection[Any]) -> dict[Any, str]:
    """For the pages, which give a table the name that it has now."""
    if by == "table":
        return dict(Table.objects.filter(pk__in=keys).values_list("pk", "name"))
    if by in ("player", "dealer"):
        return {NO_DEALER: WITHOUT_DEALER} | dict(
            User.objects.filter(pk__in=keys).values_list("pk", "username")
        )
    return {key: key if by == "shift" else of_period(by, key) for key in keys}
