"""A day's movements as double entry."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from accounts.models import CashMovement
from casino.journal.chart import Account, AnyAccount, PartnerAccount
from casino.journal.movements import Movements

Tender = CashMovement.Tender
_TILLS: dict[str, Account] = {
    "": Account.CAGE,
    Tender.CASH: Account.CAGE,
    Tender.BANK: Account.BANK,
    Tender.CARD: Account.CARD,
    Tender.OTHER: Account.OTHER_TENDER,
}

Lines = dict[AnyAccount, int]
"""A debit is above zero, and a credit below."""


class JournalEntry(NamedTuple):
    number: int
    """The same on every day for this sort of entry, so a day that is exported twice has the same references."""
    description: str
    lines: Lines


def of_day(moved: Movements, tax: int, partners: Sequence[PartnerAccount]) -> Iterator[JournalEntry]:
    """Entries and lines that come to nothing are left out. Debits come first."""
    for number, description, lines in _every_entry(moved, tax, partners):
        if kept := [(account, amount) for account, amount in lines.items() if amount]:
            yield JournalEntry(number, description, dict(sorted(kept, key=lambda line: line[1] < 0)))


def _every_entry(
    moved: Movements, tax: int, partners: Sequence[PartnerAccount]
) -> list[tuple[int, str, Lines]]:
    players, stakes, revenue = Account.PLAYER_LIABILITY, Account.OPEN_STAKES, Account.GAMING_REVENUE
    pending = Account.PENDING_WITHDRAWALS

    def transfer(name: str, debit: Account, credit: Account) -> Lines:
        return {debit: moved[name, ""], credit: -moved[name, ""]}

    def at_the_cage(name: str, sign: int, against: Account) -> Lines:
        tills: Lines = dict.fromkeys(_TILLS.values(), 0)
        for tender, account in _TILLS.items():
            tills[account] += sign * moved[name, tender]
        return tills | {against: -sum(tills.values())}

    def with_partners(name: str, sign: int) -> Lines:
        owed: Lines = {each: sign * moved[name, str(each.partner_id)] for each in partners}
        return owed | {players: -sum(owed.values())}

    settled, returned = moved["settled", ""], moved["returned", ""]
    return [
        (1, "Opening balances imported", transfer("imported", Account.OPENING_BALANCES, players)),
        (2, "Deposits", at_the_cage("deposited", 1, players)),
        (3, "Stakes placed", transfer("placed", players, stakes)),
        (4, "Stakes returned unplayed", transfer("refunded", stakes, players)),
        (5, "Bets settled", {stakes: settled, players: -returned, revenue: returned - settled}),
        (6, "Results corrected", transfer("corrected_win", players, revenue)),
        (7, "Settled bets voided", transfer("voided_win", revenue, players)),
        (8, "Adjustments added to wallets", transfer("added", Account.ADJUSTMENTS, players)),
        (9, "Adjustments taken from wallets", transfer("taken", players, Account.ADJUSTMENTS)),
        (10, "Withdrawals requested", transfer("requested", players, pending)),
        (11, "Withdrawals declined or cancelled", transfer("declined", pending, players)),
        (12, "Withdrawals paid", at_the_cage("paid", -1, pending)),
        (13, "Gaming tax", {Account.TAX_EXPENSE: tax, Account.TAX_PAYABLE: -tax}),
        (14, "Transfers in from partners", with_partners("transferred_in", 1)),
        (15, "Transfers out to partners", with_partners("transferred_out", -1)),
    ]
