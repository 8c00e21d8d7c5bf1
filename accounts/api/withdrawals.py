from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import cashier
from accounts.core.api.callers import caller, read_body
from accounts.core.api.idempotency import KEY, answer_once
from accounts.core.api.paging import PAGE_PARAMETERS, NewestFirst, paged
from accounts.core.api.schema import AmountField
from accounts.models import CashMovement


class NewWithdrawalSerializer(serializers.Serializer[Any]):
    amount = AmountField()


class WithdrawalSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    amount = AmountField()
    status = serializers.SerializerMethodField()
    reference = serializers.SerializerMethodField(help_text="Empty until it is paid.")
    requested_at = serializers.DateTimeField()
    decided_at = serializers.DateTimeField(allow_null=True)

    @extend_schema_field(serializers.ChoiceField(["pending", "paid", "declined", "cancelled"]))
    def get_status(self, cash: CashMovement) -> str:
        return cashier.outcome_of(cash).value

    def get_reference(self, cash: CashMovement) -> str:
        return cash.reference if cash.status == CashMovement.Status.DONE else ""


@extend_schema(
    methods=["GET"],
    operation_id="withdrawals_list",
    parameters=PAGE_PARAMETERS,
    responses=paged(WithdrawalSerializer),
)
@extend_schema(
    methods=["POST"], parameters=[KEY], request=NewWithdrawalSerializer, responses={201: WithdrawalSerializer}
)
@api_view(["GET", "POST"])
def own_withdrawals(request: Request) -> Response:
    """The caller's withdrawals, newest first. A new one is held at once."""
    if request.method == "POST":
        return answer_once(request, lambda: _request(request))
    pages = NewestFirst()
    page = pages.paginate_queryset(cashier.withdrawals_of(caller(request)), request)
    return pages.get_paginated_response(WithdrawalSerializer(page, many=True).data)


@extend_schema(parameters=[KEY], request=None, responses=WithdrawalSerializer)
@api_view(["POST"])
def cancel(request: Request, id: int) -> Response:
    """Put a pending withdrawal back into the wallet."""
    return answer_once(request, lambda: (200, _shown(cashier.cancel_withdrawal(caller(request), id))))


def _request(request: Request) -> tuple[int, dict[str, Any]]:
    body = read_body(request, NewWithdrawalSerializer)
    return 201, _shown(cashier.request_withdrawal(caller(request), body["amount"]))


def _shown(cash: CashMovement) -> dict[str, Any]:
    return dict(WithdrawalSerializer(cash).data)
