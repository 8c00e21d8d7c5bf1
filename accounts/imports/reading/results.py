"""What reading a file takes and gives. All of it can be stored as JSON."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple, Self

from accounts.core.sheets.errors import UnreadableError

_SHOWN_CHARACTERS = 40


class CellError(ValueError):
    """Says why a cell cannot be read, and what to do about it."""


@dataclass
class Choices:
    """What a person has decided, where the file does not say."""

    columns: dict[str, str] = field(default_factory=dict)
    """The field that each heading holds. An empty one leaves the column out."""
    date_orders: dict[str, str] = field(default_factory=dict)
    """By field."""
    decimal_mark: str = ""
    sheet: str = ""
    encoding: str = ""


class Player(NamedTuple):
    row: int
    username: str
    email: str = ""
    name: str = ""
    date_of_birth: date | None = None
    member_number: str = ""
    balance: int = 0
    excluded_until: date | None = None


class Problem(NamedTuple):
    row: int | None
    """As a spreadsheet numbers it. None stands for the whole file."""
    column: str | None
    message: str

    @classmethod
    def of_file(cls, error: UnreadableError) -> Self:
        return cls(error.line, None, str(error))


class Column(NamedTuple):
    heading: str
    field: str
    """Empty if the column is left out."""
    examples: list[str]


@dataclass
class Reading:
    players: list[Player] = field(default_factory=list)
    """Only the rows that have no error."""
    errors: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was left out or assumed, for the person to check. They never quote a player's details."""
    columns: list[Column] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    """What the file leaves open: a field of dates, "decimal_mark", "sheet" or "encoding"."""
    sheets: list[str] = field(default_factory=list)

    @property
    def total(self) -> int:
        return sum(player.balance for player in self.players)

    @property
    def excluded_count(self) -> int:
        return sum(player.excluded_until is not None for player in self.players)

    @property
    def cautions(self) -> list[str]:
        """The errors about columns that are left out, which saying so will clear."""
        left_out = {column.heading for column in self.columns if not column.field}
        return [problem.message for problem in self.errors if problem.column in left_out]

    def refuse(self, problems: list[Problem]) -> None:
        rows = {problem.row for problem in problems}
        self.players = [player for player in self.players if player.row not in rows]
        self.errors = sorted([*self.errors, *problems], key=lambda problem: problem.row or 0)

    def as_json(self) -> dict[str, Any]:
        """Dates are text already, so that a row in hand reads like one from the database."""
        players = [[str(each) if isinstance(each, date) else each for each in row] for row in self.players]
        return vars(self) | {"players": players}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        rows: dict[str, Any] = {
            "players": [_stored_player(*values) for values in stored["players"]],
            "errors": [Problem(*values) for values in stored["errors"]],
            "columns": [Column(*values) for values in stored["columns"]],
        }
        return cls(**stored | rows)


def _stored_player(*values: Any) -> Player:
    row, username, email, name, born, member_number, balance, until = values
    born, until = (day and date.fromisoformat(day) for day in (born, until))
    return Player(row, username, email, name, born, member_number, balance, until)


def shown(text: str) -> str:
    return repr(text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}...")
