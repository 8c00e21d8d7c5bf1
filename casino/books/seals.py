"""Checks that no sealed day has changed."""

from collections.abc import Iterator, Sequence
from datetime import date

from casino.books.differences import Difference
from casino.seals import checking


def check_seals(copied: Sequence[date] | None, since: date = date.min) -> Iterator[Difference]:
    if copied is None:
        yield Difference("The seals", "cannot be checked, since the file storage does not answer")
        return
    for fault in checking.faults(copied, since):
        yield Difference(f"Day {fault.day}", fault.problem)
