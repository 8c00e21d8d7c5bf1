"""What the table page is told: data for its scripts, and the parts that the server draws."""

import hashlib
from collections.abc import Iterable
from datetime import date
from typing import Any

from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import money, paging
from accounts.models import House, User, Wallet
from baccarat import shoes
from baccarat.engine import commentary
from baccarat.engine.spots import SPOTS
from baccarat.models import Bet, Round, RuleSet, Session, Shoe, Table
from baccarat.models.tables import ALL_STOPPED
from baccarat.play import private
from baccarat.play.seats import Seat
from baccarat.records import access, boards
from baccarat.views import awareness, drawing

Json = dict[str, Any]


def round_data(round: Round) -> Json:
    """What anyone at the table may see of a round."""
    coup = round.coup if round.status == Round.Status.SETTLED else None
    return {
        "id": round.pk,
        "status": round.status,
        "steps": commentary.steps(round.shown_cards),
        "winner": coup.score.winner if coup else None,
        "verdict": commentary.verdict(coup.cards) if coup else "",
    }


def bets_data(bets: Iterable[Bet]) -> list[Json]:
    """One line for each spot. Top-ups are separate bets in the books, but one stack on the felt."""
    lines: dict[str, Json] = {}
    for bet in bets:
        blank = {"spot": bet.spot, "name": SPOTS[bet.spot].name, "stake": 0, "returned": 0, "commission": 0}
        line = lines.setdefault(bet.spot, blank | {"result": bet.result})
        for amount in ("stake", "returned", "commission"):
            line[amount] += getattr(bet, amount)
    return list(lines.values())


def shoe_and_boards(
    table: Table, shoe: Shoe | None, rule_set: RuleSet, day: date, on_boards: Shoe | None = None
) -> Json:
    """`on_boards` is the shoe whose roads to draw, if that is not the one that deals next."""
    on_boards = on_boards or shoe
    finished = on_boards != shoe
    with boards.scoreboard(table, on_boards, day) as scoreboard:
        drawn = drawing.all_boards(scoreboard, finished=finished)
    return {
        "table": table,
        "shoe": shoe,
        "boards": drawn,
        "boards_shoe": on_boards,
        "boards_finished": finished,
        "coverage": boards.coverage(table, shoe),
        "side_bets_open": rule_set.terms.side_bets_open(shoe.next_number if shoe else 1),
    }


def freshness(table: Table, wallet: Wallet | None, private_shoe: Shoe | None, moment: Moment) -> Json:
    """The wallet's last entry, and a stamp that changes whenever the player's own part of the page should."""
    sequence = wallet.last_sequence if wallet else 0
    facts: list[object] = [sequence, wallet and awareness.barred(wallet, moment), moment.house.no_turbo]
    if table.is_private:  # Other tables hear of these through their events.
        closed = closed_notice(table, moment.house)
        facts += [closed, table.rules_id, private_shoe and (private_shoe.pk, private_shoe.client_seed)]
    return {"sequence": sequence, "stamp": hashlib.sha256(repr(facts).encode()).hexdigest()[:16]}


def private_scene(table: Table, seat: Seat, round: Round | None, bets: Iterable[Bet]) -> Json:
    scene = shoe_and_boards(
        table, seat.shoe, table.rule_set, seat.moment.day, _just_finished(seat.shoe, round)
    )
    session = seat.shoe.session
    state = freshness(table, seat.wallet, seat.shoe, seat.moment) | {
        "newShoe": scene["boards_finished"],
        "seedLapsed": _seed_lapsed(seat.shoe, round),
        "balance": seat.wallet.balance,
        "rulesVersion": table.rule_set.version,
        "commitment": seat.shoe.commitment,
        "lastOfShoe": seat.shoe.next_is_last and not seat.shoe.reshuffle,
        "sideBetsOpen": scene["side_bets_open"],
        "closed": closed_notice(table, seat.moment.house),
        "round": round_data(round) | {"bets": bets_data(bets)} if round else None,
        "awareness": awareness.of(seat.wallet, seat.moment) | {"net": session.net if session else 0},
    }
    return scene | {"state": state}


def _just_finished(shoe: Shoe, last: Round | None) -> Shoe | None:
    """Within a session, a private shoe's roads stay on show until the next shoe deals."""
    if shoe.rounds_dealt or shoe.reshuffle or last is None or last.session_id != shoe.session_id:
        return None
    return None if last.shoe.reshuffle else last.shoe


def _seed_lapsed(shoe: Shoe, last: Round | None) -> bool:
    """Whether the shoe before had a client seed, and this one could still be given one.

    A seed is not carried over: it protects only a shoe that was shuffled before the house knew it.
    """
    if shoe.position or shoe.client_seed:
        return False
    if last and shoe.reshuffle and last.settled_at == shoe.started_at:
        return False  # Shuffled as that round ended, which is all that a seed lasts for at such a table.
    earlier = Shoe.objects.filter(table=shoe.table_id, pk__lt=shoe.pk)
    before = paging.newest_with(earlier, player_id=shoe.player_id) if shoe.player_id else None
    if before is None or not before.client_seed or (before.reshuffle and before.rounds_dealt):
        return False
    return not _was_left(before)


def _was_left(shoe: Shoe) -> bool:
    """Whether its player ended it by leaving. A shoe that has no session cannot idle out."""
    session = shoe.session
    return shoe.end_reason == shoes.SESSION_ENDED and (not session or session.ending == Session.Ending.LEFT)


def closed_notice(table: Table, house: House) -> str:
    why = table.why_no_bets(house)
    return "All gaming is stopped for now." if why == ALL_STOPPED else why and f"This table is {why}."


def current(user: User, table: Table, round: Round | None = None) -> Json:
    """The table as it stands, with this round or else the last that reached the server."""
    if not user.is_player:
        moment = days.enter()
        state = freshness(table, None, None, moment) | {
            "rulesVersion": table.rule_set.version,
            "closed": "Staff accounts cannot play.",
            "awareness": awareness.of(None, moment),
        }
        return shoe_and_boards(table, None, table.rule_set, moment.day) | {"state": state}
    seat = private.take_seat(user, table)
    round = round or _last_round(user, table)
    return private_scene(table, seat, round, access.own_bets(user, round) if round else [])


def _last_round(player: User, table: Table) -> Round | None:
    session = paging.newest_with(Session.objects.all(), player_id=player.pk, table_id=table.pk)
    return paging.newest_with(Round.objects.all(), session_id=session.pk) if session else None


def currency() -> Json:
    return {"symbol": money.symbol(), "places": money.places()}
