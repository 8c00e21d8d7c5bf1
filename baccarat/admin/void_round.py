"""The button that voids a round, and what the void will change."""

from itertools import groupby
from operator import attrgetter
from typing import Any

from django import forms
from django.http import HttpRequest

from accounts.admin import reviews
from accounts.admin.common.actions import FormAction, reason_field
from accounts.admin.common.columns import Link
from accounts.admin.reviews import Affected, Review
from accounts.controls import approvals
from accounts.core import money
from accounts.core.refusals import Code, Refusal
from accounts.core.web import signed_in
from accounts.models import User
from baccarat.admin import dispute
from baccarat.admin.columns import PLAYED, TABLE
from baccarat.models import Bet, Round
from baccarat.models.corrections import bring_up_to_date
from baccarat.play import voiding
from baccarat.rounds import lifecycle


def review(user: User, round_id: int) -> Review:
    round = Round.objects.select_related("table").get(pk=round_id)
    bets = list(round.bets.filter(voided_day=None).select_related("player__wallet").order_by("player", "pk"))
    bring_up_to_date([round], bets)
    facts = [
        ("round", Link("baccarat.round", "pk", "round", str).seen_by(user)(round)),
        ("table", TABLE.seen_by(user)(round)),
        ("played", PLAYED(round)),
        ("result", dispute.verdict(round)),
    ]
    stakes, payouts = sum(bet.stake for bet in bets), sum(bet.returned for bet in bets)
    effect = f"The void returns {money.display(stakes)} of stakes and takes back {money.display(payouts)} of pay-outs."
    affected = [_affected(list(own)) for _, own in groupby(bets, attrgetter("player_id"))]
    return Review(facts, effect, affected, "What the void will change")


def _affected(bets: list[Bet]) -> Affected:
    wallet = bets[0].player.wallet
    # Money from before a change between test and real never reaches the balance.
    change = sum(bet.stake - bet.returned for bet in bets if bet.is_test == wallet.is_test)
    return Affected(wallet, change, ", ".join(f"{bet.spot_name} {money.display(bet.stake)}" for bet in bets))


reviews.BY_KIND[voiding.APPROVAL_KIND] = review


class VoidForm(forms.Form):
    reason = reason_field("Players in this round will see it in their history.")


class VoidRound(FormAction):
    name = "void"
    label = "Void round"
    permission = "baccarat.void_round"
    form_class = VoidForm

    def lock(self, record: Round) -> Round:
        approvals.lock_pending(voiding.APPROVAL_KIND, record.pk)
        return lifecycle.lock_round(record.pk)

    def obstacle(self, user: User, record: Round) -> Refusal | None:
        if record.voided_at:
            if who := record.voided_by:
                detail = "{round} was already voided by {who} at {when}: {reason}"
            else:
                detail = "{round} was already voided by the casino at {when}: {reason}"
            return Refusal(
                Code.WRONG_STATE,
                detail,
                round=record,
                who=who,
                when=record.voided_at,
                reason=record.void_reason,
            )
        if record.status != Round.Status.OPEN and (
            asked := approvals.pending(voiding.APPROVAL_KIND, record.pk)
        ):
            detail = "{who} has already asked to void this round: {reason}"
            return Refusal(Code.WRONG_STATE, detail, who=asked.requested_by, reason=asked.reason)
        return None

    def describe(self, record: Round) -> str:
        if record.status == Round.Status.OPEN:
            return (
                "Every stake is returned. While betting is open this happens at once. "
                "If betting closes first, a second person must approve."
            )
        return (
            "Every stake is returned and every pay-out is taken back, even if that leaves a wallet below zero. "
            "Cards may have been seen, so nothing changes until a second person approves."
        )

    def context(self, user: User, record: Round) -> dict[str, Any]:
        return {"review": review(user, record.pk)}

    def perform(self, request: HttpRequest, record: Round, values: dict[str, Any]) -> str:
        round, approval = voiding.void(signed_in(request), record.pk, values["reason"])
        return (
            f"A second person must now approve voiding round {round.pk}." if approval else f"{round} is void."
        )
