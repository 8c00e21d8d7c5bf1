"""What the routes that take a slip share."""

from collections.abc import Callable
from http import HTTPStatus

from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core import money
from accounts.core.api.callers import caller
from accounts.core.api.idempotency import key_of
from accounts.models import Wallet
from baccarat.api import serializers, shapes
from baccarat.models import Bet, Round, Table
from baccarat.play import bets


def place_slip(
    request: Request, target: Callable[[], Table | int], to_json: Callable[[bets.Played], shapes.Json]
) -> Response:
    key = key_of(request)

    def read_ticket() -> bets.Ticket:
        to, slip = target(), serializers.read_slip(request.data)
        return bets.Ticket(
            caller(request), to, slip, key, lambda played: (HTTPStatus.OK.value, to_json(played))
        )

    status, body = bets.submit(key, read_ticket).answer
    return Response(body, status)


def balance_json(round: Round, held: list[Bet], wallet: Wallet) -> shapes.Json:
    return shapes.round_json(round, held) | {"balance": money.to_text(wallet.balance)}
