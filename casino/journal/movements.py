"""What real players' money did on each gaming day, from the bets, the cash movements and partners' transfers.

Reconciliation holds those to the ledger. Each date is written only once, so a closed day's sums never change.
"""

from collections import Counter, defaultdict
from datetime import date

from accounts.core.sql.snapshots import stream
from accounts.models import CashMovement

Movements = Counter[tuple[str, str]]
"""Amounts by what happened and, for a deposit or a paid withdrawal, its tender. For a transfer, that is its
partner's id."""

_IN_PERIOD = "BETWEEN %(first)s AND %(last)s"
_REAL = "NOT is_test AND (%(player)s::bigint IS NULL OR {} = %(player)s)"

_QUERY = f"""
    SELECT day, name, tender, sum(amount)::bigint AS amount FROM (
        SELECT day, name, '' AS tender, amount FROM (
            SELECT placed_day, settled_day, voided_day, sum(stake) AS stake, sum(returned) AS returned
            FROM baccarat_bet
            WHERE {_REAL.format("player_id")} AND (
                settled_day {_IN_PERIOD} OR voided_day {_IN_PERIOD}
                -- This matches the partial index of carried bets. Other bets settled on the day they were placed.
                OR placed_day {_IN_PERIOD} AND (settled_day IS NULL OR settled_day > placed_day)
            )
            GROUP BY placed_day, settled_day, voided_day
        ) bets, LATERAL (VALUES
            (placed_day, 'placed', stake, true),
            (voided_day, 'refunded', stake, settled_day IS NULL),
            (settled_day, 'settled', stake, true),
            (settled_day, 'returned', returned, true),
            (voided_day, 'voided_win', stake - returned, settled_day IS NOT NULL)
        ) flow (day, name, amount, applies) WHERE applies
        UNION ALL
        -- Above, a void undoes the win as first settled. Here it undoes what corrections made of that.
        SELECT day, name, '', previous_returned - change.returned
        FROM baccarat_correctedbet change JOIN baccarat_bet bet ON bet.id = bet_id,
            LATERAL (VALUES (gaming_day, 'corrected_win'), (voided_day, 'voided_win')) flow (day, name)
        WHERE {_REAL.format("player_id")}
        UNION ALL
        SELECT day, name, flow.tender, abs(amount)
        FROM accounts_cashmovement cash LEFT JOIN accounts_openingbalance imported ON imported.cash_id = cash.id,
        LATERAL (VALUES
            (requested_day, 'requested', '', kind = 'withdrawal'),
            (decided_day, 'declined', '', kind = 'withdrawal' AND status = 'declined'),
            (decided_day, 'paid', cash.tender, kind = 'withdrawal' AND status = 'done'),
            (decided_day, 'deposited', cash.tender, kind = 'deposit' AND status = 'done'),
            (
                decided_day,
                CASE WHEN imported.cash_id IS NOT NULL THEN 'imported' WHEN amount > 0 THEN 'added' ELSE 'taken' END,
                '',
                kind = 'adjustment' AND status = 'done'
            )
        ) flow (day, name, tender, applies)
        WHERE applies AND {_REAL.format("wallet_id")} AND (requested_day {_IN_PERIOD} OR decided_day {_IN_PERIOD})
            AND cash.tender <> '{CashMovement.BY_PARTNER}'
        UNION ALL
        SELECT gaming_day, 'transferred_' || direction, partner_id::text, amount FROM partners_transfer
        WHERE {_REAL.format("player_id")}
    ) flows WHERE day {_IN_PERIOD} GROUP BY day, name, tender
"""


def by_day(first: date, last: date, player_id: int | None = None) -> defaultdict[date, Movements]:
    found: defaultdict[date, Movements] = defaultdict(Counter)
    for row in stream(_QUERY, {"first": first, "last": last, "player": player_id}):
        found[row.day][row.name, row.tender] = row.amount
    return found
