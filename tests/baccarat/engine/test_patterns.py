import re
from itertools import product

import pytest

from baccarat.engine import patterns
from baccarat.engine.coup import Winner
from baccarat.engine.roads import Scoreboard

WINNERS = {winner.name[0]: winner for winner in Winner}


def patterns_of(results):
    scoreboard = Scoreboard()
    for letter in results:
        scoreboard.add_outcome(WINNERS[letter])
    return patterns.of(scoreboard)


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ("", []),
        ("TTTT", []),
        ("BBB", []),
        ("PBBTBBT", ["banker_streak"]),
        ("P" * 9, ["player_streak"]),
        ("PPPPB", []),
        ("BPTBP", ["ping_pong"]),
        ("BBPBP", []),
        ("BBPPBB", ["double_ping_pong"]),
        ("BBPPBBB", []),
        ("BPPBPP", ["one_two"]),
        ("BBPBBP", ["one_two"]),
    ],
)
def test_worked_cases(results, expected):
    assert patterns_of(results) == expected


def test_every_short_shoe_agrees_with_the_rules_as_regular_expressions():
    rules = {
        "banker_streak": "BBBB$",
        "player_streak": "PPPP$",
        "ping_pong": "(?<!B)BPBP$|(?<!P)PBPB$",
        "double_ping_pong": "(?<!B)BBPPBB$|(?<!P)PPBBPP$",
        "one_two": "(?<!B)(BPPBPP|BBPBBP)$|(?<!P)(PBBPBB|PPBPPB)$",
    }
    assert list(rules) == list(patterns.Pattern)
    for results in ("".join(letters) for length in range(10) for letters in product("BP", repeat=length)):
        assert patterns_of(results) == [code for code, rule in rules.items() if re.search(rule, results)]
