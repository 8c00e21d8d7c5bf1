"""The journal's accounts. Reports and stored charts hold their names, so those can never change."""

from enum import StrEnum
from typing import NamedTuple

from casino.revenue import names


class Account(StrEnum):
    """A colon marks a subaccount, which finance may give a code of its own."""

    CAGE = "cage"
    BANK = "cage:bank"
    CARD = "cage:card"
    OTHER_TENDER = "cage:other"
    PARTNER_RECEIVABLE = "partner_receivable"
    PLAYER_LIABILITY = "player_liability"
    OPEN_STAKES = "open_stakes"
    PENDING_WITHDRAWALS = "pending_withdrawals"
    TAX_PAYABLE = "tax_payable"
    GAMING_REVENUE = "gaming_revenue"
    ADJUSTMENTS = "adjustments"
    OPENING_BALANCES = "adjustments:opening_balances"
    TAX_EXPENSE = "tax_expense"

    @property
    def main(self) -> "Account":
        return Account(self.partition(":")[0])

    @property
    def subaccount(self) -> str:
        return self.partition(":")[2]


class PartnerAccount(NamedTuple):
    """What one partner owes the house. It is a subaccount, under the partner's name."""

    partner_id: int
    subaccount: str

    @property
    def main(self) -> Account:
        return Account.PARTNER_RECEIVABLE

    @property
    def value(self) -> str:
        """Its name in a stored chart."""
        return f"{self.main}:{self.partner_id}"


AnyAccount = Account | PartnerAccount


class About(NamedTuple):
    title: str
    holds: str


_ABOUT = {
    Account.CAGE: About("Cage", "Asset. Deposits taken, less withdrawals paid, without partners' transfers."),
    Account.BANK: About("Cage: bank", "Those made by bank transfer."),
    Account.CARD: About("Cage: card", "Those made by card."),
    Account.OTHER_TENDER: About("Cage: other tenders", "Those made with the tender Other."),
    Account.PARTNER_RECEIVABLE: About("Partner receivable", "Asset. Partners' transfers in, less those out."),
    Account.PLAYER_LIABILITY: About("Player liability", "Liability. The balances of players' wallets."),
    Account.OPEN_STAKES: About("Open stakes", "Liability. Stakes that are neither settled nor returned."),
    Account.PENDING_WITHDRAWALS: About("Pending withdrawals", "Liability. Requested, and not yet paid."),
    Account.TAX_PAYABLE: About("Tax payable", "Liability. Gaming tax accrued."),
    Account.GAMING_REVENUE: About("Gaming revenue", "Income. The house win."),
    Account.ADJUSTMENTS: About("Adjustments", "Expense. What staff added to wallets, less what they took."),
    Account.OPENING_BALANCES: About("Adjustments: opening balances", "The balances that imports brought in."),
    Account.TAX_EXPENSE: About("Tax expense", "Expense. Gaming tax on the house win."),
}

FIRST_CODES: dict[str, str] = {
    Account.CAGE: "1000",
    Account.PARTNER_RECEIVABLE: "1200",
    Account.PLAYER_LIABILITY: "2000",
    Account.OPEN_STAKES: "2010",
    Account.PENDING_WITHDRAWALS: "2020",
    Account.TAX_PAYABLE: "2100",
    Account.GAMING_REVENUE: "4000",
    Account.ADJUSTMENTS: "5000",
    Account.TAX_EXPENSE: "5100",
}
"""These hold until finance sets its own. Closed days were journalled under them, so they can never change."""


def partners() -> list[PartnerAccount]:
    return [PartnerAccount(*partner) for partner in names.of_partners().items()]


def accounts() -> dict[AnyAccount, About]:
    """Every account, each followed by its subaccounts."""
    found: dict[AnyAccount, About] = {}
    for account, about in _ABOUT.items():
        found[account] = about
        if account is Account.PARTNER_RECEIVABLE:
            for each in partners():
                found[each] = About(f"{about.title}: {each.subaccount}", "What this partner owes the house.")
    return found
