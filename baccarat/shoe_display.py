"""Which shoe the roads of a shared or dealer table show.

A shoe ends in the transaction that settles its last round. Roads that followed only the shoe in play would never
show that round.
"""

from datetime import timedelta
from typing import NamedTuple

from accounts import days
from baccarat import floor
from baccarat.models import Shoe, Table

FINISHED_SHOE_STAYS = timedelta(seconds=5)


class Display(NamedTuple):
    shoe: Shoe | None
    is_finished: bool = False
    is_new: bool = False
    """The shoe follows another, and has dealt nothing yet."""
    is_brief: bool = False
    """It will give way to the new shoe within seconds, with no announcement."""


def of(table: Table, in_play: Shoe | None) -> Display:
    """A finished shoe stays until there is another, and long enough for its last round to be read."""
    if table.is_private or (in_play and (in_play.reshuffle or in_play.rounds_dealt)):
        return Display(in_play)
    last = floor.last_finished(table)
    if last is None or last.shoe.reshuffle or last.shoe.ended_at is None:
        return Display(in_play)
    if in_play is None:
        return Display(last.shoe, is_finished=True)
    if last.settled_at == last.shoe.ended_at and days.now() < last.shoe.ended_at + FINISHED_SHOE_STAYS:
        return Display(last.shoe, is_finished=True, is_brief=True)
    return Display(in_play, is_new=True)
