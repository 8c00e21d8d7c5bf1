"""The house row, and the settings that are fixed once anything depends on them."""

from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from accounts.core import currency
from accounts.models import AuditEvent, Entry, House

_VARIABLES = {"currency": "CASINO_CURRENCY", "time_zone": "CASINO_TIME_ZONE", "day_start": "CASINO_DAY_START"}


def _configured() -> dict[str, Any]:
    return {
        "currency": settings.CASINO_CURRENCY,
        "time_zone": settings.TIME_ZONE,
        "day_start": settings.CASINO_DAY_START,
    }


def require_same_settings(house: House) -> None:
    for field, value in _configured().items():
        if (stored := getattr(house, field)) != value:
            raise ImproperlyConfigured(
                f"{_VARIABLES[field]} is {value}, but the books were kept with {stored}. "
                f"Changing it would reinterpret them, so set it back to {stored}."
            )


def adopt_settings(**_: object) -> None:
    """After migrating: take the configured currency and calendar, unless stored data already has others."""
    if not _is_migrated():
        return
    if Entry.objects.exists() or AuditEvent.objects.exists():
        house = House.objects.get()
        require_same_settings(house)
    else:
        decimals = currency.standard_places(settings.CASINO_CURRENCY)
        threshold = 10_000 * 10**decimals
        defaults = {"decimals": decimals, "approval_threshold": threshold, "large_win_threshold": threshold}
        house, _created = House.objects.update_or_create(pk=1, defaults=_configured() | defaults)
    currency.remember(house.currency, house.decimals)


def _is_migrated() -> bool:
    table, database = House._meta.db_table, connection.introspection
    if table not in database.table_names():
        return False
    with connection.cursor() as cursor:
        columns = {column.name for column in database.get_table_description(cursor, table)}
    return columns >= {field.column for field in House._meta.concrete_fields}
