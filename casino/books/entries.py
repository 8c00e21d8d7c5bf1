"""Checks the ledger against wallets, bets and cash movements. Each query returns only what differs."""

from collections.abc import Iterator
from datetime import date

from accounts.core.money import to_text
from accounts.core.sql.snapshots import stream
from casino.books import recent
from casino.books.differences import Difference, owner

_BALANCES = f"""
    SELECT {owner("player_id")}, balance, last_sequence, coalesce(total, 0) AS total, coalesce(entries, 0) AS entries
    FROM accounts_wallet LEFT JOIN (
        SELECT wallet_id, sum(amount) AS total, count(*) AS entries FROM accounts_entry GROUP BY wallet_id
    ) ledger ON wallet_id = player_id
    WHERE (balance, last_sequence) <> (coalesce(total, 0), coalesce(entries, 0)) ORDER BY player_id
"""
_BROKEN_LINKS = f"""
    SELECT id, {owner("wallet_id")} FROM (
        SELECT id, wallet_id, sequence, amount, balance_after,
            coalesce(lag(sequence) OVER chain, 0) AS previous,
            coalesce(lag(balance_after) OVER chain, 0) AS balance_before
        FROM accounts_entry WINDOW chain AS (PARTITION BY wallet_id ORDER BY sequence)
    ) links
    WHERE sequence - 1 <> previous OR balance_before::numeric + amount <> balance_after ORDER BY id
"""
# These two start from the entry before, which an earlier check has covered.
_LATEST_BALANCES = f"""
    SELECT {owner("player_id")}, balance, last_sequence, coalesce(total, 0) AS total, coalesce(entries, 0) AS entries
    FROM accounts_wallet LEFT JOIN LATERAL (
        SELECT balance_after AS total, sequence AS entries FROM accounts_entry WHERE wallet_id = player_id
        ORDER BY sequence DESC LIMIT 1
    ) latest ON true
    WHERE (balance, last_sequence) <> (coalesce(total, 0), coalesce(entries, 0)) ORDER BY player_id
"""
_RECENT_BROKEN_LINKS = f"""
    SELECT id, {owner("wallet_id")} FROM (
        SELECT id, wallet_id, amount, balance_after, CASE
            WHEN sequence = 1 THEN 0
            WHEN lag(sequence) OVER chain = sequence - 1 THEN lag(balance_after) OVER chain
            ELSE (
                SELECT balance_after FROM accounts_entry
                WHERE wallet_id = entry.wallet_id AND sequence = entry.sequence - 1
            )
        END AS balance_before
        FROM accounts_entry entry WHERE gaming_day >= %(since)s
        WINDOW chain AS (PARTITION BY wallet_id ORDER BY sequence)
    ) links
    WHERE balance_before::numeric + amount IS DISTINCT FROM balance_after ORDER BY id
"""
_OWNERLESS = f"""
    SELECT {owner("wallet_id")} FROM accounts_entry
    WHERE {recent.dated("gaming_day")} AND NOT EXISTS (SELECT FROM accounts_wallet WHERE player_id = wallet_id)
    GROUP BY wallet_id ORDER BY wallet_id
"""
_FALSE_REVERSALS = f"""
    SELECT new.id FROM accounts_entry new LEFT JOIN accounts_entry old ON old.id = new.reverses_id
    WHERE new.reverses_id IS NOT NULL AND {recent.dated("new.gaming_day")} AND (
        old.kind = 'reversal'
        OR (old.wallet_id, old.bet_id, -old.amount) IS DISTINCT FROM (new.wallet_id, new.bet_id, new.amount)
    ) ORDER BY new.id
"""
_DUE_FOR_BETS = f"""
    SELECT id, player_id, due.kind, due.amount, day, is_test, NULL::bigint FROM baccarat_bet bet, LATERAL (VALUES
        ('stake', -stake, placed_day),
        ('payout', returned, settled_day),
        ('reversal', stake, voided_day),
        ('reversal', CASE WHEN voided_day IS NOT NULL THEN -coalesce((
            SELECT returned FROM baccarat_correctedbet WHERE bet_id = bet.id ORDER BY correction_id DESC LIMIT 1
        ), returned) END, voided_day)
    ) due (kind, amount, day) WHERE day IS NOT NULL AND due.amount <> 0 AND {recent.BETS}
    UNION ALL
    SELECT bet.id, player_id, due.kind, due.amount, gaming_day, is_test, correction_id
    FROM baccarat_correctedbet change JOIN baccarat_bet bet ON bet.id = bet_id, LATERAL (VALUES
        ('payout', change.returned),
        ('reversal', -previous_returned)
    ) due (kind, amount) WHERE change.returned <> previous_returned AND due.amount <> 0
"""
_DUE_FOR_CASH = f"""
    SELECT id, wallet_id, due.kind, due.amount, day, is_test, NULL::bigint
    FROM accounts_cashmovement cash, LATERAL (VALUES
        (cash.kind::text, cash.amount, decided_day, cash.kind <> 'withdrawal' AND status = 'done'),
        ('withdrawal', -cash.amount, requested_day, cash.kind = 'withdrawal'),
        ('release', cash.amount, decided_day, cash.kind = 'withdrawal' AND status = 'declined')
    ) due (kind, amount, day, applies)
    WHERE applies AND ({recent.dated("requested_day")} OR decided_day >= %(since)s)
"""


def check_wallets(since: date = date.min) -> Iterator[Difference]:
    params = recent.params(since)
    for row in stream(_BALANCES if params["all"] else _LATEST_BALANCES):
        yield Difference(
            f"Wallet of {row.owner}",
            f"holds {to_text(row.balance)} after {row.last_sequence} entries, "
            f"but the ledger has {row.entries} that add up to {to_text(int(row.total))}",
        )
    for row in stream(_OWNERLESS, params):
        yield Difference(f"Wallet of {row.owner}", "has entries but does not exist")
    for row in stream(_BROKEN_LINKS if params["all"] else _RECENT_BROKEN_LINKS, params):
        yield Difference(
            f"Entry {row.id}", f"does not follow from the one before it in the wallet of {row.owner}"
        )
    for row in stream(_FALSE_REVERSALS, params):
        yield Difference(f"Entry {row.id}", "is not the opposite of the entry it reverses")


def check_bets(since: date = date.min) -> Iterator[Difference]:
    return _compare("Bet", "bet_id", _DUE_FOR_BETS, since)


def check_cash(since: date = date.min) -> Iterator[Difference]:
    return _compare("Cash movement", "cash_id", _DUE_FOR_CASH, since)


def _compare(noun: str, cause_column: str, due: str, since: date) -> Iterator[Difference]:
    """Entries that are due and entries that were posted must cancel out, one for one."""
    columns = "cause, wallet, kind, amount, day, is_test, correction"
    unmatched = f"""
        SELECT {columns}, {owner("wallet")}, sum(side) AS surplus FROM (
            SELECT *, -1 FROM ({due}) due
            UNION ALL
            SELECT {cause_column}, wallet_id, kind, amount, gaming_day, is_test, correction_id, 1
            FROM accounts_entry WHERE {cause_column} IS NOT NULL
        ) sides ({columns}, side)
        WHERE {recent.dated("day")} GROUP BY {columns} HAVING sum(side) <> 0 ORDER BY cause, kind, surplus
    """
    for row in stream(unmatched, recent.params(since)):
        entry = f"{row.kind} entry of {to_text(row.amount)} on {row.day} in the wallet of {row.owner}"
        if row.correction is not None:
            entry += ", for a correction"
        fault = "has an unexplained" if row.surplus > 0 else "lacks its"
        yield Difference(f"{noun} {row.cause}", f"{fault} {'test ' if row.is_test else ''}{entry}")
