"""Money that a partner moves into and out of its own players' wallets."""

from accounts import audit, ledger, protection
from accounts.calendar.days import Moment
from accounts.cashier import checks, steps
from accounts.core import money
from accounts.core.refusals import Code, Refusal
from accounts.models import CashMovement, User, Wallet
from accounts.models.ledger import Kind as EntryKind

Kind, Status = CashMovement.Kind, CashMovement.Status


def transfer(
    player: User, wallet: Wallet, moment: Moment, kind: CashMovement.Kind, amount: int, partner: str
) -> CashMovement:
    """Post a partner's deposit or withdrawal to its player's locked wallet.

    The partner has checked who the player is, and holds the money, so no cashier or second person takes part.
    """
    checks.require_amount(kind, amount)
    before, is_in = wallet.balance, kind == Kind.DEPOSIT
    if is_in:
        if wallet.blocked_reason or not User.objects.filter(pk=player.pk, is_active=True).exists():
            raise Refusal(Code.PLAYER_BLOCKED, "This account is blocked or closed, and takes no money in.")
        protection.admit_deposit(wallet, moment, amount)
    else:
        ledger.require_funds(wallet, amount)
    cash = CashMovement.objects.create(
        wallet=wallet,
        kind=kind,
        amount=amount,
        reason=f"Transfer {'from' if is_in else 'to'} {partner}",  # not translated
        tender=CashMovement.BY_PARTNER,
        is_test=wallet.is_test,
        requested_by=player,
        requested_at=moment.now,
        requested_day=moment.day,
        status=Status.DONE,
        decided_by=player,
        decided_at=moment.now,
        decided_day=moment.day,
    )
    steps.post(cash, moment, EntryKind(kind.value), amount if is_in else -amount)
    after = steps.facts(cash) | {"partner": partner, "balance": money.to_text(wallet.balance)}
    what = steps.AUDIT_ACTIONS[kind, steps.outcome_of(cash)]
    audit.event(moment, None, what, cash, cash.reason, {"balance": money.to_text(before)}, after).save()
    return cash
