"""How many decimals the casino's currency has."""

from functools import cache

from babel import numbers
from django.conf import settings


@cache
def _places(currency: str) -> int:
    return numbers.get_currency_precision(currency)


def places() -> int:
    return _places(settings.CASINO_CURRENCY)
