"""Payment references, and noticing one that has been used before."""

from django.db.models import QuerySet

from accounts.core.refusals import Code, Refusal
from accounts.core.typed.text import require_line
from accounts.models import CashMovement, Wallet

MAX_REFERENCE_LENGTH = 100
REUSED = "reference_reused"
"""The code of the warning, and the fact that marks its refusal."""

Kind, Status = CashMovement.Kind, CashMovement.Status


def require(reference: str) -> str:
    message = "Give a reference, in at most {most} characters."
    return require_line(reference, "reference", MAX_REFERENCE_LENGTH, message)


def require_new(wallet: Wallet, kind: str, amount: int, reference: str) -> None:
    """An idempotency key cannot catch one receipt typed into two forms, perhaps by two cashiers."""
    same = wallet.cash_movements.filter(kind=kind, amount=amount, reference__iexact=reference)
    if twin := same.exclude(status=Status.DECLINED).first():
        detail = "{cash} already has this amount and reference. If this is a new one, give it its own."
        raise Refusal(Code.WRONG_STATE, detail, field="reference", cash=twin)


def require_unused(reference: str) -> None:
    if other := _payments(reference).first():
        raise Refusal(
            Code.WRONG_STATE,
            "This reference was already used, for {cash} of {player} at {when}.",
            field="reference",
            facts={REUSED: True},
            cash=other,
            player=other.wallet,
            when=other.requested_at,
        )


def shared_with(cash: CashMovement) -> QuerySet[CashMovement]:
    """The other payments that have this one's reference, newest first."""
    if cash.kind == Kind.ADJUSTMENT or not cash.reference:
        return CashMovement.objects.none()
    return _payments(cash.reference).exclude(pk=cash.pk)


def _payments(reference: str) -> QuerySet[CashMovement]:
    """Of any player. An adjustment may well cite the payment that it mends, so it is not one."""
    same = CashMovement.objects.filter(reference__iexact=reference).select_related("wallet__player")
    return same.exclude(status=Status.DECLINED).exclude(kind=Kind.ADJUSTMENT).order_by("-pk")
