"""A shared table deals for as long as someone is watching it."""

from accounts.core.actions import action
from accounts.core.sql import prepared
from baccarat.models import Table
from baccarat.play import shared

_WAITING = """
    SELECT 1 FROM baccarat_round round JOIN baccarat_table ON baccarat_table.id = round.table_id
    WHERE table_id = %s::bigint AND status = 'open' AND due_at IS NULL AND mode = 'shared'
"""


def start_clock(table_id: int) -> bool:
    """Start the table's betting clock if it is idle. Returns False, and does not wait, if the table is locked."""
    return not prepared.rows(_WAITING, [table_id]) or _start_unless_locked(table_id)


@action
def _start_unless_locked(table_id: int) -> bool:
    if not Table.objects.select_for_update(no_key=True, skip_locked=True).filter(pk=table_id).exists():
        return False
    shared.start_clock(table_id)
    return True
