"""The amounts at which cash needs a second person, and a win is recorded."""

from accounts import audit
from accounts.calendar import days
from accounts.cashier.movements import PERMISSION as HANDLES_CASH
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.money import Amount
from accounts.core.refusals import Code, Refusal
from accounts.models import House, User

PERMISSION = "accounts.change_house"


def in_force(house: House) -> dict[str, int]:
    return {name: getattr(house, name) for name in ("approval_threshold", "large_win_threshold")}


def lock() -> days.Moment:
    """Take the day gate before the house's row. Closing a day takes both in that order too."""
    return days.enter()._replace(house=House.objects.select_for_update(no_key=True).get())


@action
def change(staff: User, approval_threshold: int, large_win_threshold: int, reason: str) -> None:
    rights.require(staff, PERMISSION)
    reason = audit.require_reason(reason)
    after = {"approval_threshold": approval_threshold, "large_win_threshold": large_win_threshold}
    for field, least in (("approval_threshold", 0), ("large_win_threshold", 1)):
        if not least <= after[field] <= money.MAX_AMOUNT:
            detail, most = "Give an amount from {least} to {most}.", Amount(money.MAX_AMOUNT)
            raise Refusal(Code.INVALID_AMOUNT, detail, field=field, least=Amount(least), most=most)
    moment = lock()
    house, before = moment.house, in_force(moment.house)
    if before == after:
        raise Refusal(Code.INVALID, "Those are the thresholds already in force.")
    if approval_threshold > house.approval_threshold and staff.has_perm(HANDLES_CASH):
        detail = "You can handle cash, so finance must raise this threshold."
        raise Refusal(Code.FORBIDDEN, detail, field="approval_threshold")
    House.objects.update(**after)
    audit.event(moment, staff, "thresholds_changed", house, reason, _as_text(before), _as_text(after)).save()


def _as_text(amounts: dict[str, int]) -> dict[str, str]:
    return {field: money.to_text(amount) for field, amount in amounts.items()}
