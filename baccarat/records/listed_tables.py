"""Every table that the lobby lists, each with its newest round, in one statement."""

from accounts.core.sql import prepared
from baccarat.models import Round, Table

# The table is matched as a range, or PostgreSQL may scan back by id through every newer round.
_READ = f"""
    SELECT {prepared.columns(Table)}, {prepared.columns(Round)} FROM baccarat_table
    LEFT JOIN LATERAL (
        SELECT * FROM baccarat_round
        WHERE table_id BETWEEN baccarat_table.id AND baccarat_table.id AND baccarat_table.mode <> 'private'
        ORDER BY table_id DESC, id DESC LIMIT 1
    ) baccarat_round ON true
    WHERE baccarat_table.state <> 'closed' ORDER BY baccarat_table.id
"""


def with_newest_rounds() -> list[tuple[Table, Round | None]]:
    """A private table's rounds are its players' own, so it has none here."""
    listed = []
    for values in prepared.rows(_READ):
        table, round = prepared.instances([Table, Round], values)
        if round:
            round.table = table
        listed.append((table, round))
    return listed
