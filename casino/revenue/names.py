"""What a group is called."""

from collections.abc import Collection
from datetime import date
from typing import Any

from django.db.models.functions import Upper

from accounts.models import User
from baccarat.models import Table
from casino.partners.models import Partner
from casino.revenue.scope import NO_DEALER, NO_PARTNER

WITHOUT_DEALER = "(no dealer)"
"""No username has brackets."""
WITHOUT_PARTNER = "(no partner)"


def of_partners() -> dict[int, str]:
    """By id, in order of name. A partner is never renamed."""
    return dict(Partner.objects.order_by(Upper("name")).values_list("pk", "name"))


def of_period(by: str, day: date) -> str:
    return f"{day:%Y-%m}" if by == "month" else str(day)


def of_groups(by: str, keys: Collection[Any]) -> dict[Any, str]:
    """For the pages, which give a table the name that it has now."""
    if by == "table":
        return dict(Table.objects.filter(pk__in=keys).values_list("pk", "name"))
    if by == "partner":
        return {NO_PARTNER: WITHOUT_PARTNER} | of_partners()
    if by in ("player", "dealer"):
        return {NO_DEALER: WITHOUT_DEALER} | dict(
            User.objects.filter(pk__in=keys).values_list("pk", "username")
        )
    return {key: key if by == "shift" else of_period(by, key) for key in keys}
