"""Voiding a round. Each of its ledger entries that still stands gets an exact opposite, dated today."""

from collections.abc import Mapping, Sequence

from accounts import audit, ledger
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.controls import approvals
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql.batch import Batch
from accounts.models import Approval, User, Wallet
from baccarat import shoes
from baccarat.models import Bet, Round, Table
from baccarat.models.corrections import bring_up_to_date
from baccarat.play import correcting, past_rounds
from baccarat.rounds import announcements, lifecycle

APPROVAL_KIND = "void"


@action
def void(staff: User, round_id: int, reason: str) -> tuple[Round, Approval | None]:
    """Void a round, or ask for a second person's approval where one is needed. A repeat changes nothing.

    A manager acts alone only while betting is open: after that, someone may have seen a card.
    """
    rights.require(staff, "baccarat.void_round", "baccarat.deal_round")
    reason = audit.require_reason(reason)
    asked = approvals.lock_pending(APPROVAL_KIND, round_id)
    round = lifecycle.lock_round(round_id)
    bring_up_to_date([round])
    is_manager = staff.has_perm("baccarat.void_round")
    if not is_manager and (round.table.mode != Table.Mode.DEALER or round.settled_day):
        raise Refusal(Code.FORBIDDEN, "A dealer can ask to void only a round in play at a dealer table.")
    if round.status == Round.Status.VOID:
        return round, None
    if not (is_manager and round.status == Round.Status.OPEN):
        summary = f"Void round {round.pk} at {round.table}"
        announcements.announce(round.table_id)  # The dealer's console shows the request.
        return round, approvals.ask(staff, APPROVAL_KIND, round.pk, summary, reason)
    _void(round, staff, reason, approver=None)
    # They asked for it as a dealer, before their role changed.
    if asked and asked.requested_by_id == staff.pk:
        approvals.record_decision(asked, staff, Approval.Status.DECLINED, "No longer needed")
    elif asked:
        approvals.record_decision(asked, staff, Approval.Status.APPROVED)
    return round, None


def decide(approval: Approval, decider: User, approved: bool) -> None:
    # Approvals are locked before tables, and a void's before a correction's.
    correction = approvals.lock_pending(correcting.APPROVAL_KIND, approval.subject_id) if approved else None
    round = lifecycle.lock_round(approval.subject_id)
    if approved and not correction:
        # One may have been asked for while we waited for the table. Waiting for it now would break the lock order.
        correction = approvals.lock_pending(correcting.APPROVAL_KIND, round.pk, skip_locked=True)
    if approved and round.status != Round.Status.VOID:
        _void(round, approval.requested_by, approval.reason, approver=decider)
    if correction:
        note = "The round was voided"  # not translated
        approvals.record_decision(correction, decider, Approval.Status.DECLINED, note)
    announcements.announce(round.table_id)


def void_after_restore(round: Round) -> None:
    """The caller holds the table's lock."""
    _void(round, None, Round.VoidCode.RESTORED, approver=None)


def reverse_bets(
    batch: Batch, bets: Sequence[Bet], wallets: Mapping[int, Wallet], moment: Moment, why: str
) -> None:
    # Stakes go back before pay-outs are taken, so that no balance dips further than it ends.
    for entry in past_rounds.standing_entries(bets):
        ledger.reverse(batch, wallets[entry.wallet_id], moment, entry, why)
    for bet in bets:
        batch.change(bet, voided_day=moment.day)


def _void(round: Round, staff: User | None, reason: Round.VoidCode | str, approver: User | None) -> None:
    table, was_in_play, before = round.table, round.in_play, {"status": round.status}
    holds_up_play = not (was_in_play or table.is_private)
    bets, wallets = lifecycle.lock_bets(round, past_rounds.WALLET_SECONDS if holds_up_play else None)
    moment = days.enter()
    bring_up_to_date([round], bets)
    if round.correction and moment.day < round.correction.gaming_day:
        raise past_rounds.clock_is_behind()
    batch = Batch()
    reverse_bets(batch, bets, wallets, moment, "void")
    gains = {bet: bet.stake - bet.returned for bet in bets}
    past_rounds.add_to_sessions(batch, gains)
    if round.status == Round.Status.CLOSED:
        _discard_cards(batch, round, moment)
    lifecycle.mark_void(batch, round, moment, reason, staff)
    batch.add(
        audit.event(moment, staff, "round_voided", round, round.void_reason, before, _summary(bets, approver))
    )
    past_rounds.redraw_boards(batch, table)
    if was_in_play:
        lifecycle.open_next(batch, table, round.shoe, moment)
    batch.write()
    # Only a settled bet can date from before its player changed between test and real.
    if staff and approver:
        reference = f"Void of round {round.pk}"  # not translated
        past_rounds.keep_test_money_apart(gains, wallets, moment, staff, approver, reference)
    announcements.announce(table.pk)


def _discard_cards(batch: Batch, round: Round, moment: Moment) -> None:
    """A void round's cards stay used. A software shoe loses the whole coup, and a real one the cards entered."""
    cards = tuple(round.cards.split()) if round.shoe.is_physical else shoes.next_coup(round.shoe).cards
    if cards:
        shoes.use(batch, round.shoe, round, cards, moment.now)


def _summary(bets: Sequence[Bet], approver: User | None) -> dict[str, object]:
    return {
        "status": Round.Status.VOID.value,
        "stakes_returned": money.to_text(sum(bet.stake for bet in bets)),
        "payouts_reversed": money.to_text(sum(bet.returned for bet in bets)),
        "approved_by": approver.username if approver else None,
    }
