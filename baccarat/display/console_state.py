"""The state that is sent to the dealer's console. The server decides what comes next; the page only shows it."""

from accounts.calendar import days
from accounts.core import money, wording
from accounts.models import House, User
from baccarat.display import awareness, round_state, table_state
from baccarat.display.table_state import Json
from baccarat.engine import commentary
from baccarat.engine.coup import next_side
from baccarat.engine.shoe import burn_size
from baccarat.engine.spots import SPOTS
from baccarat.models import Round, Shoe, Table
from baccarat.models.corrections import bring_up_to_date
from baccarat.play import dealer
from baccarat.rounds import lifecycle
from baccarat.staffing import sign_ons

_NOTHING = lifecycle.Staked(0, 0)


def state(table: Table, viewer: User | None = None) -> Json:
    round, last = lifecycle.round_in_play(table), lifecycle.last_finished(table)
    bring_up_to_date([last])
    shoe = round.shoe if round else lifecycle.active_shoe(table)
    staked = lifecycle.staked(round) if round else {}
    return {
        "now": awareness.timestamp(days.now()),
        "closed": table_state.closed_notice(table, House.objects.get()),
        "signOn": _sign_on(table, viewer),
        "shoe": _shoe(shoe, round) if shoe else None,
        "round": _round(round) if round else None,
        "last": round_state.public(last) if last else None,
        "void": _void(round, viewer) if round else None,
        "declined": _declined(round) if round else None,
        "hasBets": bool(staked),
        "staked": [
            {
                "spot": spot,
                "name": wording.say(SPOTS[spot].name),
                "amount": money.display(staked.get(spot, _NOTHING).amount),
                "players": staked.get(spot, _NOTHING).players,
            }
            for spot in lifecycle.rules_in_force(table, round).terms.limits
        ],
    }


def _sign_on(table: Table, viewer: User | None) -> Json | None:
    spell = sign_ons.at(table)
    return {"id": spell.pk, "name": spell.dealer_name, "own": spell.dealer == viewer} if spell else None


def _shoe(shoe: Shoe, round: Round | None) -> Json:
    return {
        "id": shoe.pk,
        "number": shoe.next_number,
        "used": shoe.cards_used,
        "size": shoe.plan.size,
        "burn": {"card": shoe.burn_card, "more": burn_size(shoe.burn_card) - 1} if shoe.burn_card else None,
        "canBurn": dealer.can_burn(shoe, round),
        "cutCardOut": shoe.final_round is not None,
        "isLast": shoe.next_is_last,
    }


def _round(round: Round) -> Json:
    cards = round.cards.split()
    side = next_side(cards)
    return round_state.public(round) | {
        "dueAt": awareness.timestamp(round.due_at) if round.due_at else None,
        "untouched": round.dealer_id is None,
        "next": side,
        "outcome": "" if side else wording.say(commentary.verdict(cards)),
    }


def _void(round: Round, viewer: User | None) -> Json | None:
    asked = dealer.waiting_void(round)
    if asked is None:
        return None
    own = viewer is not None and asked.requested_by_id == viewer.pk
    return {"id": asked.pk, "reason": asked.reason, "own": own}


def _declined(round: Round) -> Json | None:
    asked = dealer.declined_void(round)
    return {"id": asked.pk, "by": str(asked.decided_by), "reason": asked.decision_note} if asked else None
