import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.calendar import days
from accounts.core.keys import idempotency, packed_json, used_keys
from accounts.core.refusals import Refusal
from accounts.core.sql.batch import Batch
from accounts.models import Operation

HASH = hashlib.sha256(b"shoe").hexdigest()
AWKWARD = [
    "0.00",
    "1.005",
    "\1" + "007",
    HASH,
    HASH.upper(),
    HASH + "0",
    "0" * 64,
    "0a" * 32,
    f'"{HASH}',
    f'"{HASH}"',
    "\0" + "x" * 40,
]
TEXTS = st.text() | st.sampled_from(AWKWARD)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | TEXTS,
    lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner),
    max_leaves=8,
)


@given(JSON)
def test_any_answer_is_unpacked_as_it_was_and_in_the_same_order(answer):
    assert repr(packed_json.unpack(packed_json.pack(answer))) == repr(answer)


def test_what_the_first_dictionary_packed_still_unpacks():
    """If this fails, stored answers have become unreadable. Put the dictionary back, and add a new one."""
    assert hashlib.sha256(packed_json._DICTIONARIES[1]).hexdigest()[:16] == "e682a08f80b0b41d"
    stored = bytes.fromhex("01c3e6f7e2c41cb00fb07816cd0ba835406d2c00" + HASH + "200f17f100f05f")
    answer = {"id": 17, "table": "salon", "status": "settled", "commitment": HASH, "balance": "100.05"}
    assert packed_json.unpack(stored) == [200, answer]


def test_a_real_round_is_stored_in_under_a_quarter_of_its_size_and_repeated_byte_for_byte(cast, api):
    """If a new field makes this fail, add a dictionary that knows it."""
    client, path = api(cast.player), f"tables/{cast.signature.slug}/play/"
    first, repeat = (client.post(path, {"bets": {"player": "12.50", "tie": "3.00"}}, key="k") for _ in "12")
    assert (first.status_code, repeat.content) == (200, first.content)
    assert len(Operation.objects.get().packed) < len(first.content) / 4


def test_complete_rows_are_written_in_a_batch_and_found_together(cast, django_assert_num_queries):
    keys = [idempotency.key_for(user, 'k"é\\', "/", 1) for user in (cast.player, cast.rival)]
    unused, misused = keys[0]._replace(text="other"), idempotency.key_for(cast.player, keys[0].text, "/", 2)
    batch = Batch()
    batch.add(*(used_keys.new_row(key, [key.user_id, HASH], days.now()) for key in keys))
    batch.write()
    with django_assert_num_queries(1):
        found = used_keys.find([*keys, unused, misused])
    assert list(found) == [*keys, misused]
    assert [used_keys.first_answer(key, found[key]) for key in keys] == [[key.user_id, HASH] for key in keys]
    with pytest.raises(Refusal, match="different request"):
        used_keys.first_answer(misused, found[misused])


def test_a_key_that_an_earlier_release_stored_still_gets_its_answer(cast):
    fingerprint = hashlib.sha256(b'["/a", {"x": 1}]').digest()
    Operation.objects.create(
        user=cast.player, key="k", fingerprint=fingerprint, answer='[200,{"n":1}]', created_at=days.now()
    )
    assert idempotency.once(cast.player, "k", "/a", {"x": 1}, pytest.fail) == [200, {"n": 1}]
    with pytest.raises(Refusal, match="different request"):
        idempotency.once(cast.player, "k", "/a", {"x": 2}, pytest.fail)


def test_an_earlier_release_finds_the_key_taken_and_no_fingerprint_to_misjudge(cast):
    idempotency.once(cast.player, "k", "/a", 1, lambda: "first")
    assert list(Operation.objects.values_list("key", "fingerprint", "answer")) == [("k", None, None)]
