"""A manager's buttons on a player's page: block, unblock, and change between test and real."""

from typing import Any

from django.http import HttpRequest

from accounts import ledger
from accounts.admin.common.actions import EditAction, FormAction, ReasonForm
from accounts.admin.common.stale import EditForm, Values
from accounts.controls import approvals
from accounts.core.refusals import Code, Refusal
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

    def obstacle(self, user: User, record: Wallet) -> Refusal | None:
        if record.blocked_reason:
            detail = "{player} is already blocked: {reason}"
            return Refusal(Code.WRONG_STATE, detail, player=record, reason=record.blocked_reason)
        return None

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

    def obstacle(self, user: User, record: Wallet) -> Refusal | None:
        if not record.blocked_reason:
            return Refusal(Code.WRONG_STATE, "{player} is not blocked.", player=record)
        return None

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

    def obstacle(self, user: User, record: Wallet) -> Refusal | None:
        if asked := approvals.pending(players.APPROVAL_KIND, record.pk):
            detail = "{who} has already asked for this: {reason}"
            return Refusal(Code.WRONG_STATE, detail, who=asked.requested_by, reason=asked.reason)
        if record.is_test:
            return Refusal(Code.WRONG_STATE, "{player} is already a test player.", player=record)
        return None

    def describe(self, record: Wallet) -> str:
        return f"From now on their money and play stay out of revenue. {_ONLY_WHEN_EMPTY}"

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        if players.flag_test(signed_in(request), record.pk, **values):
            return f"{record} has had real money, so this waits for a second person to approve it."
        return f"{record} is now a test player."


class UnflagTest(_Change):
    name = "unflag"
    label = "Make real player"

    def obstacle(self, user: User, record: Wallet) -> Refusal | None:
        if not record.is_test:
            return Refusal(Code.WRONG_STATE, "{player} is already a real player.", player=record)
        return None

    def describe(self, record: Wallet) -> str:
        return f"From now on their money and play count as real. {_ONLY_WHEN_EMPTY}"

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        players.unflag_test(signed_in(request), record.pk, **values)
        return f"{record} is now a real player."
