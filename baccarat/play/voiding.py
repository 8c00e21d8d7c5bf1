"""Voiding a round. Each of its ledger entries gets an exact opposite, dated today."""

from collections import Counter
from collections.abc import Mapping, Sequence

from accounts import audit, cashier, ledger
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.controls import approvals
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql.batch import Batch
from accounts.models import Approval, Entry, User, Wallet
from baccarat import shoes
from baccarat.models import Bet, Round, Session, Table
from baccarat.rounds import announcements, lifecycle

APPROVAL_KIND = "void"
WALLET_SECONDS = 1.0
"""How long the void of a past round waits for a wallet, since the table's next round waits for the void."""


@action
def void(staff: User, round_id: int, reason: str) -> tuple[Round, Approval | None]:
    """Void a round, or ask for a second person's approval where one is needed. A repeat changes nothing.

    A manager acts alone only while betting is open: after that, someone may have seen a card.
    """
    rights.require(staff, "baccarat.void_round", "baccarat.deal_round")
    reason = audit.require_reason(reason)
    asked = approvals.lock_pending(APPROVAL_KIND, round_id)
    round = lifecycle.lock_round(round_id)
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
    round = lifecycle.lock_round(approval.subject_id)
    if approved and round.status != Round.Status.VOID:
        _void(round, approval.requested_by, approval.reason, approver=decider)
    announcements.announce(round.table_id)


def void_after_restore(round: Round) -> None:
    """The caller holds the table's lock."""
    _void(round, None, Round.VoidCode.RESTORED, approver=None)


def reverse_bets(
    batch: Batch, bets: Sequence[Bet], wallets: Mapping[int, Wallet], moment: Moment, why: str
) -> None:
    # Stakes go back before pay-outs are taken, so that no balance dips further than it ends.
    for entry in Entry.objects.filter(bet_id__in=[bet.pk for bet in bets]).order_by("amount", "pk"):
        ledger.reverse(batch, wallets[entry.wallet_id], moment, entry, why)
    for bet in bets:
        batch.change(bet, voided_day=moment.day)


def _void(round: Round, staff: User | None, reason: Round.VoidCode | str, approver: User | None) -> None:
    table, was_in_play, before = round.table, round.in_play, {"status": round.status}
    holds_up_play = not (was_in_play or table.is_private)
    bets, wallets = lifecycle.lock_bets(round, WALLET_SECONDS if holds_up_play else None)
    moment = days.enter()
    batch = Batch()
    reverse_bets(batch, bets, wallets, moment, "void")
    sessions = Session.objects.in_bulk({bet.session_id for bet in bets if bet.session_id})
    for bet in bets:
        if session := sessions.get(bet.session_id):
            batch.change(session, net=session.net - bet.returned + bet.stake)
    if round.status == Round.Status.CLOSED:
        _discard_cards(batch, round, moment)
    lifecycle.mark_void(batch, round, moment, reason, staff)
    batch.add(
        audit.event(moment, staff, "round_voided", round, round.void_reason, before, _summary(bets, approver))
    )
    batch.change(table, voids=table.voids + 1)
    if was_in_play:
        lifecycle.open_next(batch, table, round.shoe, moment)
    batch.write()
    # Only a settled bet can date from before its player changed between test and real.
    if staff and approver:
        _keep_test_money_apart(round, bets, wallets, moment, staff, approver)
    announcements.announce(table.pk)


def _keep_test_money_apart(
    round: Round,
    bets: Sequence[Bet],
    wallets: Mapping[int, Wallet],
    moment: Moment,
    staff: User,
    approver: User,
) -> None:
    """Write off any test money that the void moved in a real wallet.

    If it moved real money in a test wallet, refuse the void, because real money is never written off.
    """
    crossing: Counter[int] = Counter()
    for bet in bets:
        if bet.is_test != wallets[bet.player_id].is_test:
            crossing[bet.player_id] += bet.stake - bet.returned
    for player_id, gained in crossing.items():
        wallet = wallets[player_id]
        if gained and wallet.is_test:
            raise Refusal(
                Code.WRONG_STATE,
                "{player} bet real money on this round and is now a test player. "
                "Make them a real player again first, since real and test money never mix.",
                player=wallet,
            )
        if gained:
            reference = f"Void of round {round.pk}"  # not translated
            cashier.write_off_test_money(staff, approver, wallet, moment, -gained, reference)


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
