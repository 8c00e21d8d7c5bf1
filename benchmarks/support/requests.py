"""What the benchmarks' clients ask for."""

import re
import uuid
from collections.abc import Awaitable

from benchmarks.support.client import Connection
from benchmarks.support.load import Request

SLIP = b'{"bets":{"banker":"10.00","tie":"1.00"}}'
_COMMITMENT = re.compile(rb'"commitment": ?"(\w+)"')


def get(path: str) -> Request:
    return lambda connection: connection.request("GET", path)


def post_slip(path: str) -> Request:
    def post(connection: Connection) -> Awaitable[tuple[int, bytes]]:
        headers = {"Content-Type": "application/json", "Idempotency-Key": uuid.uuid4().hex}
        return connection.request("POST", path, SLIP, **headers)

    return post


def private_round(slug: str) -> Request:
    return post_slip(f"/api/v1/tables/{slug}/play/")


def page_round(slug: str) -> Request:
    """The same bets as the table page sends them, with the commitment from the player's last answer."""
    commitments: dict[str, str] = {}
    headers = {"Content-Type": "application/x-www-form-urlencoded", "HX-Request": "true"}

    async def play(connection: Connection) -> tuple[int, bytes]:
        login = connection.headers["Cookie"]
        if login not in commitments:
            _, page = await connection.request("GET", f"/tables/{slug}/")
            commitments[login] = _COMMITMENT.search(page)[1].decode()
        form = (
            f"key={uuid.uuid4().hex}&rules_version=1&commitment={commitments[login]}&bet-banker=10&bet-tie=1"
        )
        status, answer = await connection.request("POST", f"/tables/{slug}/play/", form.encode(), **headers)
        if status == 200:
            commitments[login] = _COMMITMENT.search(answer)[1].decode()
        return status, answer

    return play
