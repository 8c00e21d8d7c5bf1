"""Brings open pages up to date when something changes for the whole house."""

from baccarat.models import Table
from baccarat.rounds import announcements


def announce_all(**_: object) -> None:
    for table_id in Table.objects.values_list("pk", flat=True):
        announcements.announce(table_id)
