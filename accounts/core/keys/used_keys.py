"""How a used idempotency key is stored with its answer, and how that answer is read back."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

import orjson

from accounts.core.keys import packed_json
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import batch, prepared
from accounts.models import Operation

# A fingerprint is compared with just one other, to catch a client's own mistake, so its start is enough.
_FINGERPRINT_BYTES = 8

# OFFSET 0 keeps this a look-up for each key. A plan made while the table was small would go on reading all of it.
# The lock makes a repeat a write, whose commit waits for a synchronous standby. The first commit may never have
# reached the standby, if its own wait was cut short, and must not be acknowledged until it has.
_FIND = f"""
    SELECT found.* FROM json_array_elements(%s::json) wanted, LATERAL (
        SELECT {prepared.columns(Operation)} FROM accounts_operation
        WHERE user_id = (wanted ->> 0)::bigint AND key = wanted ->> 1 OFFSET 0 FOR KEY SHARE
    ) found
"""


class Key(NamedTuple):
    user_id: int
    text: str
    fingerprint: bytes
    """A hash of the request's path and body."""


def new_row(key: Key, answer: object, now: datetime) -> Operation:
    """A complete row, not yet saved. Inserting it violates `one_use_per_key` if the key has been used."""
    return batch.new_row(
        Operation, user_id=key.user_id, key=key.text, packed=packed(key, answer), created_at=now
    )


def packed(key: Key, answer: object) -> bytes:
    return key.fingerprint[:_FINGERPRINT_BYTES] + packed_json.pack(answer)


def find(keys: Collection[Key]) -> dict[Key, Operation]:
    """The rows of those keys that have been used, for whatever request. It waits for no other transaction."""
    if not keys:
        return {}
    wanted = orjson.dumps([(key.user_id, key.text) for key in keys]).decode()
    rows = (prepared.instance(Operation, values) for values in prepared.rows(_FIND, [wanted]))
    found = {(row.user_id, row.key): row for row in rows}
    return {key: row for key in keys if (row := found.get((key.user_id, key.text)))}


def first_answer(key: Key, row: Operation) -> Any:
    """Refuses if the key was used for a different request."""
    stored = bytes(row.packed or row.fingerprint or b"")
    if stored[:_FINGERPRINT_BYTES] != key.fingerprint[:_FINGERPRINT_BYTES]:
        raise Refusal(Code.KEY_REUSED, "This key was already used for a different request.")
    return packed_json.unpack(stored[_FINGERPRINT_BYTES:]) if row.packed else orjson.loads(row.answer or "")
