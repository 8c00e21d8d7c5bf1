"""Changing a player's or a tier's own maximums."""

from typing import Any

from django.http import HttpRequest

from accounts import ledger
from accounts.admin.common.actions import EditAction, reason_field
from accounts.admin.common.stale import EditForm
from accounts.core import money
from accounts.core.fields import AmountField
from accounts.core.web import signed_in
from accounts.identity import tiers
from accounts.models import Tier, Wallet
from baccarat.betting import maximums
from baccarat.betting.maximums import Maximums

_LABELS = {"hands": "Banker and Player", "tie": "Tie", "side_bets": "Each side bet"}
_EFFECT = (
    "These replace the maximums of every table, whether they are higher or lower. "
    "A table whose minimum is above them is closed to the player. Bets that are already placed stand."
)


def in_words(own: Maximums) -> str:
    return " · ".join(f"{_LABELS[kind]} {money.short(own[kind])}" for kind in maximums.KINDS if kind in own)


def describe(wallet: Wallet) -> str:
    """Those in force, and where each comes from."""
    of_tier = wallet.tier.maximums if wallet.tier else {}
    inherited = {kind: amount for kind, amount in of_tier.items() if kind not in wallet.maximums}
    sources = {"Own": wallet.maximums, f"From {wallet.tier}": inherited}
    return ". ".join(f"{source}: {in_words(own)}" for source, own in sources.items() if own) or "Each table's"


class MaximumsForm(EditForm):
    hands = AmountField(label=_LABELS["hands"], required=False)
    tie = AmountField(label=_LABELS["tie"], required=False)
    side_bets = AmountField(
        label=_LABELS["side_bets"], required=False, help_text="Allow for the side bet with the longest odds."
    )
    reason = reason_field()


class _ChangeMaximums(EditAction):
    name = "maximums"
    label = "Change maximums"
    permission = maximums.PERMISSION
    form_class = MaximumsForm

    def stored(self, record: Wallet | Tier) -> dict[str, Any]:
        return {kind: record.maximums.get(kind) for kind in maximums.KINDS}


class ChangePlayerMaximums(_ChangeMaximums):
    def describe(self, record: Wallet) -> str:
        if record.tier and record.tier.maximums:
            usual = f"that of {record.tier} ({in_words(record.tier.maximums)}), or else the table's"
        else:
            usual = "the table's"
        return f"{_EFFECT} Leave a box empty to use {usual}."

    def lock(self, record: Wallet) -> Wallet:
        return ledger.lock(record.pk)

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        wanted = {kind: values[kind] for kind in maximums.KINDS}
        maximums.set_for_player(signed_in(request), record.pk, wanted, values["reason"])
        return f"The new maximums of {record} are in force."


class ChangeTierMaximums(_ChangeMaximums):
    def describe(self, record: Tier) -> str:
        return f"{_EFFECT} Leave a box empty to use the table's. A player's own maximums come first."

    def lock(self, record: Tier) -> Tier | None:
        return tiers.lock(record.pk)

    def perform(self, request: HttpRequest, record: Tier, values: dict[str, Any]) -> str:
        wanted = {kind: values[kind] for kind in maximums.KINDS}
        maximums.set_for_tier(signed_in(request), record.pk, wanted, values["reason"])
        return f"The new maximums of {record} are in force."
