"""A dealer table's optional countdown, which closes betting with no grace.

The deadline itself refuses slips, so it holds with no runner. Whoever next locks the table records the closing, and
must do so before acting on the round's status, since the dealer may already have drawn a card.
"""

from datetime import datetime, timedelta

from accounts.calendar import days
from baccarat.models import Round, Table
from baccarat.rounds import announcements


def deadline(table: Table, now: datetime) -> datetime | None:
    """For a round that opens now. It never moves afterwards, whatever happens to the table's settings."""
    has_one = table.mode == Table.Mode.DEALER and table.countdown
    return now + timedelta(seconds=table.betting_seconds) if has_one else None


def close_if_due(round: Round) -> None:
    """The caller holds the table's lock, as it does for `close`."""
    is_counting = round.table.mode == Table.Mode.DEALER and round.status == Round.Status.OPEN
    if is_counting and round.due_at and round.due_at <= days.now():
        close(round)


def close(round: Round) -> None:
    round.status, round.due_at = Round.Status.CLOSED, None
    round.save(update_fields=["status", "due_at"])
    announcements.announce(round.table_id)


def is_untouched(round: Round) -> bool:
    """Whether the countdown closed the round, and no dealer has done anything with it since."""
    return (
        round.table.mode == Table.Mode.DEALER and round.status == Round.Status.CLOSED and not round.dealer_id
    )
