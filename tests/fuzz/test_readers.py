"""Hypothesis against the readers of cards, proofs and amounts. Each one's own tests have the worked cases."""

import codecs
import io
import json
import re
from contextlib import suppress
from decimal import Decimal
from itertools import product
from unittest import mock

import pytest
from django.core.management import CommandError, call_command
from django.test import override_settings
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.core import money
from accounts.core.refusals import Refusal
from accounts.management.files import printable, read_bytes
from baccarat.engine.cards import DECK
from baccarat.engine.notation import UnreadableCardsError, read_card, read_cards
from baccarat.engine.proof import UnreadableProofError, read_proof
from baccarat.engine.shoe import ShoePlan
from baccarat.engine.verify import verify
from tests.support.proofs import honest

SIGNS = str.maketrans("shdc", "♠♥♦♣")
PROOF = honest()
encodings = st.sampled_from(
    [
        ("utf-8", b""),
        ("utf-8", codecs.BOM_UTF8),
        ("utf-16-le", codecs.BOM_UTF16_LE),
        ("utf-16-be", codecs.BOM_UTF16_BE),
    ]
)
any_text = st.text(st.characters() | st.sampled_from("\0\n\x1b\ud800\udcff"))
json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 500) | st.floats() | any_text | st.sampled_from(DECK),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)


def saved(text, encoding):
    return encoding[1] + text.encode(encoding[0])


def run(command, data, *args):
    """What the command prints for this standard input, or nothing if it refuses. The output must be encodable."""
    out = io.TextIOWrapper(io.BytesIO(), "utf-8")
    with mock.patch("sys.stdin", mock.Mock(buffer=io.BytesIO(data))), suppress(CommandError):
        call_command(command, "-", *args, stdout=out)
    out.seek(0)
    return out.read()


@st.composite
def recordings(draw):
    """Cards, and a file of them in any of the forms that people type and editors save."""
    cards = draw(st.lists(st.sampled_from(DECK), min_size=1, max_size=12))
    text = draw(st.sampled_from(["", "Shoe 12\n", "# 9s\r\n", "\nTable 3;;;\r"]))
    for rank, suit in cards:
        text += draw(st.sampled_from([rank, rank.lower(), rank.replace("T", "10")]))
        text += draw(st.sampled_from([suit, suit.upper(), suit.translate(SIGNS)]))
        text += draw(st.text(" ,;\t\r\n", min_size=1, max_size=3) | st.just("# or Ks?\n"))
    return cards, saved(text, draw(encodings))


@st.composite
def damaged(draw, files):
    data = draw(files)
    place = draw(st.integers(0, len(data)))
    return (
        data[:place] + draw(st.binary(max_size=2)) + data[place + draw(st.sampled_from([0, 1, len(data)])) :]
    )


@given(recordings())
def test_recorded_cards_replay_in_order(recording):
    cards, data = recording
    assert read_cards(data) == cards
    replay = json.loads(run("replay", data, "--json"))
    dealt = []
    for round in replay["rounds"]:
        player, banker = round["player"], round["banker"]
        dealt += [player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:]]
    assert dealt + replay["left_over"] == cards


@given(damaged(recordings().map(lambda recording: recording[1])))
def test_a_damaged_recording_is_read_or_refused_in_printable_words(data):
    try:
        cards, message = read_cards(data), "On line 1"
    except UnreadableCardsError as error:
        cards, message = [], str(error)
    assert set(cards) <= set(DECK)
    assert message.startswith("On line ")
    assert message.isprintable()


@given(any_text | st.text("AaT10s♠ \ufe0f", max_size=4))
def test_a_token_is_a_card_or_refused(token):
    with suppress(UnreadableCardsError):
        assert read_card(token) in DECK


@given(any_text)
def test_any_name_of_a_missing_file_is_refused_in_printable_words(tmp_path_factory, name):
    with pytest.raises(CommandError, match="Cannot read") as refused:
        read_bytes(f"{tmp_path_factory.getbasetemp()}/missing/{name}", 1, "")
    assert str(refused.value).isprintable()
    assert printable(name).isprintable()


@pytest.mark.parametrize("name", ["a\0b", "\ud800"], ids=ascii)
def test_a_name_that_no_file_can_have(name):
    with pytest.raises(CommandError, match="no file can have that name"):
        read_bytes(name, 1, "")


@settings(max_examples=settings().max_examples // 4)
@given(
    st.integers(1, 2), st.booleans(), st.binary(min_size=32, max_size=32), st.text(), encodings, st.booleans()
)
def test_an_honest_proof_reads_back_and_verifies(decks, reshuffle, seed, client_seed, encoding, escaped):
    proof = honest(ShoePlan(decks, reshuffle), seed, client_seed)
    data = saved(json.dumps(proof, ensure_ascii=escaped), encoding)
    assert read_proof(data) == proof
    assert "verified" in run("verify", data)


@given(st.data(), json_values)
def test_an_edited_proof_gets_a_verdict_or_a_refusal(data, value):
    proof = json.loads(json.dumps(PROOF))
    edited = data.draw(st.sampled_from([proof, proof["rounds"][2]]))
    name = data.draw(st.sampled_from(list(edited)))
    before, edited[name] = edited[name], value
    verdict = run("verify", json.dumps(proof).encode())
    # Nothing commits to the ids, and an early end is allowed whatever the cut card.
    if value != before and name not in ("shoe", "id", "cut_card"):
        assert "verified" not in verdict


@given(st.binary() | damaged(encodings.map(lambda encoding: saved(json.dumps(PROOF), encoding))))
def test_a_damaged_proof_is_read_or_refused_in_printable_words(data):
    try:
        message = "".join(map(str, verify(read_proof(data)).faults))
    except UnreadableProofError as error:
        message = str(error)
    assert message.isprintable()


# On an English page, what one separator before three digits does: groups thousands, begins decimals, or is refused.
LONE_SEPARATORS = {
    ("USD", 2): {",": "groups", ".": "ambiguous"},
    ("JPY", 0): {",": "groups", ".": "ambiguous"},
    ("VND", 0): {",": "groups", ".": "groups"},
    ("KWD", 3): {",": "groups", ".": "decimals"},
    ("TND", 3): {",": "ambiguous", ".": "decimals"},
}


def expected_reading(typed, meant, code, places):
    """An amount in minor units, or the cause of a refusal."""
    if lone := re.fullmatch(r"([1-9][0-9]*)([.,])([0-9]+)", typed):
        whole, mark, rest = lone.groups()
        custom = LONE_SEPARATORS[code, places][mark]
        if len(rest) == 3 and len(whole) <= 3:
            readings = {"groups": int(whole + rest) * 10**places, "decimals": int(whole + rest)}
            return readings.get(custom, "ambiguous")
        if len(rest) == 3 and (mark == "," or custom == "groups"):
            return "ambiguous"
        if mark == "," and len(rest) > places and not meant % 1:
            return "ambiguous"
    return "finer than" if meant % 1 else meant


@given(
    st.sampled_from(list(LONE_SEPARATORS)),
    st.integers(0, 10**9 - 1) | st.integers(0, 10**4) | st.integers(0, 999),
    st.text("059", max_size=5) | st.text("059", min_size=3, max_size=3),
    st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("'", ".")]),
    st.sampled_from(["0123456789", "０１２３４５６７８９", "٠١٢٣٤٥٦٧٨٩", "०१२३४५६७८९"]),
)
def test_a_typed_amount_is_exact_or_refused_for_a_cause(currency, whole, fraction, separators, digits):
    assert_read_as_expected(currency, whole, fraction, separators, digits)


@pytest.mark.parametrize("currency", LONE_SEPARATORS, ids=str)
def test_every_kind_of_lone_separator_has_its_one_reading(currency):
    """Random amounts meet some of these too seldom to be relied on."""
    for whole, mark, fraction in product(
        (0, 1, 999, 1000), ".,", ("5", "50", "500", "505", "5000", "5005", "0000")
    ):
        assert_read_as_expected(currency, whole, fraction, ("", mark))


def assert_read_as_expected(currency, whole, fraction, separators, digits="0123456789"):
    (code, places), (gap, point) = currency, separators
    typed = f"{whole:,}".replace(",", gap) + (point + fraction if fraction else "")
    expected = expected_reading(typed, Decimal(f"{whole}.{fraction or 0}").scaleb(places), code, places)
    typed = typed.translate(str.maketrans("0123456789", digits))
    with override_settings(CASINO_CURRENCY=code):
        if isinstance(expected, str):
            # Anchored, since the refusal of an ambiguous amount may go on to say "finer than".
            with pytest.raises(Refusal, match=f"^[^:]* is {expected}"):
                money.from_typed(typed)
        else:
            assert money.from_typed(typed) == expected


@given(json_values)
def test_any_json_is_an_amount_or_refused_in_printable_words(value):
    try:
        shown = money.to_text(money.from_text(value))
    except Refusal as refusal:
        shown = refusal.detail
    assert shown.isprintable()
