from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import audit, cashier
from accounts.cashier import drawers, references, totals
from accounts.core import money, rights
from accounts.core.api.callers import caller, read_body
from accounts.core.api.idempotency import KEY, answer_once
from accounts.core.api.schema import AmountField
from accounts.core.refusals import Code, Refusal
from accounts.models import CashMovement, User

NO_DRAWER = "no_drawer"


class NewDepositSerializer(serializers.Serializer[Any]):
    amount = AmountField()
    tender = serializers.ChoiceField(CashMovement.Tender.values)
    reference = serializers.CharField(max_length=cashier.MAX_REFERENCE_LENGTH)
    reason = serializers.CharField(max_length=audit.MAX_REASON_LENGTH, default=cashier.USUAL_DEPOSIT_REASON)


class DepositSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    player = serializers.CharField(source="wallet")
    amount = AmountField()
    tender = serializers.ChoiceField(CashMovement.Tender.values)
    reference = serializers.CharField()
    status = serializers.SerializerMethodField()
    day_total = serializers.SerializerMethodField(help_text="The player's deposits today, with pending ones.")
    warnings = serializers.SerializerMethodField()
    requested_at = serializers.DateTimeField()

    @extend_schema_field({"type": "string", "enum": ["done", "pending"]})
    def get_status(self, cash: CashMovement) -> str:
        return str(cash.status)

    @extend_schema_field(AmountField)
    def get_day_total(self, cash: CashMovement) -> str:
        return money.to_text(totals.of(cash.wallet, cash.kind, cash.requested_day).amount)

    @extend_schema_field(
        {"type": "array", "items": {"type": "string", "enum": [references.REUSED, NO_DRAWER]}}
    )
    def get_warnings(self, cash: CashMovement) -> list[str]:
        found = {
            references.REUSED: references.shared_with(cash),
            NO_DRAWER: CashMovement.objects.filter(drawers.in_no_drawer(), pk=cash.pk),
        }
        return [code for code, rows in found.items() if rows.exists()]


@extend_schema(parameters=[KEY], request=NewDepositSerializer, responses={201: DepositSerializer})
@api_view(["POST"])
def take(request: Request, username: str) -> Response:
    """Take a player's deposit. It is pending if it takes their total for the day above the threshold."""

    def work() -> tuple[int, dict[str, Any]]:
        staff = caller(request)
        rights.require(staff, cashier.PERMISSION)  # First, so that nobody else learns which names exist.
        player = User.objects.named(username) if username.isprintable() else None
        if player is None or not player.is_player:
            raise Refusal(Code.NOT_FOUND, "There is no such player.")
        cash = cashier.deposit(staff, player.pk, **read_body(request, NewDepositSerializer))
        return 201, dict(DepositSerializer(cash).data)

    return answer_once(request, work)
