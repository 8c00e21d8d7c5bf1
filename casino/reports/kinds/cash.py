"""Cash: a row for each deposit, withdrawal and adjustment that was asked for or decided in the period."""

from collections.abc import Generator

from django.conf import settings
from django.db.models import Q

from accounts.models import CashMovement
from casino.reports.kinds.common import PARTNER, PARTNER_NAME, TRANSFERS, fetch
from casino.reports.layout import CURRENCY, PLAYER, TEST_PLAYER, Column, Kind, Row, Type, amount
from casino.reports.models import Report

COLUMNS = [
    Column("gaming_day", Type.DAY, "The day of its decision or, if it was still pending, of its request."),
    PLAYER,
    Column("kind", Type.TEXT, "deposit, withdrawal or adjustment."),
    Column(
        "tender",
        Type.TEXT,
        "cash, bank, card, other or partner; empty for an adjustment, or if none was named.",
    ),
    Column("amount", Type.AMOUNT, "What was asked for. Only an adjustment can be negative."),
    Column("status", Type.TEXT, "pending, done or declined, at the end of the period."),
    Column("reference", Type.TEXT, "The cashier's reference."),
    amount("deposits", "The amount, if this deposit was credited."),
    amount("withdrawals", "Taken from the wallet by a request in the period, less put back by a decline."),
    amount("paid_withdrawals", "The amount, if this withdrawal was paid."),
    amount("adjustments", "The amount, if this adjustment was approved."),
    CURRENCY,
    Column("movement", Type.ID, "The movement's number.", links_to="accounts.cashmovement"),
    Column("requested_day", Type.DAY, "The gaming day of the request, which may be before the period."),
    Column("requested_at", Type.TIME, "When it was asked for, in the casino's time zone."),
    Column("requested_by", Type.TEXT, "Who asked: a cashier, or the player."),
    Column("cashier", Type.TEXT, "Who took it up at the desk."),
    Column("decided_at", Type.TIME, "When it was done or declined."),
    Column("decided_by", Type.TEXT, "Who decided. It is the player if they cancelled a withdrawal."),
    Column("import", Type.ID, "The number of the import that brought in this opening balance."),
    TEST_PLAYER,
    PARTNER,
    Column("transfer", Type.TEXT, "The id that the partner gave this transfer."),
    *TRANSFERS,
]

# What happened after the period is hidden, so that a closed period always gives the same rows.
_QUERY = f"""
    SELECT CASE WHEN is_decided THEN decided_day ELSE requested_day END AS gaming_day,
        person.username AS player, kind, CASE WHEN at_desk THEN nullif(tender, '') END AS tender, amount,
        CASE WHEN is_decided THEN status ELSE 'pending' END AS status,
        CASE WHEN at_desk OR kind <> 'withdrawal' THEN nullif(reference, '') END AS reference,
        amount * (is_done AND kind = 'deposit')::int AS deposits,
        amount * (kind = 'withdrawal')::int
            * ((requested_day >= %(first)s)::int - (is_decided AND NOT is_done)::int) AS withdrawals,
        amount * (is_done AND kind = 'withdrawal')::int AS paid_withdrawals,
        amount * (is_done AND kind = 'adjustment')::int AS adjustments,
        %(currency)s::text AS currency, cash.id AS movement, requested_day, requested_at,
        requester.username AS requested_by, CASE WHEN at_desk THEN cashier.username END AS cashier,
        CASE WHEN is_decided THEN decided_at END AS decided_at,
        CASE WHEN is_decided THEN decider.username END AS decided_by,
        player_import_id AS import, is_test AS test_player, {PARTNER_NAME}, transfer,
        amount * (direction IS NOT DISTINCT FROM 'in')::int AS transfers_in,
        amount * (direction IS NOT DISTINCT FROM 'out')::int AS transfers_out
    FROM accounts_cashmovement cash
    CROSS JOIN LATERAL (
        SELECT (decided_day <= %(last)s) IS TRUE AS is_decided,
            (decided_day <= %(last)s AND status = 'done') IS TRUE AS is_done,
            least(desk_day, decided_day) <= %(last)s AS at_desk
    ) by_then
    JOIN accounts_user person ON person.id = wallet_id
    JOIN accounts_user requester ON requester.id = requested_by_id
    LEFT JOIN accounts_user cashier ON cashier.id = cashier_id
    LEFT JOIN accounts_user decider ON decider.id = decided_by_id
    LEFT JOIN accounts_openingbalance imported ON imported.cash_id = cash.id
    LEFT JOIN (SELECT cash_id, external_id AS transfer, direction FROM partners_transfer) moved
        ON moved.cash_id = cash.id
    WHERE (requested_day BETWEEN %(first)s AND %(last)s OR decided_day BETWEEN %(first)s AND %(last)s)
        AND (%(player)s::bigint IS NULL OR cash.wallet_id = %(player)s)
    ORDER BY 1, cash.id
"""


def rows(report: Report) -> Generator[Row, None, None]:
    with fetch(_QUERY, report, currency=settings.CASINO_CURRENCY) as found:
        yield from found


def expected_rows(report: Report) -> int:
    period = (report.first_day, report.last_day)
    movements = CashMovement.objects.filter(Q(requested_day__range=period) | Q(decided_day__range=period))
    return (movements.filter(wallet=report.player_id) if report.player_id else movements).count()


KIND = Kind(
    "cash",
    "Cash movements",
    COLUMNS,
    rows,
    expected_rows,
    by_table=False,
    daily=False,
    lead=[
        "player",
        "gaming_day",
        "kind",
        "amount",
        "status",
        "tender",
        "reference",
        "cashier",
        "decided_by",
        "movement",
    ],
)
