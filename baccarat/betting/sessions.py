"""A session starts with a player's first round. It ends when they leave or go idle, or the gaming day ends."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from django.db.models import Max, Q, QuerySet

from accounts import ledger
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.sql import prepared
from accounts.core.sql.batch import Batch, new_row
from accounts.models import User, Wallet
from baccarat import shoes
from baccarat.models import Bet, Round, Session, Shoe, Table
from baccarat.models.rounds import IN_PLAY
from baccarat.models.sessions import IDLE_LIMIT

# The LIMIT makes PostgreSQL look each one up, even if the table was tiny when it prepared the statement.
_RUNNING = f"""
    SELECT {prepared.columns(Session)} FROM unnest({prepared.IDS}) wanted (player_id), LATERAL (
        SELECT * FROM baccarat_session
        WHERE player_id = wanted.player_id AND table_id = %s::bigint AND ended_at IS NULL LIMIT 1
    ) baccarat_session
"""


def start(batch: Batch, table: Table, wallet: Wallet, moment: Moment) -> Session:
    session = new_row(
        Session,
        player_id=wallet.pk,
        table=table,
        gaming_day=moment.day,
        is_test=wallet.is_test,
        started_at=moment.now,
        last_played_at=moment.now,
    )
    batch.add(session)
    return session


def why_over(session: Session, wallet: Wallet, moment: Moment) -> Session.Ending | None:
    """The reason why this running session must end now, or None if it can go on."""
    if moment.now >= session.lapses_at or moment.day != session.gaming_day:
        return session.lapse
    return Session.Ending.STATUS if session.is_test != wallet.is_test else None


def end_if_over(batch: Batch, session: Session, wallet: Wallet, moment: Moment) -> bool:
    """A session ends at the instant it lapsed, however much later that is noticed."""
    if ending := why_over(session, wallet, moment):
        ended_at = moment.now if ending is Session.Ending.STATUS else session.lapses_at
        batch.change(session, ended_at=ended_at, ending=ending)
    return session.ended_at is not None


def for_settling(
    batch: Batch, round: Round, bets: Sequence[Bet], wallets: Mapping[int, Wallet], moment: Moment
) -> dict[int, Session]:
    """The session in which each player's bets on a shared round settle, by player id.

    A player who left after betting gets a session that has ended, so that settling does not seat them again.
    """
    table, last_bet_at = round.table, {bet.player_id: bet.placed_at for bet in bets}
    running = (prepared.instance(Session, row) for row in prepared.rows(_RUNNING, [list(wallets), table.pk]))
    found = {
        session.player_id: session
        for session in running
        if not end_if_over(batch, session, wallets[session.player_id], moment)
    }
    for left in _left_since(round.opened_at, table).filter(player__in=wallets.keys() - found.keys()):
        pk = left.player_id
        if pk not in found and left.ended_at and left.ended_at >= last_bet_at[pk]:
            is_of_today = left.gaming_day == moment.day
            found[pk] = left if is_of_today else _start_and_leave(batch, table, wallets[pk], moment)
    found |= {pk: start(batch, table, wallet, moment) for pk, wallet in wallets.items() if pk not in found}
    batch.assign_ids()
    return found


@action
def leave(player: User, table: Table) -> None:
    """End the player's session and private shoe here. Bets in an open round still settle."""
    rights.require_player(player)
    wallet = ledger.lock(player.pk)
    moment = days.enter()
    batch = Batch()
    session = Session.objects.filter(player=player, table=table, ended_at=None).first()
    if session and not end_if_over(batch, session, wallet, moment):
        batch.change(session, ended_at=moment.now, ending=Session.Ending.LEFT)
    elif _has_bet_but_no_session(player, table):
        _start_and_leave(batch, table, wallet, moment)
    for shoe in _private_shoe(player.pk, table.pk):
        shoes.end(batch, shoe, moment.now, Shoe.EndCode.SESSION_ENDED)
    batch.write()


def end_lapsed() -> int:
    now = days.now()
    lapsed = Session.objects.filter(
        Q(last_played_at__lte=now - IDLE_LIMIT) | Q(gaming_day__lt=days.day_of(now)), ended_at=None
    )
    return sum(_end_lapsed_of(player_id) for player_id in set(lapsed.values_list("player", flat=True)))


@action
def _end_lapsed_of(player_id: int) -> int:
    """A player whose wallet is locked is left for the next run, so that the others need not wait."""
    if not (wallet := ledger.lock_all([player_id], skip_locked=True).get(player_id)):
        return 0
    moment = days.enter()
    batch = Batch()
    running = Session.objects.filter(player=player_id, ended_at=None)
    over = [session for session in running if end_if_over(batch, session, wallet, moment)]
    for session in over:
        for shoe in _private_shoe(player_id, session.table_id):
            shoes.end_with_session(batch, shoe, moment.now)
    batch.write()
    return len(over)


def _has_bet_but_no_session(player: User, table: Table) -> bool:
    """A player's first bet gets its session only when it settles. To record that they left before then, make one."""
    in_play = Round.objects.filter(IN_PLAY, table=table)
    bets = Bet.objects.filter(player=player, round__in=in_play, voided_day=None)
    last_bet_at = bets.aggregate(at=Max("placed_at"))["at"]
    return last_bet_at is not None and not _left_since(last_bet_at, table).filter(player=player).exists()


def _left_since(instant: datetime, table: Table) -> QuerySet[Session]:
    left = Session.objects.filter(table=table, ending=Session.Ending.LEFT, ended_at__gte=instant)
    return left.filter(gaming_day__gte=days.day_of(instant)).order_by("-pk")


def _start_and_leave(batch: Batch, table: Table, wallet: Wallet, moment: Moment) -> Session:
    session = start(batch, table, wallet, moment)
    batch.change(session, ended_at=moment.now, ending=Session.Ending.LEFT)
    return session


def _private_shoe(player_id: int, table_id: int) -> QuerySet[Shoe]:
    return Shoe.objects.filter(player=player_id, table=table_id, ended_at=None)
