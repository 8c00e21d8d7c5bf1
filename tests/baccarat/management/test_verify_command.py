"""`casino verify`. No test here is allowed a database."""

import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from baccarat.engine.cards import DECK
from baccarat.engine.shoe import ShoePlan
from baccarat.engine.verify import verify
from tests.support.proofs import forgeries, honest

PROOF = honest()
TEXT = json.dumps(PROOF, indent=2, ensure_ascii=False)
FORGERIES = forgeries()


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Gives the lines printed, and the error that sets exit status 1, if any."""
    monkeypatch.chdir(tmp_path)

    def run(*files, **options):
        names, out = [f"{number}.json" for number in range(len(files))], StringIO()
        for name, file in zip(names, files, strict=True):
            (tmp_path / name).write_bytes(file if isinstance(file, bytes) else json.dumps(file).encode())
        try:
            call_command("verify", *names, stdout=out, no_color=True, **options)
        except CommandError as error:
            return out.getvalue().splitlines(), str(error)
        return out.getvalue().splitlines(), None

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_an_honest_shoe_passes_however_it_was_saved(run, encoding):
    lines, error = run(TEXT.replace('"decks": 1', '"decks": 1.0').replace("\n", "\r\n").encode(encoding))
    assert error is None
    assert lines == [
        "0.json: shoe 41 verified.",
        "  Commitment: 66687aadf862bd776c8fc18b8e9f8e20089714856ee233b3902a591d0d5f2925",
        "  Client seed: lucky 八",
        f"  Rounds: {len(PROOF['rounds'])}, cards used: {PROOF['cards_used']}",
    ]


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_fails_and_is_named(run, name):
    proof, blamed = FORGERIES[name]
    lines, error = run(proof, PROOF)
    assert error == "Not verified: 0.json."
    assert lines[0] == "0.json: shoe 41 FAILED."
    if blamed.startswith("Round "):
        coup = int(blamed.removeprefix("Round "))
        ids = {round["number"]: round["id"] for round in proof["rounds"]}
        blamed = f"Round {ids[coup]} (coup {coup})" if coup in ids else f"Coup {coup}"
    assert lines[1].startswith(f"  {blamed}: ")
    assert "1.json: shoe 41 verified." in lines


def test_any_one_altered_card_blames_its_round_and_no_other():
    proof = honest(ShoePlan(decks=2))
    for round in proof["rounds"]:
        for place, card in enumerate(round["cards"]):
            round["cards"][place] = DECK[DECK.index(card) - 13]
            assert [fault.subject for fault in verify(proof).faults] == [f"Round {round['number']}"]
            round["cards"][place] = card


def test_voids_and_an_early_end_pass_but_are_reported(run):
    first, second, third = PROOF["rounds"][:3]
    rounds = [first, second | {"status": "void", "winner": None}]
    lines, error = run(PROOF | {"rounds": rounds, "rounds_dealt": 2, "cards_used": third["position"]})
    assert error is None
    assert lines[-2:] == [
        f"  Void rounds: {second['id']} (coup 2)",
        "  The shoe was ended before its last round.",
    ]


def test_the_noted_commitment_is_compared(run):
    assert run(PROOF, commitment=PROOF["commitment"].upper())[1] is None
    lines, error = run(honest(seed=b"1" * 32), commitment=PROOF["commitment"])
    assert error
    assert lines[1:] == ["  Commitment: it is not the one you noted."]
    assert "64 hexadecimal" in run(PROOF, commitment="66687aad")[1]
    assert "one file" in run(PROOF, PROOF, commitment=PROOF["commitment"])[1]


MALFORMED = {
    "is empty": b"\r\n",
    "not valid JSON at line 3": b'{\n"a": 1,\n',
    "neither UTF-8 nor UTF-16": b'{"client_seed": "caf\xe9"}',
    "too large to read": b"[" * 500_000,
    "larger than 1 MB": b" " * 2**21,
    "not a proof file": [PROOF],
    "version is 2": PROOF | {"version": 2},
    '"seed" is given twice': TEXT.replace('"seed"', '"seed": "", "seed"').encode(),
    'has no "rounds"': {name: value for name, value in PROOF.items() if name != "rounds"},
    'null for "seed"': PROOF | {"seed": None},
    'true for "decks"': PROOF | {"decks": True},
    "1 to 8 decks": PROOF | {"decks": 9},
    'for "client_seed"': PROOF | {"client_seed": "\ud800"},
    'Item 1 of "rounds" must be a JSON object': PROOF | {"rounds": [7]},
    r'Item 1 of "rounds" has ["1x"] for "cards"': PROOF
    | {"rounds": [PROOF["rounds"][0] | {"cards": ["1x"]}]},
}


@pytest.mark.parametrize("message", MALFORMED)
def test_a_malformed_file_gets_one_line_and_no_other_output(run, message):
    lines, error = run(PROOF, MALFORMED[message])
    assert not lines
    assert error.startswith("1.json")
    assert message in error
