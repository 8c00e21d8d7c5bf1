"""Wallet movements, from the ledger: a row for each player and day with a balance or a movement."""

from collections.abc import Generator

from django.conf import settings

from casino.reports.kinds.common import (
    CARRIED_BETS,
    OF_PLAYER,
    PARTNER,
    PARTNER_NAME,
    TRANSFERS,
    fetch,
    first_day,
    last_day_begun,
    wallet_count,
)
from casino.reports.layout import CURRENCY, PLAYER, TEST_PLAYER, Column, Kind, Row, Type, amount
from casino.reports.models import Report

COLUMNS = [
    Column("gaming_day", Type.DAY, "The day on which the money moved."),
    PLAYER,
    amount("opening", "The balance as the day began. Its total is the first day's.", total_on=first_day),
    amount("deposits", "Paid in."),
    amount("withdrawals", "Taken out on request, less those declined and put back that day."),
    amount("stakes", "All bets placed, whether or not they settled that day."),
    amount("returns", "Pay-outs and pushes, stakes included. A correction's new pay-outs count too."),
    amount(
        "reversals",
        "What voids, corrections and taken-back bets gave to the wallet or, if negative, took from it.",
    ),
    amount("adjustments", "Approved adjustments and opening balances; negative if they took money."),
    amount(
        "closing",
        "opening + deposits − withdrawals − stakes + returns + reversals + adjustments. "
        "Its total is the last day's.",
        total_on=last_day_begun,
    ),
    amount("open_stakes_change", "Stakes still open at the cut-off, less those open as the day began."),
    amount("house_win", "stakes − returns − reversals − open_stakes_change."),
    CURRENCY,
    TEST_PLAYER,
    amount("corrections", "The part of returns + reversals that came from corrected cards."),
    amount("opening_balances", "The part of adjustments that an import brought in."),
    PARTNER,
    *TRANSFERS,
]
_FLOWS = (
    "deposits",
    "withdrawals",
    "stakes",
    "returns",
    "reversals",
    "adjustments",
    "open_stakes_change",
    "corrections",
    "opening_balances",
    "transfers_in",
    "transfers_out",
)

_QUERY = f"""
    WITH moves AS (
        SELECT wallet_id AS player_id, is_test, gaming_day AS day, kind, amount,
            correction_id IS NOT NULL AS is_correction, player_import_id IS NOT NULL AS is_imported,
            transfer.id IS NOT NULL AS is_transfer
        FROM accounts_entry LEFT JOIN accounts_openingbalance USING (cash_id)
        LEFT JOIN (SELECT id, cash_id FROM partners_transfer) transfer USING (cash_id) WHERE gaming_day <= %(last)s
        UNION ALL
        SELECT player_id, is_test, day, 'open', amount, false, false, false
        FROM ({CARRIED_BETS}) bets, LATERAL (VALUES (placed_day, stake), (decided_day, -stake)) flow (day, amount)
        WHERE day BETWEEN %(first)s AND %(last)s
    ), daily AS (
        -- Everything before the period is added up as the day before it, which gives the opening balance.
        SELECT player_id, is_test, greatest(day, %(first)s::date - 1) AS day,
            sum(amount * (kind <> 'open')::int) AS change,
            sum(amount * (kind = 'deposit')::int)::bigint AS deposits,
            sum(-amount * (kind IN ('withdrawal', 'release'))::int)::bigint AS withdrawals,
            sum(-amount * (kind = 'stake')::int)::bigint AS stakes,
            sum(amount * (kind = 'payout')::int)::bigint AS returns,
            sum(amount * (kind = 'reversal')::int)::bigint AS reversals,
            sum(amount * (kind = 'adjustment')::int)::bigint AS adjustments,
            sum(amount * (kind = 'open')::int)::bigint AS open_stakes_change,
            sum(amount * is_correction::int)::bigint AS corrections,
            sum(amount * is_imported::int)::bigint AS opening_balances,
            sum(amount * (is_transfer AND kind = 'deposit')::int)::bigint AS transfers_in,
            sum(-amount * (is_transfer AND kind = 'withdrawal')::int)::bigint AS transfers_out
        FROM moves WHERE {OF_PLAYER} GROUP BY 1, 2, 3
    ), running AS (
        SELECT daily.*, (sum(change) OVER wallet)::bigint AS closing,
            lead(day, 1, %(last)s::date + 1) OVER wallet AS next_day
        FROM daily WINDOW wallet AS (PARTITION BY player_id, is_test ORDER BY day)
    )
    -- A balance is carried through the idle days up to its next movement.
    SELECT day + idle_days AS gaming_day, idle_days, username AS player, is_test AS test_player,
        {PARTNER_NAME}, change::bigint, closing, {", ".join(_FLOWS)}
    FROM running JOIN accounts_user person ON person.id = player_id,
        generate_series(0, CASE WHEN closing = 0 THEN 0 ELSE next_day - day - 1 END) idle_days
    WHERE day + idle_days >= %(first)s
    ORDER BY gaming_day, player_id, is_test
"""


def rows(report: Report) -> Generator[Row, None, None]:
    no_movement = dict.fromkeys((*_FLOWS, "change"), 0)
    with fetch(_QUERY, report, last=last_day_begun(report)) as balances:
        for found in balances:
            row = found | no_movement if found["idle_days"] else found
            yield row | {
                "opening": row["closing"] - row["change"],
                "house_win": row["stakes"] - row["returns"] - row["reversals"] - row["open_stakes_change"],
                "currency": settings.CASINO_CURRENCY,
            }


def expected_rows(report: Report) -> int:
    return wallet_count(report) * max((last_day_begun(report) - report.first_day).days + 1, 0)


KIND = Kind("wallets", "Wallet movements", COLUMNS, rows, expected_rows, by_table=False)
