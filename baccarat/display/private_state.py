"""The state that is sent to a private table's page."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from accounts.calendar import days
from accounts.core import paging
from accounts.models import User
from baccarat import shoes
from baccarat.display import awareness, round_state
from baccarat.display.table_state import Json, closed_notice, freshness, privileges, shoe_and_boards
from baccarat.models import Bet, Round, Session, Shoe, Table
from baccarat.play import private
from baccarat.play.seats import Seat
from baccarat.records import access


def current(user: User, table: Table, round: Round | None = None) -> Json:
    """The template's context for the table as it is now. It shows the given round, or else the player's last."""
    if not user.is_player:
        moment = days.enter()
        state = freshness(table, None, None, moment) | {
            "rulesVersion": table.rule_set.version,
            "appearance": table.appearance,
            "closed": _("Staff accounts cannot play."),
            "awareness": awareness.of(None, moment),
            **privileges(table, None, moment.house),
        }
        return shoe_and_boards(table, None, table.rule_set, moment.day) | {"state": state}
    seat = private.take_seat(user, table)
    round = round or _last_round(user, table)
    return of_seat(table, seat, round, access.own_bets(user, round) if round else [])


def _last_round(player: User, table: Table) -> Round | None:
    session = paging.newest_with(Session.objects.all(), player_id=player.pk, table_id=table.pk)
    return paging.newest_with(Round.objects.all(), session_id=session.pk) if session else None


def of_seat(table: Table, seat: Seat, round: Round | None, bets: Iterable[Bet]) -> Json:
    """The same context, from what a bet has already read."""
    context = shoe_and_boards(
        table,
        seat.shoe,
        table.rule_set,
        seat.moment.day,
        _just_finished(seat.shoe, round),
        house=seat.moment.house,
    )
    session = seat.shoe.session
    state = freshness(table, seat.wallet, seat.shoe, seat.moment) | {
        "newShoe": context["boards_finished"],
        "seedLapsed": _seed_lapsed(seat.shoe, round),
        "balance": seat.wallet.balance,
        "rulesVersion": table.rule_set.version,
        "appearance": table.appearance,
        "commitment": seat.shoe.commitment,
        "lastOfShoe": seat.shoe.next_is_last and not seat.shoe.reshuffle,
        "sideBetsOpen": context["side_bets_open"],
        "closed": closed_notice(table, seat.moment.house),
        "round": round_state.with_bets(round, bets) if round else None,
        "awareness": awareness.of(seat.wallet, seat.moment) | {"net": session.net if session else 0},
        **privileges(table, seat.wallet, seat.moment.house),
    }
    return context | {"state": state}


def _just_finished(shoe: Shoe, last: Round | None) -> Shoe | None:
    """Within a session, a private shoe's roads stay on show until the next shoe deals."""
    if shoe.rounds_dealt or shoe.reshuffle or last is None or last.session_id != shoe.session_id:
        return None
    return None if last.shoe.reshuffle else last.shoe


def _seed_lapsed(shoe: Shoe, last: Round | None) -> bool:
    """Whether the shoe before had a client seed, and this one could still be given one.

    A client seed is not carried over, because it protects only a shoe that was committed before the house saw it.
    """
    if shoe.position or shoe.client_seed:
        return False
    if last and shoe.reshuffle and last.settled_at == shoe.started_at:
        return False  # At a table that reshuffles, a seed is expected to last only one round.
    earlier = Shoe.objects.filter(table=shoe.table_id, pk__lt=shoe.pk)
    before = paging.newest_with(earlier, player_id=shoe.player_id) if shoe.player_id else None
    if before is None or not before.client_seed or (before.reshuffle and before.rounds_dealt):
        return False
    return not shoes.was_left(before, shoe)
