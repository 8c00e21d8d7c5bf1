import hashlib
import hmac
import itertools
import random

import pytest

from baccarat.engine import shuffle
from baccarat.engine.shuffle import commitment, shuffled
from tests.baccarat.engine.support import vectors


def plain_words(seed, client_seed):
    for block in itertools.count():
        digest = hmac.new(seed, f"{client_seed}:{block}".encode(), hashlib.sha256).digest()
        for start in range(0, 32, 4):
            yield int.from_bytes(digest[start : start + 4], "big")


def plain_shuffle(words, decks):
    cards = [rank + suit for _ in range(decks) for suit in "shdc" for rank in "A23456789TJQK"]
    for i in range(len(cards)):
        m = len(cards) - i
        w = next(words)
        while w >= 2**32 - 2**32 % m:
            w = next(words)
        cards[i], cards[i + w % m] = cards[i + w % m], cards[i]
    return cards


@pytest.mark.parametrize("case", vectors("shuffles"), ids=lambda case: case["seed"][:8])
def test_worked_shuffles(case):
    seed = bytes.fromhex(case["seed"])
    cards = list(shuffled(seed, case["client_seed"], case["decks"]))
    assert commitment(seed) == case["commitment"]
    assert (cards[:12], cards[-3:]) == (case["first"].split(), case["last"].split())


@pytest.mark.parametrize("decks", range(1, 9))
@pytest.mark.parametrize("client_seed", ["", "a:1", " lucky 八 "])
def test_whole_shoes_against_a_plain_shuffle(decks, client_seed):
    seed = random.Random(decks).randbytes(32)
    assert list(shuffled(seed, client_seed, decks)) == plain_shuffle(plain_words(seed, client_seed), decks)


def test_words_from_the_incomplete_multiple_are_skipped(monkeypatch):
    # A real word is skipped once in some tens of millions, so these sit on each side of the bound.
    bound = 2**32 - 2**32 % 52
    words = [2**32 - 1, bound, bound - 1, 2**32 - 1, *range(1000, 1051)]
    monkeypatch.setattr(shuffle, "words", lambda seed, client_seed: iter(words))

    cards = list(shuffled(bytes(32), "", 1))

    assert cards[0] == "Kc"
    assert cards == plain_shuffle(iter(words), 1)


def test_a_round_from_a_fresh_shoe_costs_one_block(monkeypatch):
    blocks, split = [], shuffle._eight_words
    monkeypatch.setattr(shuffle, "_eight_words", lambda block: blocks.append(block) or split(block))
    list(itertools.islice(shuffled(bytes(32), "x", 8), 6))
    assert blocks == [hmac.digest(bytes(32), b"x:0", "sha256")]
