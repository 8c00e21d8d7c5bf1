"""A player's seat, and the shoe that deals to it at a private table."""

from typing import NamedTuple

from accounts.calendar.days import Moment
from accounts.core.sql.batch import Batch
from accounts.models import Wallet
from baccarat import shoes
from baccarat.betting import sessions
from baccarat.models import Shoe, Table


class Seat(NamedTuple):
    wallet: Wallet
    shoe: Shoe
    """The shoe that deals next. At a private table its `session` is the player's, once they have played."""
    moment: Moment


def usable_shoe(table: Table, shoe: Shoe | None, wallet: Wallet, moment: Moment) -> Shoe | None:
    """The player's shoe if it can deal their next round, or None if they need a new one. Changes nothing."""
    if shoe is None or shoe.plan != table.rule_set.terms.plan:
        return None
    if shoe.session and sessions.why_over(shoe.session, wallet, moment) and not shoes.outlasts_session(shoe):
        return None
    return shoe


def ready_shoe(batch: Batch, table: Table, shoe: Shoe | None, wallet: Wallet, moment: Moment) -> Shoe:
    """End a session that has lapsed and a shoe that cannot go on, and give the shoe that deals next."""
    usable, session = usable_shoe(table, shoe, wallet, moment), shoe.session if shoe else None
    if shoe and session and sessions.end_if_over(batch, session, wallet, moment):
        shoes.end_with_session(batch, shoe, moment.now)
        session = None
    if shoe and not usable and not shoe.ended_at:
        shoes.end(batch, shoe, moment.now, Shoe.EndCode.HANDLING_CHANGED)
    return usable or shoes.shuffle(batch, table, moment.now, wallet.pk, session)
