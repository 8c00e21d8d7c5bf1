"""Money that a partner moves into and out of its players' wallets, exactly once for each id."""

from django.db import connection

from accounts import cashier, ledger
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core.actions import action
from accounts.core.money import Amount
from accounts.core.refusals import Code, Refusal
from accounts.models import CashMovement
from casino.partners import ids, personal, players, suspension
from casino.partners.models import Partner, Transfer

Direction = Transfer.Direction

_KINDS: dict[str, CashMovement.Kind] = {
    Direction.IN: CashMovement.Kind.DEPOSIT,
    Direction.OUT: CashMovement.Kind.WITHDRAWAL,
}
_ADD_TO_DAY = """
    INSERT INTO partners_partnerday AS day (partner_id, gaming_day, net) VALUES (%s, %s, %s)
    ON CONFLICT (partner_id, gaming_day) DO UPDATE SET net = day.net + excluded.net
    RETURNING net, (SELECT daily_cap FROM partners_partner WHERE id = day.partner_id)
"""


def find(partner: Partner, transfer_id: str) -> Transfer | None:
    if not ids.is_valid(transfer_id):
        return None
    return partner.transfers.select_related("player").filter(external_id=transfer_id).first()


@action
def make(
    partner: Partner, transfer_id: str, external_id: str, direction: str, amount: int
) -> tuple[Transfer, bool]:
    """It also says whether the transfer is new. A repeat is answered before any rule is looked at.

    A refused transfer leaves no trace, so its id can be used again.
    """
    ids.require(transfer_id, "id")
    ids.lock(partner, "transfer", transfer_id)
    if first := find(partner, transfer_id):
        known_as = first.player.external_id
        is_same_player = known_as == external_id or known_as.startswith(personal.ERASED)
        if not is_same_player or (first.direction, first.amount) != (direction, amount):
            message = "That id belongs to a transfer with another player, direction or amount."
            raise Refusal(Code.KEY_REUSED, message, field="id")
        return first, False
    if direction == Direction.IN:
        suspension.require_active(partner)
    player = players.find(partner, external_id, "player")
    wallet, moment = ledger.lock(player.pk), days.enter()
    cash = cashier.transfer(player.user, wallet, moment, _KINDS[direction], amount, partner.name)
    transfer = Transfer.objects.create(
        partner=partner,
        external_id=transfer_id,
        player=player,
        cash=cash,
        direction=direction,
        amount=amount,
        balance_after=wallet.balance,
        is_test=cash.is_test,
        created_at=moment.now,
        gaming_day=moment.day,
    )
    if not transfer.is_test:
        _count_against_cap(transfer, moment)
    return transfer, True


def _count_against_cap(transfer: Transfer, moment: Moment) -> None:
    """All of a partner's transfers queue for this row, so it is the last lock, held only for the commit."""
    is_in = transfer.direction == Direction.IN
    with connection.cursor() as cursor:
        cursor.execute(_ADD_TO_DAY, [transfer.partner_id, moment.day, transfer.amount * (1 if is_in else -1)])
        net, cap = cursor.fetchone()
    if is_in and cap is not None and net > cap:
        left, resets_at = max(cap - net + transfer.amount, 0), days.end_of(moment.day)
        raise Refusal(
            Code.LIMIT_REACHED,
            "That would pass the partner's daily cap of {cap}: {left} is left. It resets at {resets_at}.",
            facts={"limit": "partner_cap", "resets_at": resets_at},
            cap=Amount(cap),
            left=Amount(left),
            resets_at=resets_at,
        )
