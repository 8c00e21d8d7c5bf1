"""The state that is sent to a shared or dealer table's page: a public part, and each player's own."""

from accounts.calendar import days
from accounts.models import House, User
from baccarat.display import awareness, round_state, table_state
from baccarat.display.table_state import Json
from baccarat.engine.coup import Side
from baccarat.models import Round, Table
from baccarat.models.corrections import bring_up_to_date
from baccarat.play import reveal
from baccarat.records import positions
from baccarat.rounds import lifecycle


def public(table: Table) -> Json:
    round, last = lifecycle.round_in_play(table), lifecycle.last_finished(table)
    if round and last and last.pk >= round.pk:  # It finished between the two reads.
        return public(table)
    bring_up_to_date([last])
    shoe = round.shoe if round else lifecycle.active_shoe(table)
    rules, house = lifecycle.rules_in_force(table, round), House.objects.get()
    drawn = table_state.shoe_and_boards(
        table, shoe, rules, days.today(), lifecycle.shoe_on_boards(table, round), house=house
    )
    state = {
        "rulesVersion": rules.version,
        "commitment": shoe.commitment if shoe else "",
        "shoe": shoe.pk if shoe else None,
        "newShoe": shoe is not None and drawn["boards_finished"],
        "lastOfShoe": bool(shoe and shoe.next_is_last and not shoe.reshuffle),
        "sideBetsOpen": drawn["side_bets_open"],
        "closed": table_state.closed_notice(table, house),
        "voids": table.voids,
        "appearance": table.appearance,
        "round": in_play(round) if round else None,
        "last": round_state.public(last) if last else None,
    }
    return drawn | {"rules": rules, "state": state}


def in_play(round: Round) -> Json:
    turn = reveal.next_turn(round)
    squeezed = turn is not None and turn.squeezer_id is not None
    return round_state.public(round) | {
        "dueAt": awareness.timestamp(round.due_at) if round.due_at else None,
        "seconds": round.table.squeeze_seconds if squeezed else betting_seconds(round),
        "staked": {spot: staked._asdict() for spot, staked in lifecycle.staked(round).items()},
        "squeeze": {
            "place": turn.place,
            "side": turn.side,
            "peel": round.peel,
            "direction": round.peel_direction,
        }
        if turn and squeezed
        else None,
    }


def betting_seconds(round: Round) -> int:
    """A dealer's round keeps the countdown that it opened with."""
    if round.due_at and round.table.mode == Table.Mode.DEALER:
        return int((round.due_at - round.opened_at).total_seconds())
    return round.table.betting_seconds


def own(user: User, table: Table) -> Json:
    """The player's balance, their bets on the round in play, and the last round that they finished here."""
    moment, wallet, rounds, net = positions.of(user.pk, table.pk)
    mine: Json = {"now": awareness.timestamp(moment.now), "inPlay": None, "finished": None}
    for round, held in rounds:
        if not round.in_play:
            mine["finished"] = round_state.with_bets(round, held)
            break
        squeezes = [side for side in Side if getattr(round, f"{side}_squeezer_id") == user.pk]
        mine["inPlay"] = {"id": round.pk, "bets": round_state.stacks(held), "squeezes": squeezes}
    mine |= table_state.freshness(table, wallet, None, moment) | {"awareness": awareness.of(wallet, moment)}
    mine |= table_state.privileges(table, wallet, moment.house)
    if wallet:
        mine["balance"] = wallet.balance
        mine["awareness"]["net"] = net
    return mine
