"""A shared or dealer table as it stands, in one statement. Live pages read this for every card and every bet."""

from datetime import datetime
from typing import NamedTuple

from accounts.calendar import days
from accounts.core.sql import prepared
from baccarat.models import Round, Shoe, Table

_READ = f"""
    SELECT clock_timestamp(),
        (SELECT (stopped_reason <> '', show_patterns, accounts_brand)::text
            FROM accounts_house LEFT JOIN accounts_brand ON true),
        {prepared.columns(Table)}, {prepared.columns(Round)}, {prepared.columns(Shoe)}
    FROM baccarat_table
    LEFT JOIN baccarat_round
        ON baccarat_round.table_id = baccarat_table.id AND baccarat_round.status IN ('open', 'closed')
    LEFT JOIN LATERAL (SELECT * FROM baccarat_shoe WHERE id = shoe_id LIMIT 1) baccarat_shoe ON true
    WHERE baccarat_table.id = %s::bigint
"""


class TableNow(NamedTuple):
    now: datetime
    table: Table
    round: Round | None
    setting: object
    """Stays equal for as long as nothing changes but the status, cards, stakes and clock of the round in play."""


def read(table_id: int) -> TableNow:
    ((now, of_house, *values),) = prepared.rows(_READ, [table_id])
    table, round, shoe = prepared.instances([Table, Round, Shoe], values)
    if round is None:
        return TableNow(now, table, None, None)
    round.table, round.shoe = table, shoe
    of_table, of_shoe = values[: len(Table._meta.concrete_fields)], values[-len(Shoe._meta.concrete_fields) :]
    # The last shoe's roads come down when betting closes on a new shoe's first round.
    phase = None if shoe.rounds_dealt else round.status
    setting = days.day_of(now), of_house, of_table, of_shoe, round.pk, phase
    return TableNow(now, table, round, setting)
