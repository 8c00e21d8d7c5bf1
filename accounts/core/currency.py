"""How many decimals the casino's currency has.

The number is stored with the books, and a process reads it once. Libraries change their minds about a
currency, and one decimal more or less would turn every stored amount into ten times or a tenth of itself.
"""

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

_decimals: dict[str, int] = {}
"""By currency code."""


def places() -> int:
    code = settings.CASINO_CURRENCY
    if code not in _decimals and settings.DATABASE_URL:
        # Looked up here, so that amounts can be imported before Django is set up.
        _decimals.update(apps.get_model("accounts", "House").objects.values_list("currency", "decimals"))
    return _decimals[code] if code in _decimals else standard_places(code)


def standard_places(code: str) -> int:
    """The decimals that ISO 4217 gives a currency, which new books take."""
    from iso4217 import Currency  # It parses a large file, which a process that has books never needs.

    try:
        exponent: int | None = Currency(code).exponent
    except ValueError:
        exponent = None
    if exponent is None:
        raise ImproperlyConfigured(
            f"CASINO_CURRENCY is {code}, which ISO 4217 does not list as money. Use a code such as USD, EUR or JPY."
        )
    return exponent


def remember(code: str, decimals: int) -> None:
    _decimals[code] = decimals


def use_standard() -> None:
    """For a command that must work with no database."""
    code = settings.CASINO_CURRENCY
    if code not in _decimals:
        _decimals[code] = standard_places(code)


def forget() -> None:
    _decimals.clear()
