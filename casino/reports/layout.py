"""What kinds and writers agree on: typed columns, rows and totals."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from fractions import Fraction
from typing import Any

from casino.reports.models import Report

Row = Mapping[str, Any]
"""Values by column name. None is an empty cell."""


class Type(Enum):
    TEXT = auto()
    ID = auto()
    COUNT = auto()
    AMOUNT = auto()
    """In minor units."""
    PERCENT = auto()
    """A Decimal with four places."""
    DAY = auto()
    TIME = auto()
    FLAG = auto()


class Fold(Enum):
    """A group of columns that the page shows only when asked. The files have them all."""

    COUNTS = "Counts"
    SPOTS = "Stakes by spot"
    DETAILS = "Other columns"


@dataclass(frozen=True)
class Column:
    name: str
    type: Type
    meaning: str
    summed: bool = False
    total_on: Callable[[Report], date] | None = None
    """For a balance: the one gaming_day whose rows make its total."""
    fold: Fold | None = None
    label: str = ""
    """Its heading on the page, if its name would not do."""
    total_heading: str = ""
    """For a total that needs other words than a row does."""
    links_to: str = ""
    """The label of the model whose record page an id opens."""
    is_prose: bool = False
    """Free text, which needs a wide column."""
    exact_in: str = ""
    """For a rounded amount: the row's key for its exact value. The total adds those, and is rounded once."""

    @property
    def heading(self) -> str:
        words = self.name.replace("_", " ").capitalize().replace("rtp", "RTP").replace("Rtp", "RTP")
        return self.label or words

    @property
    def rows_sum(self) -> str:
        """Where the totals keep the sum of a rounded amount's cells."""
        return f"{self.name}_in_rows"

    @property
    def is_figure(self) -> bool:
        return self.type in (Type.COUNT, Type.AMOUNT, Type.PERCENT)


def count(name: str, meaning: str, **options: Any) -> Column:
    return Column(name, Type.COUNT, meaning, summed=True, **options)


def amount(name: str, meaning: str, **options: Any) -> Column:
    return Column(name, Type.AMOUNT, meaning, summed=True, **options)


FLAG_TEXT = {True: "yes", False: "no"}
TOTAL_LABELS = {False: "Total", True: "Test players"}
"""By whether the play is test play. They are also the keys of a stored report's totals."""
PLAYER = Column("player", Type.TEXT, "The player's username.")
CURRENCY = Column("currency", Type.TEXT, "The currency of the amounts.")
TEST_PLAYER = Column("test_player", Type.FLAG, "Whether this is test play, which stays out of the total.")


@dataclass(frozen=True)
class Kind:
    """One sort of report. Its columns include TEST_PLAYER, and the first of them is not summed."""

    name: str
    title: str
    columns: Sequence[Column]
    rows: Callable[[Report], Generator[Row, None, None]]
    """Called inside one snapshot of the database."""
    expected_rows: Callable[[Report], int]
    """A cheap estimate, for the progress bar."""
    by_table: bool = True
    """Whether it can be narrowed to one table."""
    by_player: bool = True
    formats: Sequence[str] = (Report.Format.XLSX, Report.Format.CSV)
    groupings: Sequence[str] = ()
    """The values that `group_by` may take. The first is the default."""
    daily: bool = True
    """Whether closing a day makes its workbook."""
    also_for: str = ""
    """A permission whose holders may ask for and read this kind, though they have no right to the others."""
    check: Callable[[date, date], None] | None = None
    """Raises a Refusal if it cannot be made from that first day to that last."""
    lead: Sequence[str] = ()
    """The columns that the page shows at first, in order. If none is named, it shows them all."""
    links: Callable[[Row], dict[str, str]] = lambda row: {}
    """Addresses to offer beside a row, by label."""
    counts_note: str = ""
    """What the totals of its counts count."""
    caveats: Callable[[date, date], Mapping[str, str]] = lambda first, last: {}
    """What a reader should know about those days, by label. One that is empty does not apply."""
    prepare: Callable[[Report], None] | None = None
    """Called before each attempt, on the primary and outside any transaction."""


class Totals:
    """Running sums, with test play apart."""

    def __init__(self, kind: Kind, report: Report) -> None:
        self.days = {column.name: column.total_on(report) for column in kind.columns if column.total_on}
        self.rows = 0
        # For each sum, the key of the row's value that it adds up.
        self._sources = {
            column.name: column.exact_in or column.name for column in kind.columns if column.summed
        } | {column.rows_sum: column.name for column in kind.columns if column.exact_in}
        self._sums: dict[bool, dict[str, int | Fraction]] = {False: dict.fromkeys(self._sources, 0)}

    def add(self, row: Row) -> None:
        is_test = row[TEST_PLAYER.name]
        self.rows += 1
        if is_test not in self._sums:
            self._sums[is_test] = dict.fromkeys(self._sources, 0)
        sums = self._sums[is_test]
        for name, source in self._sources.items():
            if name not in self.days or self.days[name] == row["gaming_day"]:
                sums[name] += row[source]

    def lines(self) -> dict[bool, dict[str, int]]:
        """Keyed by whether the line is for test play."""
        return {
            is_test: {name: round(total) for name, total in sums.items()}
            for is_test, sums in self._sums.items()
        }
