"""A manager's buttons on a player's page: block, unblock, and change between test and real."""

from typing import Any

from django.http import HttpRequest

from accounts import ledger
from accounts.admin.common.actions import EditAction, FormAction, ReasonForm
from accounts.admin.common.stale import EditForm, Values
from accounts.controls import approvals
from accounts.core.web import signed_in
from accounts.identity import players
from accounts.models import User, Wallet

_ONLY_WHEN_EMPTY = "The wallet must be empty, with no bet in play and no cash pending."


class _Change(FormAction):
    permission = players.PERMISSION
    form_class = ReasonForm


class Block(_Change):
    name = "block"
    label = "Block"

    def obstacle(self, user: User, record: Wallet) -> str:
        return f"{record} is already blocked: {record.blocked_reason}" if record.blocked_reason else ""

    def describe(self, record: Wallet) -> str:
        return "New bets are refused. Accepted bets still settle. The player is not shown the reason."

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        players.block(signed_in(request), record.pk, **values)
        return f"{record} is blocked from betting."


class UnblockForm(ReasonForm, EditForm):
    pass


class Unblock(EditAction):
    name = "unblock"
    label = "Unblock"
    permission = players.PERMISSION
    form_class = UnblockForm

    def obstacle(self, user: User, record: Wallet) -> str:
        return "" if record.blocked_reason else f"{record} is not blocked."

    def describe(self, record: Wallet) -> str:
        return f"Blocked for: {record.blocked_reason}"

    def lock(self, record: Wallet) -> Wallet:
        return ledger.lock(record.pk)

    def stored(self, record: Wallet) -> dict[str, Any]:
        return {"the block": record.blocked_reason}

    def wanted(self, stored: Values, values: Values) -> Values:
        return dict.fromkeys(stored, "")

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        players.unblock(signed_in(request), record.pk, **values)
        return f"{record} is no longer blocked."


class FlagTest(_Change):
    name = "flag"
    label = "Make test player"

    def lock(self, record: Wallet) -> Wallet:
        return ledger.lock(record.pk)

    def obstacle(self, user: User, record: Wallet) -> str:
        if asked := approvals.pending(players.APPROVAL_KIND, record.pk):
            return f"{asked.requested_by} has already asked for this: {asked.reason}"
        return f"{record} is already a test player." if record.is_test else ""

    def describe(self, record: Wallet) -> str:
        return f"From now on their money and play stay out of revenue. {_ONLY_WHEN_EMPTY}"

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        if players.flag_test(signed_in(request), record.pk, **values):
            return f"{record} has had real money, so this waits for a second person to approve it."
        return f"{record} is now a test player."


class UnflagTest(_Change):
    name = "unflag"
    label = "Make real player"

    def obstacle(self, user: User, record: Wallet) -> str:
        return "" if record.is_test else f"{record} is already a real player."

    def describe(self, record: Wallet) -> str:
        return f"From now on their money and play count as real. {_ONLY_WHEN_EMPTY}"

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        players.unflag_test(signed_in(request), record.pk, **values)
        return f"{record} is now a real player."
