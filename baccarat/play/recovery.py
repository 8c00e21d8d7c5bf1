"""After a restore. The seeds of the shoes that were active in the backup may have been published since."""

from typing import NamedTuple

from accounts import audit
from accounts.calendar import days
from accounts.core.actions import action
from accounts.core.batch import Batch
from baccarat import shoes
from baccarat.models import Round, Shoe
from baccarat.models.rounds import RESTORED
from baccarat.play import voiding
from baccarat.rounds import lifecycle


class Retired(NamedTuple):
    shoes: int
    bets: int


@action
def retire_software_shoes() -> Retired:
    """End them all and refund their open bets. Call it in the transaction that loaded them: it locks no seat."""
    active = list(
        Shoe.objects.filter(ended_at=None).exclude(commitment="").select_related("table", "session")
    )
    refunded = sum(_clear_table(shoe) for shoe in active if not shoe.player_id)
    moment, batch = days.enter(), Batch()
    for shoe in active:
        batch.add(audit.event(moment, None, "shoe_ended", shoe, RESTORED))
        if shoe.player_id:
            shoes.end(batch, shoe, moment.now, RESTORED)
            shoes.shuffle(batch, shoe.table, moment.now, shoe.player_id, shoe.session)
    batch.write()
    return Retired(len(active), refunded)


def _clear_table(shoe: Shoe) -> int:
    table = lifecycle.lock(shoe.table_id)
    # A shoe that has a reason to end is replaced as soon as its round is over.
    Shoe.objects.filter(pk=shoe.pk).update(end_reason=RESTORED)
    round = lifecycle.round_in_play(table)
    bets = lifecycle.open_bets(round).count() if round else 0
    if round and (bets or round.status == Round.Status.CLOSED):
        voiding.void_after_restore(round)
    lifecycle.follow_settings(table.pk)
    return bets
