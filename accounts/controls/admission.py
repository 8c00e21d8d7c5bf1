"""Whether visitors may open accounts, and whether a player must be verified before they withdraw."""

from accounts import audit
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import House, PlayerRecord, User, Wallet

PERMISSION = "accounts.set_switches"


def in_force(house: House) -> dict[str, bool]:
    return {"sign_up_open": house.sign_up_open, "verify_withdrawals": house.verify_withdrawals}


def lock() -> Moment:
    """Take the day gate exclusively, which waits for every sign-up and withdrawal under way."""
    return days.enter_alone()


@action
def change(staff: User, *, sign_up_open: bool, verify_withdrawals: bool, reason: str) -> None:
    rights.require(staff, PERMISSION)
    reason, moment = audit.require_reason(reason), lock()
    before = in_force(moment.house)
    after = {"sign_up_open": sign_up_open, "verify_withdrawals": verify_withdrawals}
    if before == after:
        raise Refusal(Code.INVALID, "Those are the switches already in force.")
    House.objects.update(**after)
    audit.event(moment, staff, "admission_changed", moment.house, reason, before, after).save()


def is_sign_up_open() -> bool:
    return House.objects.filter(sign_up_open=True).exists()


def require_sign_up_open(moment: Moment) -> None:
    if not moment.house.sign_up_open:
        raise Refusal(Code.FORBIDDEN, "This casino opens accounts by invitation only.")


def why_unverified(wallet: Wallet, moment: Moment) -> Refusal | None:
    """Players read this too, so it never says that a document was rejected."""
    if not moment.house.verify_withdrawals:
        return None
    record = PlayerRecord.objects.filter(pk=wallet.pk).first() or PlayerRecord()
    if record.is_verified(moment.day):
        return None
    if record.verification == PlayerRecord.Verification.VERIFIED:
        detail = (
            "The identity document on record has expired. Staff must see a current one before a withdrawal."
        )
    elif record.verification == PlayerRecord.Verification.PENDING:
        detail = "The identity document is still being checked. Withdrawals open once it is verified."
    else:
        detail = "Staff must verify an identity document for this account before a withdrawal."
    return Refusal(Code.NOT_VERIFIED, detail)


def require_verified(wallet: Wallet, moment: Moment) -> None:
    """Call it with the wallet locked, since that lock covers the player's record."""
    if refusal := why_unverified(wallet, moment):
        raise refusal
