"""What the page of a shared or dealer table is told: the table that all see, and each player's own part."""

from datetime import datetime

from accounts.calendar import days
from accounts.core import prepared
from accounts.models import House, User, Wallet
from baccarat.engine.coup import Side
from baccarat.models import Round, Session, Table
from baccarat.play import reveal
from baccarat.records import access
from baccarat.rounds import lifecycle
from baccarat.views import awareness, table_state
from baccarat.views.table_state import Json

RECENT_ROUNDS = 100
"""How far back, in a player's rounds at any table, their last one here is looked for."""

# OFFSET 0 makes it look up each round as it goes, and so stop at the second that it finds.
_LAST_TWO_ROUNDS = f"""
    SELECT {prepared.columns(Round)} FROM (
        SELECT DISTINCT round_id FROM baccarat_bet WHERE player_id = %s::bigint AND NOT taken_back
        ORDER BY round_id DESC LIMIT {RECENT_ROUNDS}
    ) recent, LATERAL (SELECT * FROM baccarat_round WHERE id = round_id OFFSET 0) baccarat_round
    WHERE table_id = %s::bigint ORDER BY round_id DESC LIMIT 2
"""


def public(table: Table) -> Json:
    round, last = lifecycle.round_in_play(table), lifecycle.last_finished(table)
    if round and last and last.pk >= round.pk:  # It finished between the two reads.
        return public(table)
    shoe, rules = (
        round.shoe if round else lifecycle.active_shoe(table),
        lifecycle.rules_in_force(table, round),
    )
    drawn = table_state.shoe_and_boards(
        table, shoe, rules, days.today(), lifecycle.shoe_on_boards(table, round)
    )
    state = {
        "rulesVersion": rules.version,
        "commitment": shoe.commitment if shoe else "",
        "shoe": shoe.pk if shoe else None,
        "newShoe": shoe is not None and drawn["boards_finished"],
        "lastOfShoe": bool(shoe and shoe.next_is_last and not shoe.reshuffle),
        "sideBetsOpen": drawn["side_bets_open"],
        "closed": table_state.closed_notice(table, House.objects.get()),
        "voids": table.voids,
        "round": _in_play(round) if round else None,
        "last": table_state.round_data(last) if last else None,
    }
    return drawn | {"rules": rules, "state": state}


def _in_play(round: Round) -> Json:
    turn = reveal.next_turn(round)
    squeezed = turn is not None and turn.squeezer_id is not None
    return table_state.round_data(round) | {
        "dueAt": _milliseconds(round.due_at) if round.due_at else None,
        "seconds": round.table.squeeze_seconds if squeezed else round.table.betting_seconds,
        "staked": {spot: staked._asdict() for spot, staked in lifecycle.staked(round).items()},
        "squeeze": {"place": turn.place, "side": turn.side, "peel": round.peel}
        if turn and squeezed
        else None,
    }


def own(user: User, table: Table) -> Json:
    """The player's balance, their bets on the round in play, and the last round that they finished here."""
    moment = days.enter()
    mine: Json = {"now": _milliseconds(moment.now), "inPlay": None, "finished": None}
    if not user.is_player:
        return (
            mine
            | table_state.freshness(table, None, None, moment)
            | {"awareness": awareness.of(None, moment)}
        )
    for values in prepared.rows(_LAST_TWO_ROUNDS, [user.pk, table.pk]):
        round = prepared.instance(Round, values)
        held = access.own_bets(user, round)
        if not round.in_play:
            mine["finished"] = table_state.round_data(round) | {"bets": table_state.bets_data(held)}
            break
        squeezes = [side for side in Side if getattr(round, f"{side}_squeezer_id") == user.pk]
        mine["inPlay"] = {"id": round.pk, "bets": table_state.bets_data(held), "squeezes": squeezes}
    (wallet,) = prepared.select(Wallet, "WHERE player_id = %s", user.pk)
    running = prepared.select(
        Session, "WHERE player_id = %s AND table_id = %s AND ended_at IS NULL", user.pk, table.pk
    )
    net = sum(session.net for session in running if moment.now < session.lapses_at)
    mine |= table_state.freshness(table, wallet, None, moment)
    return mine | {"balance": wallet.balance, "awareness": awareness.of(wallet, moment) | {"net": net}}


def _milliseconds(instant: datetime) -> int:
    return round(instant.timestamp() * 1000)
