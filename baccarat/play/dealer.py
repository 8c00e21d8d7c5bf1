"""A dealer runs a table with a real shoe. Cards are stored on the round as they are entered."""

from collections.abc import Sequence

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql.batch import Batch
from accounts.models import Approval, User
from baccarat import shoes, tables
from baccarat.betting import checks
from baccarat.engine.coup import deal
from baccarat.engine.shoe import burn_size
from baccarat.models import Round, Shoe, Table
from baccarat.play import voiding
from baccarat.rounds import announcements, countdown, lifecycle
from baccarat.shoes import real_cards

PERMISSION = "baccarat.deal_round"

WALLET_SECONDS = 1.0
"""How long a confirmation waits for a wallet. Dealers share a few threads, and the console sends it again."""


@action
def start_shoe(dealer: User, table_id: int, burn: str | None = None) -> Shoe:
    """End the table's shoe, begin another and open its first round."""
    table = _lock_table(dealer, table_id)
    moment = days.enter()
    # A dealer may prepare a shoe at a table that is only paused or stopped.
    if table.state == Table.State.CLOSED:
        checks.require_open(table, moment)
    batch = Batch()
    round = lifecycle.round_to_act_on(table)
    if round and not lifecycle.cancel_if_empty(batch, round, moment, Round.VoidCode.SHOE_CHANGED):
        raise Refusal(Code.WRONG_STATE, "Finish or void the round in play before starting a new shoe.")
    if previous := lifecycle.active_shoe(table):
        shoes.end(batch, previous, moment.now, Shoe.EndCode.NEW_SHOE)
    plan = table.rule_set.terms.plan
    shoe = Shoe(table=table, decks=plan.decks, reshuffle=False, cut_card=plan.cut_card, started_at=moment.now)
    batch.add(shoe)
    lifecycle.open_next(batch, table, shoe, moment)
    batch.assign_ids()
    ended = {"ended_shoe": previous.pk, "its_cards_used": previous.cards_used} if previous else {}
    batch.add(audit.event(moment, dealer, "shoe_started", shoe, after={"table": table.slug, **ended}))
    batch.write()
    announcements.announce(table.pk)
    return record_burn(dealer, table_id, burn) if burn else shoe


@action
def record_burn(dealer: User, table_id: int, text: str) -> Shoe:
    """Record the card turned up, whose value is the number of cards burnt unseen. A second call corrects it."""
    table = _lock_table(dealer, table_id)
    shoe, card = _require_shoe(table), real_cards.read(text)
    if shoe.burn_card == card:
        return shoe
    if not can_burn(shoe, lifecycle.round_in_play(table)):
        raise Refusal(Code.SHOE_BEGUN, "The burn can be recorded only before the first card of a shoe.")
    before = {"card": shoe.burn_card} if shoe.burn_card else None
    shoe.burn_card, shoe.position = card, burn_size(card)
    shoe.save(update_fields=["burn_card", "position"])
    audit.record(dealer, "burn_recorded", shoe, before=before, after={"card": card})
    announcements.announce(table.pk)
    return shoe


def can_burn(shoe: Shoe, round: Round | None) -> bool:
    return shoe.rounds_dealt == 0 and not (round and round.cards)


@action
def open_betting(dealer: User, table_id: int) -> Round:
    """Open a round, or return the one that is open. The next round normally opens by itself."""
    table = _lock_table(dealer, table_id)
    if round := lifecycle.round_to_act_on(table):
        if round.status == Round.Status.CLOSED:
            raise Refusal(Code.WRONG_STATE, "Betting cannot reopen. Finish or void the round in play.")
        return round
    moment = days.enter()
    checks.require_open(table, moment)
    batch = Batch()
    round = lifecycle.open_next(batch, table, _require_shoe(table), moment)
    if round is None:
        raise Refusal(Code.WRONG_STATE, "This shoe can deal no more rounds. Start a new one.")
    batch.assign_ids()
    batch.write()
    announcements.announce(table.pk)
    return round


@action
def close_betting(dealer: User, round_id: int) -> Round:
    """Call "no more bets". A repeat changes nothing, and it does no harm if the countdown got there first."""
    round = _lock_round(dealer, round_id)
    if round.status == Round.Status.OPEN:
        countdown.close(round)
    return _take_charge(dealer, round)


@action
def enter_card(dealer: User, round_id: int, place: int, text: str) -> Round:
    """`place` counts from 0 in dealing order, so that a repeat cannot become the next card."""
    round = _lock_for_cards(dealer, round_id)
    cards, card = round.cards.split(), real_cards.read(text)
    if 0 <= place < len(cards) and cards[place] == card:
        return round
    if place != len(cards):
        raise _cards_changed()
    real_cards.check(round, [*cards, card], whole=False)
    return _store(round, [*cards, card])


@action
def undo_card(dealer: User, round_id: int, place: int) -> Round:
    """Take off the last card, which lies at `place`. Players have seen it, so the audit log keeps it."""
    round = _lock_for_cards(dealer, round_id)
    cards = round.cards.split()
    if place == len(cards):
        return round
    if not cards or place != len(cards) - 1:
        raise _cards_changed()
    before, after = {"cards": round.cards}, {"cards": " ".join(cards[:-1])}
    audit.record(dealer, "card_undone", round, before=before, after=after)
    return _store(round, cards[:-1])


@action
def confirm(dealer: User, round_id: int, seen: Sequence[str]) -> Round:
    """Settle on the cards entered, if they are still those that the dealer was looking at."""
    if _lock_for_cards(dealer, round_id).cards.split() != list(seen):
        raise _cards_changed()
    return submit_cards(dealer, round_id, seen)


@action
def submit_cards(dealer: User, round_id: int, texts: Sequence[str]) -> Round:
    """Settle on a whole round's cards, in dealing order. Any already entered must be the first of them."""
    round = _lock_for_cards(dealer, round_id)
    cards, entered = [real_cards.read(text) for text in texts], round.cards.split()
    real_cards.check(round, cards, whole=True)
    if cards[: len(entered)] != entered:
        detail = "These cards do not begin with those already entered: {cards}."
        raise Refusal(Code.WRONG_CARDS, detail, field="cards", cards=round.cards)
    if waiting_void(round):
        raise Refusal(Code.WRONG_STATE, "A request to void this round must be decided or withdrawn first.")
    round.dealer = dealer
    lifecycle.finish(round, deal(cards), wallet_seconds=WALLET_SECONDS)
    return round


@action
def call_last_round(dealer: User, round_id: int, *, called: bool = True) -> Shoe:
    """The cut card is out. Before the round's first card, this round is the last; after it, one more follows."""
    round = _lock_round(dealer, round_id)
    shoe = round.shoe
    if called == (shoe.final_round is not None):
        return shoe
    if shoe.end_reason:
        raise Refusal(Code.WRONG_STATE, "A manager has ended this shoe.")
    before = {"final_round": shoe.final_round}
    shoe.final_round = round.number + bool(round.cards) if called else None
    shoe.save(update_fields=["final_round"])
    what = "last_round_called" if called else "last_round_recalled"
    audit.record(dealer, what, shoe, before=before, after={"final_round": shoe.final_round})
    announcements.announce(round.table_id)
    return shoe


def waiting_void(round: Round) -> Approval | None:
    requests = Approval.objects.filter(kind=voiding.APPROVAL_KIND, subject_id=round.pk)
    return requests.filter(status=Approval.Status.PENDING).first()


def declined_void(round: Round) -> Approval | None:
    """The round's latest request for a void, if it was declined and not merely withdrawn."""
    latest = Approval.objects.filter(kind=voiding.APPROVAL_KIND, subject_id=round.pk).order_by("pk").last()
    if (
        latest
        and latest.status == Approval.Status.DECLINED
        and latest.decided_by_id != latest.requested_by_id
    ):
        return latest
    return None


def _lock_table(dealer: User, table_id: int) -> Table:
    rights.require(dealer, PERMISSION)
    table = lifecycle.lock(table_id)
    tables.require_mode(table, Table.Mode.DEALER)
    return table


def _lock_round(dealer: User, round_id: int) -> Round:
    rights.require(dealer, PERMISSION)
    round = lifecycle.lock_round(round_id)
    tables.require_mode(round.table, Table.Mode.DEALER)
    if round.status == Round.Status.SETTLED:
        raise Refusal(Code.WRONG_STATE, "That round is already settled.")
    if round.status == Round.Status.VOID:
        raise Refusal(Code.WRONG_STATE, "That round is already void.")
    return round


def _lock_for_cards(dealer: User, round_id: int) -> Round:
    round = _lock_round(dealer, round_id)
    if round.status == Round.Status.OPEN:
        raise Refusal(Code.WRONG_STATE, "Close betting before entering cards.")
    return _take_charge(dealer, round)


def _take_charge(dealer: User, round: Round) -> Round:
    if round.dealer_id is None:
        round.dealer = dealer
        round.save(update_fields=["dealer"])
    return round


def _require_shoe(table: Table) -> Shoe:
    if shoe := lifecycle.active_shoe(table):
        return shoe
    raise Refusal(Code.WRONG_STATE, "Start a shoe first.")


def _store(round: Round, cards: Sequence[str]) -> Round:
    round.cards = " ".join(cards)
    round.save(update_fields=["cards"])
    announcements.announce(round.table_id)
    return round


def _cards_changed() -> Refusal:
    return Refusal(Code.WRONG_STATE, "The round's cards have changed. Check them against the table.")
