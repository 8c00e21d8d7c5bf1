"""A shared round from "no more bets" to its last card.

Each card is stored as it is turned, so a crash loses nothing and no reader can see ahead.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import prepared
from accounts.core.sql.batch import Batch
from accounts.models import User
from baccarat import shoes
from baccarat.engine import commentary
from baccarat.engine.coup import Side
from baccarat.models import Round
from baccarat.models.rounds import FACE_DOWN
from baccarat.rounds import announcements, lifecycle

TURNING_ORDER = (0, 2, 1, 3, 4, 5)
"""Places in the dealing order: Player's two cards, Banker's two, then each third card."""
FULLY_PEELED = 100
LAST_DIRECTION = 359
DEALING_TIME = timedelta(seconds=1.4)
TURNING_TIME = timedelta(seconds=0.7)
READING_TIME = timedelta(seconds=1.3)

# If stakes are equal, the earlier bettor wins. Test money counts only in a round with no real money.
_LARGEST_BETTORS = """
    WITH bet AS (
        SELECT id, player_id, spot, stake, is_test FROM baccarat_bet
        WHERE round_id = %s::bigint AND result = '' AND voided_day IS NULL
    )
    SELECT DISTINCT ON (spot) spot, player_id FROM bet
    WHERE spot IN ('player', 'banker') AND is_test = (SELECT bool_and(is_test) FROM bet)
    GROUP BY spot, player_id ORDER BY spot, sum(stake) DESC, min(id)
"""


class Turn(NamedTuple):
    """The face-down card that is next to be turned."""

    place: int
    side: Side
    squeezer_id: int | None


def next_turn(round: Round) -> Turn | None:
    shown = round.shown_cards
    for place in TURNING_ORDER:
        if place < len(shown) and shown[place] is None:
            side = commentary.steps(shown)[place]["side"]
            return Turn(place, side, getattr(round, f"{side}_squeezer_id"))
    return None


def is_over(round: Round) -> bool:
    """Whether every card is face up, so that the next step settles the round."""
    return round.status == Round.Status.CLOSED and next_turn(round) is None


def step(round: Round, now: datetime, *, wallet_seconds: float | None = None) -> None:
    """Take the next step of a round whose time is up. The caller holds the table's lock."""
    batch = Batch()
    if round.status == Round.Status.OPEN:
        _close(batch, round, now)
    elif turn := next_turn(round):
        # A squeezer who runs out of time loses the hand to the dealer, so they can delay the table only once.
        batch.change(round, **{f"{turn.side}_squeezer_id": None})
        _turn_over(batch, round, turn, now)
    else:
        return lifecycle.finish(round, shoes.next_coup(round.shoe), wallet_seconds=wallet_seconds)
    batch.write()
    return announcements.announce(round.table_id)


@action
def squeeze(player: User, round_id: int, place: int, peel: int, direction: int = 0) -> str:
    """Peel the card whose turn it is, by `peel` percent. Returns the card, which only its squeezer may see.

    `direction` is the way that the lifted edge is pulled, in degrees clockwise from up.
    """
    rights.require_player(player)
    if not 0 <= peel <= FULLY_PEELED:
        raise Refusal(
            Code.INVALID, "A card is peeled by 0 to {most} percent.", field="peel", most=FULLY_PEELED
        )
    if not 0 <= direction <= LAST_DIRECTION:
        raise Refusal(
            Code.INVALID,
            "A card is peeled in a direction of 0 to {most} degrees.",
            field="direction",
            most=LAST_DIRECTION,
        )
    round = lifecycle.lock_round(round_id)
    turn = next_turn(round) if round.status == Round.Status.CLOSED else None
    if turn is None or turn.place != place or turn.squeezer_id != player.pk:
        raise Refusal(Code.WRONG_STATE, "That card is not yours to turn now.")
    batch = Batch()
    if peel == FULLY_PEELED:
        _turn_over(batch, round, turn, days.now())
    else:
        batch.change(round, peel=peel, peel_direction=direction)
    batch.write()
    announcements.announce(round.table_id, minor=peel < FULLY_PEELED)
    return shoes.next_coup(round.shoe).cards[place]


def _close(batch: Batch, round: Round, now: datetime) -> None:
    batch.change(round, status=Round.Status.CLOSED, cards=" ".join([FACE_DOWN] * 4))
    if round.table.squeeze:
        largest = dict(prepared.rows(_LARGEST_BETTORS, [round.pk]))
        for side in Side:
            batch.change(round, **{f"{side}_squeezer_id": largest.get(side)})
    _wait(batch, round, now + DEALING_TIME)


def _turn_over(batch: Batch, round: Round, turn: Turn, now: datetime) -> None:
    cards, due = round.cards.split(), shoes.next_coup(round.shoe).cards
    cards[turn.place] = due[turn.place]
    if FACE_DOWN not in cards and len(cards) < len(due):
        cards.append(FACE_DOWN)
    batch.change(round, cards=" ".join(cards), peel=0, peel_direction=0)
    _wait(batch, round, now + (TURNING_TIME if turn.place < 2 else READING_TIME))


def _wait(batch: Batch, round: Round, until: datetime) -> None:
    turn = next_turn(round)
    extra = timedelta(seconds=round.table.squeeze_seconds if turn and turn.squeezer_id else 0)
    batch.change(round, due_at=until + extra)
