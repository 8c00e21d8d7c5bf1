"""Reads and checks each field of a player."""

import re
from datetime import date, timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from accounts.core import money
from accounts.core.sheets.workbooks import text_of
from accounts.core.typed import numerals
from accounts.identity import addresses, signup
from accounts.imports.reading.amounts import Amounts
from accounts.imports.reading.dates import Dates
from accounts.imports.reading.grids import Cell
from accounts.imports.reading.layout import Layout, is_empty
from accounts.imports.reading.results import CellError, Choices, shown
from accounts.models import PlayerRecord, User
from accounts.models.people import validate_name
from accounts.protection import breaks

_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0_]+[!?]|##+)")
_IN_POWERS = re.compile(r"[0-9][.,][0-9]+E\+[0-9]+")
_EXACT_DIGITS = 15
_FOR_EVER = re.compile("permanent(ly)?|indefinite(ly)?|for ?ever|life(time)?|永久", re.IGNORECASE)
_NOT_EXCLUDED = ("no", "none", "false", "not excluded")


class Fields:
    def __init__(self, layout: Layout, choices: Choices, today: date) -> None:
        self.today = today
        # An exclusion that ends in '99 is taken to be still to come.
        latest = {"date_of_birth": today.year, "excluded_until": today.year // 100 * 100 + 99}
        self.dates = {
            field: Dates(layout.cells_of(field), year, choices.date_orders.get(field, ""))
            for field, year in latest.items()
        }
        self.amounts = Amounts(layout.cells_of("balance"), choices.decimal_mark)

    def read(self, field: str, cell: Cell) -> Any:
        """None if the cell is empty."""
        if field == "balance" and text_of(cell).lower() == "n/a":
            raise CellError("The balance is not given. Type it in, or leave the cell empty if it is zero.")
        if field != "username" and is_empty(cell):
            return None
        if isinstance(cell, str) and _SPREADSHEET_ERROR.fullmatch(cell):
            raise CellError(
                f"The cell has a spreadsheet's error, or a formula with no result: {shown(cell)}. Type the value in."
            )
        match field:
            case "username":
                return _username(cell)
            case "email":
                return _email(cell)
            case "member_number":
                return _line(numerals.plain(_identifier(cell)), PlayerRecord, "member_number")
            case "date_of_birth":
                return self._date_of_birth(cell)
            case "balance":
                return self._balance(cell)
            case "excluded_until":
                return self._excluded_until(cell)
        return legal_name(text_of(cell))

    def _date_of_birth(self, cell: Cell) -> date:
        born = self.dates["date_of_birth"].read(cell)
        years = signup.age(born, self.today)
        if not 0 <= years <= signup.OLDEST:
            raise CellError(f"{born} cannot be a date of birth. Check the year.")
        if years < settings.CASINO_MINIMUM_AGE:
            raise CellError(
                f"Born on {born}, this person is under the minimum age of {settings.CASINO_MINIMUM_AGE}. "
                "Correct the date, or remove the row."
            )
        return born

    def _balance(self, cell: Cell) -> int:
        amount = self.amounts.read(cell)
        if amount < 0:
            raise CellError(
                f"{money.display(amount)} is negative, and a wallet cannot open in debt. "
                "Put 0, and collect the debt separately."
            )
        return amount

    def _excluded_until(self, cell: Cell) -> date | None:
        latest, text = self.today + timedelta(breaks.LONGEST), text_of(cell)
        if text.lower() in _NOT_EXCLUDED:
            return None
        return latest if _FOR_EVER.fullmatch(text) else min(self.dates["excluded_until"].read(cell), latest)


def legal_name(text: str) -> str:
    return _line(text, PlayerRecord, "legal_name")


def _username(cell: Cell) -> str:
    if is_empty(cell) and text_of(cell).lower() != "null":
        raise CellError("The username is missing. Give the player one, or remove the row.")
    name = _line(User.normalize_username(_identifier(cell)), User, "username")
    try:
        validate_name(name)
    except ValidationError as error:
        raise CellError(f"{shown(name)} cannot be a username. {error.messages[0]}") from None
    return name


def _email(cell: Cell) -> str:
    address = addresses.normalise(_line(text_of(cell).removeprefix("mailto:"), User, "email"))
    try:
        validate_email(address)
    except ValidationError:
        raise CellError(
            f"{shown(text_of(cell))} is not an email address. Correct it, or leave the cell empty."
        ) from None
    return address


def _identifier(cell: Cell) -> str:
    """Text that a spreadsheet may have taken for a number or a date."""
    text = text_of(cell)
    is_inexact = isinstance(cell, float) and (not cell.is_integer() or len(text) > _EXACT_DIGITS)
    if isinstance(cell, date) or is_inexact or _IN_POWERS.fullmatch(text):
        raise CellError(
            f"A spreadsheet has changed this to {shown(text)}. Format the column as text, and enter it again."
        )
    return text


def _line(text: str, model: Any, field: str) -> str:
    if len(text) > (most := model._meta.get_field(field).max_length):
        raise CellError(f"{shown(text)} is longer than {most} characters. Shorten it.")
    # Persian and Indian names are written with joiners.
    if not re.sub("[\u200c\u200d]", "", text).isprintable() or "\ufffd" in text:
        raise CellError(f"{shown(text)} has a character that cannot be shown. Check the file's encoding.")
    return text
