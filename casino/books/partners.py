"""Checks partners' transfers against the cash movements, and that all agree on whose each player is."""

from collections.abc import Iterator
from datetime import date

from accounts.core.money import to_text
from accounts.core.sql.snapshots import stream
from accounts.models import CashMovement
from casino.books import recent
from casino.books.differences import Difference, owner

_OWNERS = f"""
    SELECT {owner("player_id")} FROM accounts_wallet wallet
    JOIN accounts_user person ON person.id = player_id LEFT JOIN partners_partnerplayer link ON user_id = player_id
    WHERE (wallet.partner_id, person.partner_id) IS DISTINCT FROM (link.partner_id, link.partner_id) ORDER BY player_id
"""
_STRAY_TRANSFERS = f"""
    SELECT transfer.id FROM partners_transfer transfer
    LEFT JOIN accounts_cashmovement cash ON cash.id = transfer.cash_id
    LEFT JOIN accounts_wallet wallet ON wallet.player_id = transfer.player_id
    LEFT JOIN accounts_entry entry ON entry.cash_id = transfer.cash_id
    WHERE {recent.dated("transfer.gaming_day")} AND (
        (cash.wallet_id, cash.amount, cash.is_test, requested_day, decided_day, wallet.partner_id, entry.balance_after)
        = (
            transfer.player_id, transfer.amount, transfer.is_test, transfer.gaming_day, transfer.gaming_day,
            transfer.partner_id, transfer.balance_after
        )
        AND (status, tender) = ('done', '{CashMovement.BY_PARTNER}')
        AND (direction, cash.kind) IN (('in', 'deposit'), ('out', 'withdrawal'))
    ) IS NOT TRUE GROUP BY transfer.id ORDER BY transfer.id
"""
_STRAY_CASH = f"""
    SELECT id FROM accounts_cashmovement cash LEFT JOIN accounts_wallet ON player_id = wallet_id
    WHERE (tender = '{CashMovement.BY_PARTNER}' OR partner_id IS NOT NULL AND kind <> 'adjustment')
        AND {recent.dated("requested_day")} AND NOT EXISTS (SELECT FROM partners_transfer WHERE cash_id = cash.id)
    ORDER BY id
"""
_DAYS = f"""
    SELECT coalesce((SELECT name FROM partners_partner WHERE id = partner_id), partner_id::text) AS name, gaming_day,
        sum(kept)::bigint AS kept, sum(moved)::bigint AS moved
    FROM (
        SELECT partner_id, gaming_day, net AS kept, 0 AS moved FROM partners_partnerday
        UNION ALL
        SELECT partner_id, gaming_day, 0, CASE direction WHEN 'in' THEN amount ELSE -amount END
        FROM partners_transfer WHERE NOT is_test
    ) sides WHERE {recent.dated("gaming_day")}
    GROUP BY partner_id, gaming_day HAVING sum(kept) <> sum(moved) ORDER BY partner_id, gaming_day
"""


def check_partners(since: date = date.min) -> Iterator[Difference]:
    params = recent.params(since)
    for row in stream(_OWNERS):
        yield Difference(f"Wallet of {row.owner}", "its player's records disagree on who their partner is")
    for row in stream(_STRAY_TRANSFERS, params):
        yield Difference(
            f"Transfer {row.id}", "does not match its cash movement, its entry or its player's partner"
        )
    for row in stream(_STRAY_CASH, params):
        yield Difference(f"Cash movement {row.id}", "moves a partner's money, but has no transfer")
    for row in stream(_DAYS, params):
        yield Difference(
            f"Partner {row.name}",
            f"its cap counts {to_text(row.kept)} on {row.gaming_day}, but its transfers come to {to_text(row.moved)}",
        )
