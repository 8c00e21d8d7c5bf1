"""The JSON of tables, shoes, rounds and bets. `serializers` describes the same shapes for OpenAPI."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from accounts.core import money
from accounts.core.api.json import time_text
from accounts.models import User
from baccarat import shoes
from baccarat.engine import commentary
from baccarat.engine.coup import Side
from baccarat.engine.odds import percent
from baccarat.engine.rules import ratio_text
from baccarat.models import Bet, Round, Shoe, Table
from baccarat.play import reveal
from baccarat.records import access, boards
from baccarat.rounds import lifecycle

Json = dict[str, Any]

_UNKNOWN = ("player_total", "banker_total", "winner", "natural", "player_pair", "banker_pair")


def bet_json(bet: Bet) -> Json:
    settled = bet.settled_day is not None
    return {
        "id": bet.pk,
        "spot": bet.spot,
        "stake": money.to_text(bet.stake),
        "result": bet.result or None,
        "returned": money.to_text(bet.returned) if settled else None,
        "commission": money.to_text(bet.commission) if settled else None,
    }


def round_json(round: Round, bets: Iterable[Bet]) -> Json:
    if coup := round.coup:
        facts = coup.facts()
    else:
        shown = commentary.steps(round.shown_cards)
        facts = {side.value: [s["card"] for s in shown if s["side"] is side and s["card"]] for side in Side}
        facts |= dict.fromkeys(_UNKNOWN)
    return {
        "id": round.pk,
        "table": round.table.slug,
        "shoe": round.shoe_id,
        "number": round.number,
        "status": round.status,
        "rules": round.rule_set.style,
        "rules_version": round.rule_set.version,
        "commitment": round.shoe.commitment or None,
        "closes_at": time_text(round.due_at) if round.status == Round.Status.OPEN else None,
        "settled_at": time_text(round.settled_at),
        **facts,
        "bets": [bet_json(bet) for bet in bets],
    }


def shoe_json(shoe: Shoe) -> Json:
    return {
        "id": shoe.pk,
        "decks": shoe.decks,
        "commitment": shoe.commitment or None,
        "client_seed": shoe.client_seed,
        "seed": shoes.published_seed(shoe),
        "reshuffle": shoe.reshuffle,
        "cut_card": shoe.cut_card,
        "burn_card": shoe.burn_card or None,
        "cards_used": shoe.position,
        "rounds_dealt": shoe.rounds_dealt,
        "ended_at": time_text(shoe.ended_at),
    }


def _in_play_json(round: Round, user: User) -> Json:
    staked = {spot: money.to_text(total.amount) for spot, total in lifecycle.staked(round).items()}
    turn = reveal.next_turn(round)
    squeeze = turn.place if turn and turn.squeezer_id == user.pk else None
    return round_json(round, access.own_bets(user, round)) | {"staked": staked, "squeeze": squeeze}


def table_json(table: Table, shoe: Shoe | None, today: date, user: User) -> Json:
    round = lifecycle.round_in_play(table)
    shoe, rule_set = round.shoe if round else shoe, lifecycle.rules_in_force(table, round)
    terms = rule_set.terms
    in_play = _in_play_json(round, user) if round else None
    is_open = round is not None and round.status == Round.Status.OPEN
    with boards.scoreboard(table, shoe, today) as scoreboard:
        statistics = {"roads": scoreboard.as_json(), "tallies": scoreboard.tallies_json()}
    return {
        "slug": table.slug,
        "name": table.name,
        "mode": table.mode,
        "state": table.state,
        "rules": terms.rules.style.value,
        "rules_version": rule_set.version,
        "commission_rate": ratio_text(terms.rules.commission),
        "decks": terms.plan.decks,
        "reshuffle": terms.plan.reshuffle,
        "last_side_bet_round": terms.last_side_bet_round,
        "limits": {
            spot: {"minimum": money.to_text(minimum), "maximum": money.to_text(maximum)}
            for spot, (minimum, maximum) in terms.limits.items()
        },
        "odds": rule_set.odds,
        "rtp": {spot: percent(rtp) for spot, rtp in terms.rtp.items()},
        "commitment": (shoe.commitment or None) if shoe else None,
        "betting_seconds": table.betting_seconds if table.mode == Table.Mode.SHARED else None,
        "differential": None if table.differential is None else money.to_text(table.differential),
        "round": in_play if is_open else None,
        "closed_round": None if is_open else in_play,
        **statistics,
    }
