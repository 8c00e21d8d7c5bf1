"""Idempotency keys, which make a repeated request harmless.

A key's row commits with the work that it stands for, and holds that work's answer.
"""

import hashlib
import json
from collections.abc import Callable, Collection
from typing import Any, NamedTuple, TypeVar

import orjson
from django.db import DEFAULT_DB_ALIAS

from accounts.core import prepared
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import Operation, User

MAX_KEY_LENGTH = 200

T = TypeVar("T")

_CLAIM = """
    INSERT INTO accounts_operation (user_id, key, fingerprint, answer, created_at)
    SELECT (claim ->> 0)::bigint, claim ->> 1, decode(claim ->> 2, 'hex'), '', clock_timestamp()
    FROM jsonb_array_elements(%s::jsonb) claim
    ON CONFLICT DO NOTHING RETURNING user_id, key, id
"""


class Key(NamedTuple):
    user_id: int
    text: str
    fingerprint: bytes
    """A hash of the request's path and body."""


def key_for(user: User, text: str | None, path: str, body: object) -> Key:
    if not text or len(text) > MAX_KEY_LENGTH or not text.isprintable():
        detail = "This request needs an Idempotency-Key of 1 to {most} characters."
        raise Refusal(Code.KEY_REQUIRED, detail, most=MAX_KEY_LENGTH)
    request = json.dumps([path, body], sort_keys=True, default=str)
    return Key(user.pk, text, hashlib.sha256(request.encode()).digest())


def once(user: User, key: str | None, path: str, body: object, work: Callable[[], T]) -> T:
    """Do the work and keep its JSON answer, or give the answer that this key already has.

    All checks belong inside `work`, since a repeat must get its answer even if the table has closed since.
    """
    return run_once(key_for(user, key, path, body), work)


@action
def run_once(key: Key, work: Callable[[], T]) -> T:
    claimed = claim([key])
    if key not in claimed:
        first_answer: T = replay(key)
        return first_answer
    answer = work()
    Operation.objects.filter(pk=claimed[key].pk).update(answer=as_stored(answer))
    return answer


def claim(keys: Collection[Key]) -> dict[Key, Operation]:
    """Insert a row for each unused key. The caller then stores an answer in it, releases it, or rolls back.

    If another transaction has claimed one of the keys, this waits to learn whether that one commits.
    """
    if not keys:
        return {}
    in_order = [
        (key.user_id, key.text, key.fingerprint.hex()) for key in sorted(keys)
    ]  # So that none deadlock.
    ids = {(user_id, text): pk for user_id, text, pk in prepared.rows(_CLAIM, [as_stored(in_order)])}
    return {
        key: Operation.from_db(DEFAULT_DB_ALIAS, ["id"], [pk])
        for key in keys
        if (pk := ids.get((key.user_id, key.text)))
    }


def release(claims: Collection[Operation]) -> None:
    """Leave these keys unused, although the transaction commits."""
    if claims:
        Operation.objects.filter(pk__in=[each.pk for each in claims]).delete()


def as_stored(answer: object) -> str:
    return orjson.dumps(answer).decode()


def replay_or_raise(key: Key, refusal: Refusal) -> Any:
    def refuse() -> None:
        raise refusal

    return run_once(key, refuse)


def replay(key: Key) -> Any:
    """The first answer to a key that is in use."""
    first = Operation.objects.get(user=key.user_id, key=key.text)
    if bytes(first.fingerprint) != key.fingerprint:
        raise Refusal(Code.KEY_REUSED, "This key was already used for a different request.")
    return orjson.loads(first.answer)
