"""Idempotency keys, which make a repeated request harmless.

A key's row commits with the work that it stands for, and holds that work's answer.
"""

import hashlib
import json
from collections.abc import Callable
from typing import Any, TypeVar

from accounts.core.actions import in_one_transaction
from accounts.core.keys import used_keys
from accounts.core.keys.used_keys import Key as Key
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import prepared
from accounts.models import Operation, User

MAX_KEY_LENGTH = 200

T = TypeVar("T")

_CLAIM = """
    INSERT INTO accounts_operation (user_id, key, created_at) VALUES (%s::bigint, %s, clock_timestamp())
    ON CONFLICT DO NOTHING RETURNING id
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


@in_one_transaction
def run_once(key: Key, work: Callable[[], T]) -> T:
    """The key's row is inserted first. A repeat that comes meanwhile waits on it, to learn whether it commits.

    `work` runs in the request's language, to read what was typed. It returns data, which the view then words.
    """
    for (claim,) in prepared.rows(_CLAIM, [key.user_id, key.text]):
        answer = work()
        Operation.objects.filter(pk=claim).update(packed=used_keys.packed(key, answer))
        return answer
    first_answer: T = used_keys.first_answer(key, used_keys.find([key])[key])
    return first_answer


def replay_or_raise(key: Key, refusal: Refusal) -> Any:
    def refuse() -> None:
        raise refusal

    return run_once(key, refuse)
