"""Whom a table admits. Nothing here makes a query, since every bet asks."""

from accounts.core.refusals import Code, Refusal
from accounts.models import House, Wallet
from baccarat.betting import maximums
from baccarat.models import Table
from baccarat.terms import Terms

_HANDS = {"player", "banker"}


def why_shut_out(
    table: Table, wallet: Wallet | None, house: House, terms: Terms | None = None
) -> Refusal | None:
    """With no wallet, this is for a visitor. Give `terms` for a round that is on an earlier rule version."""
    if table.tier_id is not None:
        least, own = house.tiers.get(str(table.tier_id)), house.tiers.get(str(wallet and wallet.tier_id))
        if least is None:  # The tier is newer than this reading of the house, so nobody was in it then.
            return Refusal(Code.TABLE_RESERVED, "{table} is reserved.", table=table)
        if own is None or own["rank"] < least["rank"]:
            detail = "{table} is reserved for players of the {tier} tier and above."
            return Refusal(Code.TABLE_RESERVED, detail, table=table, tier=least["name"])
    if most := maximums.of(wallet, house):
        terms = terms or table.rule_set.terms
        needed = _HANDS & terms.limits.keys() or terms.limits.keys()
        if not needed & maximums.limits(terms, most).keys():
            return Refusal(Code.TABLE_RESERVED, "The minimum at {table} is above your maximum.", table=table)
    return None


def require_admitted(table: Table, wallet: Wallet, house: House, terms: Terms | None = None) -> None:
    if refusal := why_shut_out(table, wallet, house, terms):
        raise refusal
