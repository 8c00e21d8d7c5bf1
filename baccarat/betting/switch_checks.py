"""The operator's switches that slow play: a minimum time per round, and one table at a time."""

from collections.abc import Mapping
from datetime import timedelta
from math import ceil

from accounts import ledger
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import User, Wallet
from baccarat.betting import sessions
from baccarat.models import Bet, Round, Session, Table
from baccarat.models.rounds import IN_PLAY


def until_next_round(wallet: Wallet, moment: Moment) -> timedelta:
    """The wait runs from the player's last bet at any table, so a second table does not speed play up."""
    if not moment.house.min_round_seconds or wallet.last_bet_at is None:
        return timedelta()
    return max(
        wallet.last_bet_at + timedelta(seconds=moment.house.min_round_seconds) - moment.now, timedelta()
    )


def require_time_for(round: Round | None, wallet: Wallet, moment: Moment) -> None:
    """More chips on the same round need no wait. At a private table there is no round yet."""
    wait = until_next_round(wallet, moment)
    if wait and not (round and round.bets.filter(player=wallet.pk).exists()):
        seconds = ceil(wait.total_seconds())
        raise Refusal(
            Code.TOO_FAST,
            "This casino allows one round every {every} s. You can bet again in {seconds} s.",
            every=moment.house.min_round_seconds,
            seconds=seconds,
            facts={"retry_after": seconds},
        )


def may_be_elsewhere(table_ids: Mapping[int, int], moment: Moment) -> set[int]:
    """Given the table that each player is betting at, the players whom `require_only` could refuse."""
    if not (moment.house.one_table_at_a_time and table_ids):
        return set()
    in_play = dict(Round.objects.filter(IN_PLAY).values_list("pk", "table"))
    bets = Bet.objects.filter(player__in=table_ids, round__in=in_play, voided_day=None)
    seated = [(player, in_play[round]) for player, round in bets.values_list("player", "round")]
    seated += Session.objects.filter(player__in=table_ids, ended_at=None).values_list("player", "table")
    return {player for player, table in seated if table != table_ids[player]}


def require_only(table: Table, wallet: Wallet, moment: Moment) -> None:
    """A player is at a table while they have a session or an open bet there.

    Settling turns the bet into a session under the wallet's lock, so there is no gap between the two.
    """
    if not moment.house.one_table_at_a_time:
        return
    # Starting from the few rounds in play keeps this from reading the player's history.
    in_play = Round.objects.filter(IN_PLAY).exclude(table=table).select_related("table")
    elsewhere = {round.pk: round.table for round in in_play}
    for bet in Bet.objects.filter(player=wallet.pk, round__in=elsewhere, voided_day=None)[:1]:
        detail = (
            "This casino allows one table at a time, and you are at {table}. "
            "Your bet there must settle, or be taken back, before you can move."
        )
        other = elsewhere[bet.round_id]
        raise Refusal(Code.AT_ANOTHER_TABLE, detail, facts={"table": other.slug}, table=other)
    for session in _sessions_away_from(table, wallet):
        if moment.now < session.lapses_at:
            detail = "This casino allows one table at a time, and you are at {table}. Leave it to play here."
            raise Refusal(
                Code.AT_ANOTHER_TABLE, detail, facts={"table": session.table.slug}, table=session.table
            )


@action
def leave_all_but(player: User, table: Table) -> None:
    """Leave every other table. If an open bet elsewhere would still bar this one, refuse and leave none."""
    rights.require_player(player)
    wallet = ledger.lock(player.pk)
    for session in _sessions_away_from(table, wallet):
        sessions.leave(player, session.table)
    require_only(table, wallet, days.enter())


def _sessions_away_from(table: Table, wallet: Wallet) -> list[Session]:
    return list(Session.objects.filter(player=wallet.pk, ended_at=None).exclude(table=table))
