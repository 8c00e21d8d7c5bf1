"""A manager ends a shoe early. Its seed is then published, so players can verify it like any other shoe."""

from accounts import audit, ledger
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql.batch import Batch
from accounts.models import User
from baccarat import shoes
from baccarat.models import Shoe
from baccarat.rounds import lifecycle


@action
def end_shoe(manager: User, shoe: Shoe, reason: str) -> None:
    """A round that has bets or cards finishes first, as the last of the shoe."""
    rights.require(manager, "baccarat.end_shoe")
    reason = audit.require_reason(reason)
    table = lifecycle.lock(shoe.table_id)
    if shoe.player_id:
        ledger.lock(shoe.player_id)
    moment = days.enter()
    shoe = Shoe.objects.get(pk=shoe.pk)
    if shoe.ended_at:
        raise Refusal(Code.WRONG_STATE, "That shoe has already ended.")
    batch = Batch()
    batch.add(audit.event(moment, manager, "shoe_ended", shoe, reason, after={"cards_used": shoe.cards_used}))
    batch.change(shoe, end_reason=reason)
    if shoe.player_id:
        shoes.end(batch, shoe, moment.now)
        shoes.shuffle(batch, table, moment.now, shoe.player_id, shoe.session)
    else:
        batch.change(shoe, final_round=shoe.next_number)
    batch.write()
    lifecycle.follow_settings(table.pk)
