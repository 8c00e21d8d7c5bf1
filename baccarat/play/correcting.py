"""Correcting the cards of a dealer's settled round. A manager asks, and a second person approves.

The round and its bets stay as they were settled. The correction is new rows and new entries, all dated today.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from accounts import audit, ledger
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.controls import approvals
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql.batch import Batch
from accounts.models import Approval, Entry, User, Wallet
from baccarat.betting import settling
from baccarat.engine import payouts
from baccarat.engine.coup import Coup, deal
from baccarat.models import Bet, CorrectedBet, Correction, CorrectionRequest, Round
from baccarat.models.corrections import bring_up_to_date
from baccarat.play import correction_mail, past_rounds
from baccarat.rounds import announcements, lifecycle
from baccarat.shoes import real_cards

APPROVAL_KIND = "correction"
"""Its subject is the round, so a round can have only one request waiting."""
PERMISSION = "baccarat.correct_round"


@action
def ask(manager: User, round_id: int, texts: Sequence[str], reason: str) -> tuple[Round, Approval]:
    """Ask for these cards, in dealing order. Asking again for the same ones gives the request that is waiting."""
    rights.require(manager, PERMISSION)
    reason = audit.require_reason(reason)
    round = lifecycle.lock_round(round_id)
    bring_up_to_date([round])
    cards = " ".join(check(round, texts).cards)
    if asked := waiting(round.pk):
        if asked.cards != cards:
            raise already_asked(asked)
        return round, asked.approval
    summary = f"Correct round {round.pk} at {round.table} to {cards}"
    approval = approvals.ask(manager, APPROVAL_KIND, round.pk, summary, reason)
    CorrectionRequest.objects.create(approval=approval, round=round, cards=cards, gaming_day=days.enter().day)
    return round, approval


def decide(approval: Approval, decider: User, approved: bool) -> None:
    # Declining takes the lock too, so that a request cannot be decided while `ask` is looking at it.
    round = lifecycle.lock_round(approval.subject_id)
    if approved:
        _correct(round, CorrectionRequest.objects.get(pk=approval.pk).cards, approval, decider)


def waiting(round_id: int) -> CorrectionRequest | None:
    requests = CorrectionRequest.objects.filter(round=round_id, approval__status=Approval.Status.PENDING)
    return requests.select_related("approval__requested_by").first()


def already_asked(asked: CorrectionRequest) -> Refusal:
    detail = (
        "{who} has already asked to correct this round to {cards}. That must be decided or withdrawn first."
    )
    return Refusal(Code.WRONG_STATE, detail, who=asked.approval.requested_by, cards=asked.cards)


def obstacle(round: Round) -> Refusal | None:
    """Why this round cannot be corrected to any cards, if so."""
    if not round.shoe.is_physical:
        detail = "Only a dealer's round can be corrected. This round's cards follow from its shoe's seed."
        return Refusal(Code.WRONG_MODE, detail)
    if round.status == Round.Status.VOID:
        return Refusal(Code.WRONG_STATE, "That round is already void.")
    if round.in_play:
        return Refusal(Code.WRONG_STATE, "That round is still in play, so its dealer can undo a wrong card.")
    return None


def check(round: Round, texts: Sequence[str]) -> Coup:
    """The hands that these cards make, if they could be this round's. The round must be up to date."""
    if refusal := obstacle(round):
        raise refusal
    cards, standing, shoe = [real_cards.read(text) for text in texts], round.cards.split(), round.shoe
    real_cards.check(round, cards, whole=True)
    if cards == standing:
        raise Refusal(Code.WRONG_CARDS, "The round already has these cards.", field="cards")
    if len(cards) > len(standing) and shoe.cards_used + len(cards) - len(standing) > shoe.plan.size:
        detail = "The shoe would then have dealt more than its {size} cards."
        raise Refusal(Code.WRONG_CARDS, detail, field="cards", size=shoe.plan.size)
    return deal(cards)


def resettle(round: Round, bets: Sequence[Bet], coup: Coup) -> list[CorrectedBet]:
    """What each bet comes to on these hands, under the round's own rules. The bets must be up to date."""
    rules, rows = round.rule_set.terms.rules, []
    for bet in bets:
        result, returned, commission = payouts.settle(rules, bet.spot, bet.stake, coup)
        rows.append(
            CorrectedBet(
                bet=bet,
                previous_returned=bet.returned,
                previous_commission=bet.commission,
                result=result.value,
                returned=returned,
                commission=commission,
            )
        )
    return rows


def _correct(round: Round, cards: str, approval: Approval, approver: User) -> None:
    bets, wallets = lifecycle.lock_bets(round, past_rounds.WALLET_SECONDS)
    moment = days.enter()
    bring_up_to_date([round], bets)
    # Checked again, since later rounds may have shown the shoe's last copy of one of these cards.
    coup = check(round, cards.split())
    last_day = round.correction.gaming_day if round.correction else round.settled_day
    if last_day and moment.day < last_day:
        raise past_rounds.clock_is_behind()
    correction, rows = _store(round, coup, bets, approval, approver, moment)
    changed = [row for row in rows if row.difference]
    gains = {row.bet: row.difference for row in changed}

    batch = Batch()
    _post(batch, correction, changed, wallets, moment)
    past_rounds.add_to_sessions(batch, gains)
    past_rounds.redraw_boards(batch, round.table)
    if extra := len(coup.cards) - len(round.cards.split()):
        batch.change(round.shoe, extra_cards=round.shoe.extra_cards + extra)
    _audit(batch, correction, changed, moment)
    batch.write()
    reference = f"Correction {correction.number} of round {round.pk}"  # not translated
    past_rounds.keep_test_money_apart(gains, wallets, moment, approval.requested_by, approver, reference)
    correction_mail.queue(correction, wallets.keys())
    announcements.announce(round.table_id)


def _store(
    round: Round, coup: Coup, bets: Sequence[Bet], approval: Approval, approver: User, moment: Moment
) -> tuple[Correction, list[CorrectedBet]]:
    correction = Correction.objects.create(
        round=round,
        number=round.correction.number + 1 if round.correction else 1,
        previous_cards=round.cards,
        cards=" ".join(coup.cards),
        **settling.outcome_of(coup),
        approval=approval,
        requested_by=approval.requested_by,
        approved_by=approver,
        reason=approval.reason,
        corrected_at=moment.now,
        gaming_day=moment.day,
    )
    rows = resettle(round, bets, coup)
    for row in rows:
        row.correction, row.gaming_day = correction, moment.day
    return correction, CorrectedBet.objects.bulk_create(rows)


def _post(
    batch: Batch,
    correction: Correction,
    changed: Sequence[CorrectedBet],
    wallets: Mapping[int, Wallet],
    moment: Moment,
) -> None:
    """New pay-outs go in before the old ones are taken back, so that no balance dips further than it ends."""
    name = f"correction {correction.number}"  # not translated
    for row in changed:
        if row.returned:
            bet = row.bet
            ledger.post(
                batch,
                wallets[bet.player_id],
                moment,
                Entry.Kind.PAYOUT,
                row.returned,
                f"{bet}: {name}",
                is_test=bet.is_test,
                bet_id=bet.pk,
                correction_id=correction.pk,
            )
    why = f"replaced by {name}"  # not translated
    for entry in past_rounds.standing_entries(row.bet for row in changed):
        if entry.kind == Entry.Kind.PAYOUT:
            ledger.reverse(batch, wallets[entry.wallet_id], moment, entry, why, correction.pk)


def _audit(batch: Batch, correction: Correction, changed: Sequence[CorrectedBet], moment: Moment) -> None:
    after = {
        "cards": correction.cards,
        "correction": correction.pk,
        "payouts_made": money.to_text(sum(row.returned for row in changed)),
        "payouts_reversed": money.to_text(sum(row.previous_returned for row in changed)),
        "approved_by": correction.approved_by.username,
    }
    staff, before = correction.requested_by, {"cards": correction.previous_cards}
    batch.add(
        audit.event(moment, staff, "round_corrected", correction.round, correction.reason, before, after)
    )
    raised = [row for row in changed if row.difference > 0]
    won: Counter[tuple[int, str]] = Counter()
    for row in raised:
        row.bet.returned = row.returned  # Only this copy, for the event.
        won[row.bet.player_id, row.bet.spot] += row.returned - row.bet.stake
    settling.record_large_wins(batch, [row.bet for row in raised], won, moment, correction=correction.pk)
