"""What stands between the house and each partner over a period. Test play is left out.

The transfers, the ledger and the bets each give some of the figures, so a statement that adds up has checked them.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

from accounts.core.sql.snapshots import stream
from casino.revenue import names, reading
from casino.revenue.figures import Figures
from casino.revenue.scope import Scope

FIGURES = {
    "opening_owed": "All earlier transfers in, less those out. It is negative if the house owed the partner.",
    "transfers_in": "Moved into its players' wallets.",
    "transfers_out": "Moved out of its players' wallets.",
    "net_transfers": "transfers_in − transfers_out: what the partner owes the house for this period.",
    "closing_owed": "opening_owed + net_transfers. Payments between the partner and the house are not recorded.",
    "opening_balances": "Its players' balances as the period began.",
    "opening_open_stakes": "Their stakes that were then neither settled nor returned.",
    "adjustments": "What the house's staff added to their wallets, less what they took.",
    "turnover": "All stakes on their settled bets, pushes included.",
    "returned": "All that went back to them, stakes included.",
    "house_win": "turnover − returned.",
    "closing_open_stakes": "Their stakes that were open as the period ended.",
    "closing_balances": "opening_balances + opening_open_stakes + net_transfers + adjustments − house_win "
    "− closing_open_stakes.",
}
"""Each amount of a statement, with its meaning."""

_WHOSE = "partner_id = ANY(%(partners)s::bigint[]) AND NOT {}.is_test"
# Balances are worked back from the wallets, so a recent period reads no old entry.
_QUERY = f"""
    SELECT partner_id, name, sum(amount)::bigint AS amount FROM (
        SELECT partner_id, CASE WHEN gaming_day < %(first)s THEN 'opening_owed' ELSE 'transfers_' || direction END,
            CASE WHEN gaming_day < %(first)s AND direction = 'out' THEN -amount ELSE amount END
        FROM partners_transfer transfer WHERE {_WHOSE.format("transfer")} AND gaming_day <= %(last)s
        UNION ALL
        SELECT partner_id, name, balance
        FROM accounts_wallet wallet, (VALUES ('opening_balances'), ('closing_balances')) ends (name)
        WHERE {_WHOSE.format("wallet")}
        UNION ALL
        SELECT partner_id, name, flow.amount FROM (
            SELECT partner_id, gaming_day > %(last)s AS is_later, kind, sum(amount) AS amount
            FROM accounts_entry entry JOIN accounts_wallet ON player_id = wallet_id
            WHERE {_WHOSE.format("entry")} AND gaming_day >= %(first)s GROUP BY 1, 2, 3
        ) moved, LATERAL (VALUES
            ('opening_balances', -moved.amount, true),
            ('closing_balances', -moved.amount, is_later),
            ('adjustments', moved.amount, kind = 'adjustment' AND NOT is_later)
        ) flow (name, amount, applies) WHERE applies
        UNION ALL
        SELECT partner_id, name, stake FROM baccarat_bet bet JOIN accounts_wallet USING (player_id),
            (VALUES ('opening_open_stakes', %(first)s::date - 1), ('closing_open_stakes', %(last)s)) ends (name, day)
        -- The first condition matches the partial index of carried bets.
        WHERE (settled_day IS NULL OR settled_day > placed_day) AND {_WHOSE.format("bet")}
            AND placed_day <= day AND coalesce(settled_day, voided_day, 'infinity') > day
    ) figures (partner_id, name, amount) GROUP BY partner_id, name
"""


@dataclass(frozen=True)
class Statement:
    partner_id: int
    partner: str
    turnover: int
    returned: int
    opening_owed: int = 0
    transfers_in: int = 0
    transfers_out: int = 0
    opening_balances: int = 0
    opening_open_stakes: int = 0
    adjustments: int = 0
    closing_open_stakes: int = 0
    closing_balances: int = 0

    @property
    def net_transfers(self) -> int:
        return self.transfers_in - self.transfers_out

    @property
    def closing_owed(self) -> int:
        return self.opening_owed + self.net_transfers

    @property
    def house_win(self) -> int:
        return self.turnover - self.returned

    @property
    def amounts(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in FIGURES}

    @property
    def unexplained(self) -> int:
        """Zero when it adds up."""
        held = (
            self.closing_balances
            + self.closing_open_stakes
            - self.opening_balances
            - self.opening_open_stakes
        )
        return held - (self.net_transfers + self.adjustments - self.house_win)


def of_period(first: date, last: date, partner_id: int | None = None) -> list[Statement]:
    """Every partner's in order of name, or just one's."""
    with reading.snapshot():
        partners = {pk: name for pk, name in names.of_partners().items() if partner_id in (None, pk)}
        if not partners:
            return []
        sums: dict[int, Counter[str]] = defaultdict(Counter)
        for row in stream(_QUERY, {"first": first, "last": last, "partners": list(partners)}):
            sums[row.partner_id][row.name] = row.amount
        play = defaultdict(Figures, reading.grouped(Scope(first, last, partner=partner_id), "partner"))
    return [
        Statement(pk, name, play[pk].turnover, play[pk].returned, **sums[pk]) for pk, name in partners.items()
    ]
