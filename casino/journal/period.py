"""The journal of a period. Call it inside one snapshot of the database."""

from collections.abc import Iterator
from datetime import date

from casino.journal import chart, entries, movements
from casino.revenue import reading
from casino.revenue.scope import Scope


def journal(
    first: date, last: date, player_id: int | None = None
) -> Iterator[tuple[date, entries.JournalEntry]]:
    moved = movements.by_day(first, last, player_id)
    revenue = reading.grouped(Scope(first, last, player=player_id), "day")
    partners = chart.partners()
    for day in sorted({*moved, *revenue}):
        for entry in entries.of_day(moved[day], revenue[day].tax if day in revenue else 0, partners):
            yield day, entry
