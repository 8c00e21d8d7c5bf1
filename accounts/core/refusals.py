"""The one family of expected refusals. Each has a stable code, and the values that explain it."""

from collections.abc import Mapping
from enum import StrEnum, auto
from http import HTTPStatus

from django.utils.translation import gettext

from accounts.core import wording


class Code(StrEnum):
    # The request itself is wrong.
    INVALID = auto()
    INVALID_AMOUNT = auto()
    KEY_REQUIRED = auto()
    KEY_REUSED = auto()
    BET_NOT_OFFERED = auto()
    BELOW_MINIMUM = auto()
    ABOVE_MAXIMUM = auto()
    OPPOSITE_BETS = auto()
    MAIN_BET_REQUIRED = auto()
    WRONG_CARDS = auto()
    # The caller may not.
    FORBIDDEN = auto()
    OWN_REQUEST = auto()
    PLAYER_BLOCKED = auto()
    NOT_VERIFIED = auto()
    TABLE_RESERVED = auto()
    PARTNER_SUSPENDED = auto()
    NOT_FOUND = auto()
    # Not as things stand.
    INSUFFICIENT_FUNDS = auto()
    SIDE_BETS_CLOSED = auto()
    RULES_CHANGED = auto()
    SHOE_CHANGED = auto()
    SHOE_BEGUN = auto()
    BETTING_CLOSED = auto()
    TABLE_CLOSED = auto()
    DIFFERENTIAL = auto()
    WRONG_MODE = auto()
    WRONG_STATE = auto()
    LIMIT_REACHED = auto()
    COOLING_OFF = auto()
    REALITY_CHECK = auto()
    AT_ANOTHER_TABLE = auto()
    CURSOR_LOST = auto()
    TOO_MANY = auto()
    TOO_FAST = auto()
    TOO_OFTEN = auto()
    THROTTLED = auto()
    BUSY = auto()


_STATUS = {
    **dict.fromkeys(
        (Code.INVALID, Code.INVALID_AMOUNT, Code.KEY_REQUIRED, Code.BET_NOT_OFFERED), HTTPStatus.BAD_REQUEST
    ),
    **dict.fromkeys(
        (Code.KEY_REUSED, Code.BELOW_MINIMUM, Code.ABOVE_MAXIMUM, Code.WRONG_CARDS),
        HTTPStatus.UNPROCESSABLE_ENTITY,
    ),
    **dict.fromkeys((Code.FORBIDDEN, Code.OWN_REQUEST, Code.PLAYER_BLOCKED), HTTPStatus.FORBIDDEN),
    **dict.fromkeys((Code.OPPOSITE_BETS, Code.MAIN_BET_REQUIRED), HTTPStatus.UNPROCESSABLE_ENTITY),
    **dict.fromkeys((Code.NOT_VERIFIED, Code.TABLE_RESERVED, Code.PARTNER_SUSPENDED), HTTPStatus.FORBIDDEN),
    Code.NOT_FOUND: HTTPStatus.NOT_FOUND,
    **dict.fromkeys((Code.TOO_FAST, Code.TOO_OFTEN, Code.THROTTLED), HTTPStatus.TOO_MANY_REQUESTS),
}


class Refusal(Exception):
    """Raising one inside an action rolls back everything the action did.

    It carries a message with named gaps, and the values that fill them. They become a sentence only when a page,
    the API or a command reads `detail`, so the reader's language words all of it. Pass raw values: see `wording.of`.

    >>> Refusal(Code.WRONG_STATE, "{table} is paused.", table="Salon").detail
    'Salon is paused.'
    """

    def __init__(
        self,
        code: Code,
        detail: str,
        *,
        field: str = "",
        facts: Mapping[str, object] | None = None,
        **values: object,
    ) -> None:
        super().__init__(detail)
        self.code = code
        self.message = detail
        self.field = field
        """The input or betting spot at fault, where there is one."""
        self.facts = facts or {}
        """The values that programs get too, as further members of the JSON problem."""
        self.values = values

    def __str__(self) -> str:
        return self.detail

    @property
    def detail(self) -> str:
        message = gettext(self.message)
        if not self.values:
            return message
        return message.format_map({name: wording.of(value) for name, value in self.values.items()})

    @property
    def status(self) -> int:
        return _STATUS.get(self.code, HTTPStatus.CONFLICT)
