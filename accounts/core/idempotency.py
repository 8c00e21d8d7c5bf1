"""Idempotency keys, which make a repeated request harmless.

A key's row commits with the work that it stands for, and holds that work's answer.
"""

import hashlib
import json
from collections.abc import Callable, Collection
from typing import Any, TypeVar

import orjson
from django.db import DEFAULT_DB_ALIAS

from accounts.core import prepared, used_keys
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.used_keys import Key as Key
from accounts.models import Operation, User

MAX_KEY_LENGTH = 200

T = TypeVar("T")

_CLAIM = """
    INSERT INTO accounts_operation (user_id, key, created_at)
    SELECT (claim ->> 0)::bigint, claim ->> 1, clock_timestamp()
    FROM jsonb_array_elements(%s::jsonb) claim
    ON CONFLICT DO NOTHING RETURNING user_id, key, id
"""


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
    Operation.objects.filter(pk=claimed[key].pk).update(packed=used_keys.packed(key, answer))
    return answer


def claim(keys: Collection[Key]) -> dict[Key, Operation]:
    """Insert a row for each unused key. The caller then stores an answer in it, releases it, or rolls back.

    If another transaction has claimed one of the keys, this waits to learn whether that one commits.
    """
    if not keys:
        return {}
    in_order = orjson.dumps(
        [(key.user_id, key.text) for key in sorted(keys)]
    ).decode()  # So that none deadlock.
    ids = {(user_id, text): pk for user_id, text, pk in prepared.rows(_CLAIM, [in_order])}
    return {
        key: Operation.from_db(DEFAULT_DB_ALIAS, ["id"], [pk])
        for key in keys
        if (pk := ids.get((key.user_id, key.text)))
    }


def release(claims: Collection[Operation]) -> None:
    """Leave these keys unused, although the transaction commits."""
    if claims:
        Operation.objects.filter(pk__in=[each.pk for each in claims]).delete()


def replay_or_raise(key: Key, refusal: Refusal) -> Any:
    def refuse() -> None:
        raise refusal

    return run_once(key, refuse)


def replay(key: Key) -> Any:
    """The first answer to a key that is in use."""
    return used_keys.first_answer(key, used_keys.find([key])[key])
