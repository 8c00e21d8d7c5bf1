"""A player's or a tier's own maximum stakes. They take the place of every table's, whether higher or lower."""

from collections.abc import Mapping

from accounts import audit, ledger
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.identity import tiers
from accounts.models import House, Tier, User, Wallet
from baccarat.engine.spots import SPOTS
from baccarat.terms import Limits, Terms

PERMISSION = "baccarat.change_table"
KINDS = ("hands", "tie", "side_bets")
"""Banker and Player, Tie, and each side bet. Stored rows hold these names."""

Maximums = Mapping[str, int]
"""By kind. For a kind that is left out, the table's maximum holds."""


def of(wallet: Wallet | None, house: House) -> dict[str, int]:
    """Those in force for a player. Makes no query."""
    if wallet is None:
        return {}
    merged = house.tiers.get(str(wallet.tier_id), {}).get("maximums", {}) | wallet.maximums
    return {kind: merged[kind] for kind in KINDS if kind in merged}


def limits(terms: Terms, own: Maximums) -> Mapping[str, Limits]:
    """A bet whose minimum is above the player's own maximum is left out."""
    if not own:
        return terms.limits
    replaced = {
        spot: Limits(minimum, own.get(_kind_of(spot), maximum))
        for spot, (minimum, maximum) in terms.limits.items()
    }
    return {spot: each for spot, each in replaced.items() if each.minimum <= each.maximum}


def _kind_of(spot: str) -> str:
    if SPOTS[spot].is_side_bet:
        return "side_bets"
    return "tie" if spot == "tie" else "hands"


@action
def set_for_player(manager: User, player_id: int, wanted: Mapping[str, int | None], reason: str) -> None:
    """Bets that were already accepted stand."""
    rights.require(manager, PERMISSION)
    _replace(manager, ledger.lock(player_id), wanted, reason)


@action
def set_for_tier(manager: User, tier_id: int, wanted: Mapping[str, int | None], reason: str) -> None:
    rights.require(manager, PERMISSION)
    if (tier := tiers.lock(tier_id)) is None:
        raise Refusal(Code.NOT_FOUND, "There is no such option.")
    _replace(manager, tier, wanted, reason)


def _replace(manager: User, holder: Wallet | Tier, wanted: Mapping[str, int | None], reason: str) -> None:
    reason = audit.require_reason(reason)
    after = {kind: amount for kind, amount in wanted.items() if amount is not None}
    for kind, amount in after.items():
        if kind not in KINDS:
            raise Refusal(Code.INVALID, "There is no such option.", field=kind)
        if not 0 < amount <= money.MAX_AMOUNT:
            raise Refusal(Code.INVALID_AMOUNT, "Enter an amount above zero.", field=kind)
    if after == holder.maximums:
        raise Refusal(Code.INVALID, "Those are the maximums already in force.")
    before, holder.maximums = holder.maximums, after
    holder.save(update_fields=["maximums"])
    audit.record(manager, "maximums_changed", holder, reason, _in_words(before), _in_words(after))


def _in_words(own: Maximums) -> dict[str, str]:
    return {f"maximum_on_{kind}": money.to_text(own[kind]) if kind in own else "" for kind in KINDS}
