"""Idempotency keys, which make a repeated request harmless."""

import hashlib
import json
from collections.abc import Callable
from typing import Any, TypeVar

import orjson

from accounts.core import prepared
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import Operation, User

MAX_KEY_LENGTH = 200

T = TypeVar("T")


@action
def once(user: User, key: str | None, path: str, body: object, work: Callable[[], T]) -> T:
    """Do the work and keep its JSON answer, or give the answer that this key already has.

    All checks belong inside `work`: a repeat must get its answer even if the table has closed since.
    """
    if not key or len(key) > MAX_KEY_LENGTH or not key.isprintable():
        raise Refusal(
            Code.KEY_REQUIRED, f"This request needs an Idempotency-Key of 1 to {MAX_KEY_LENGTH} characters."
        )
    fingerprint = hashlib.sha256(json.dumps([path, body], sort_keys=True, default=str).encode()).digest()
    # A twin still in flight holds this row, so the insert waits to learn whether the twin commits.
    claimed = prepared.rows(
        "INSERT INTO accounts_operation (user_id, key, fingerprint, answer, created_at) "
        "VALUES (%s, %s, %s, '', clock_timestamp()) ON CONFLICT DO NOTHING RETURNING id",
        [user.pk, key, fingerprint],
    )
    if not claimed:
        first_answer: T = _replay(user, key, fingerprint)
        return first_answer
    answer = work()
    prepared.rows(
        "UPDATE accounts_operation SET answer = %s WHERE id = %s::bigint RETURNING id",
        [orjson.dumps(answer).decode(), claimed[0][0]],
    )
    return answer


def _replay(user: User, key: str, fingerprint: bytes) -> Any:
    first = Operation.objects.get(user=user, key=key)
    if bytes(first.fingerprint) != fingerprint:
        raise Refusal(Code.KEY_REUSED, "This key was already used for a different request.")
    return orjson.loads(first.answer)
