"""Ending the shoes of a restored backup, because their seeds may have been published since it was made."""

from typing import NamedTuple

from accounts import audit
from accounts.calendar import days
from accounts.core.actions import action
from accounts.core.sql.batch import Batch
from baccarat import shoes
from baccarat.models import Round, Shoe
from baccarat.play import voiding
from baccarat.rounds import lifecycle

RESTORED = Shoe.EndCode.RESTORED


class Retired(NamedTuple):
    shoes: int
    bets: int


@action
def retire_software_shoes() -> Retired:
    """End every software shoe and refund its open bets.

    Call this in the transaction that loaded the backup, because it does not lock the wallets of private shoes.
    """
    active = list(
        Shoe.objects.filter(ended_at=None).exclude(commitment="").select_related("table", "session")
    )
    refunded = sum(_clear_table(shoe) for shoe in active if not shoe.player_id)
    moment, batch = days.enter(), Batch()
    for shoe in active:
        batch.add(audit.event(moment, None, "shoe_ended", shoe, RESTORED.label))
        if shoe.player_id:
            shoes.end(batch, shoe, moment.now, RESTORED)
            shoes.shuffle(batch, shoe.table, moment.now, shoe.player_id, shoe.session)
    batch.write()
    return Retired(len(active), refunded)


def _clear_table(shoe: Shoe) -> int:
    table = lifecycle.lock(shoe.table_id)
    # A shoe that has a reason to end is replaced as soon as its round is over.
    Shoe.objects.filter(pk=shoe.pk).update(end_code=RESTORED, end_reason=RESTORED.label)
    round = lifecycle.round_in_play(table)
    bets = lifecycle.open_bets(round).count() if round else 0
    if round and (bets or round.status == Round.Status.CLOSED):
        voiding.void_after_restore(round)
    lifecycle.follow_settings(table.pk)
    return bets
