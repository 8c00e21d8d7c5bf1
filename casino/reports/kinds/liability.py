"""Liability: what the house owed each player at the period's last cut-off."""

from collections.abc import Generator

from django.conf import settings

from casino.reports.kinds.common import (
    CARRIED_BETS,
    OF_PLAYER,
    PARTNER,
    PARTNER_NAME,
    fetch,
    last_day_begun,
    wallet_count,
)
from casino.reports.layout import CURRENCY, PLAYER, TEST_PLAYER, Column, Kind, Row, Type, amount
from casino.reports.models import Report

COLUMNS = [
    Column(
        "gaming_day", Type.DAY, "The period's last day, read at its cut-off or, if it is still running, now."
    ),
    PLAYER,
    amount("balance", "The wallet's balance. A void or a correction can leave it negative."),
    amount("open_stakes", "Stakes on rounds that were neither settled nor void."),
    amount("held_withdrawals", "Withdrawals that were requested, but neither paid nor declined."),
    amount("liability", "balance + open_stakes + held_withdrawals."),
    amount(
        "overdrawn", "What a negative balance owes the house. Add it to liability for the gross sum owed."
    ),
    CURRENCY,
    TEST_PLAYER,
    PARTNER,
]

_QUERY = f"""
    WITH holdings AS (
        SELECT wallet_id AS player_id, is_test, amount AS balance, 0 AS open_stakes, 0 AS held_withdrawals
        FROM accounts_entry WHERE gaming_day <= %(last)s
        UNION ALL
        SELECT player_id, is_test, 0, stake, 0 FROM ({CARRIED_BETS}) bets
        WHERE coalesce(decided_day, 'infinity') > %(last)s
        UNION ALL
        SELECT wallet_id, is_test, 0, 0, amount FROM accounts_cashmovement
        WHERE kind = 'withdrawal' AND requested_day <= %(last)s AND coalesce(decided_day, 'infinity') > %(last)s
    ), owed AS (
        SELECT player_id, is_test AS test_player,
            sum(balance)::bigint AS balance,
            sum(open_stakes)::bigint AS open_stakes,
            sum(held_withdrawals)::bigint AS held_withdrawals
        FROM holdings WHERE {OF_PLAYER} GROUP BY player_id, is_test
    )
    SELECT owed.*, username AS player, balance + open_stakes + held_withdrawals AS liability,
        greatest(-balance, 0) AS overdrawn, {PARTNER_NAME}
    FROM owed JOIN accounts_user person ON person.id = player_id
    WHERE (balance, open_stakes, held_withdrawals) <> (0, 0, 0)
    ORDER BY player_id, test_player
"""


def rows(report: Report) -> Generator[Row, None, None]:
    day = last_day_begun(report)
    if day < report.first_day:
        return
    with fetch(_QUERY, report, last=day) as found:
        for row in found:
            yield row | {"gaming_day": day, "currency": settings.CASINO_CURRENCY}


KIND = Kind("liability", "Player liability", COLUMNS, rows, wallet_count, by_table=False)
