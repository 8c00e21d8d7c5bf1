import re
from itertools import product

import pytest

from baccarat.engine.commentary import Reason, steps, why
from baccarat.engine.coup import deal


@pytest.mark.parametrize(
    ("cards", "note"),
    [
        ("4s Kd 5h Kc", "No more cards are drawn, because 9 is a natural."),
        ("4s Kd Kh 5c", "Player draws on 4, as on any total from 0 to 5."),
        ("4s Kd 3h 5c", "Player stands on 7. Banker draws on 5, because it is 5 or less."),
        ("4s Kd 2h 7c", "Player stands on 6 and Banker stands on 7, because both have 6 or 7."),
        ("4s Kd Kh 2c 8d", "Banker draws on 2, whatever Player's third card is."),
        ("4s Kd Kh 3c 8d", "Banker stands on 3, because Player's third card counts 8."),
        (
            "4s Kd Kh 5c 9d",
            "Banker stands on 5, because Player's third card counts 9, which is outside 4 to 7.",
        ),
        ("4s Kd 3h 5c 2d", ""),
    ],
)
def test_the_note_says_why(cards, note):
    assert steps(cards.split())[-1]["note"] == note


def test_every_note_names_only_the_move_that_was_made_and_gives_a_true_reason():
    worth = [rank + "s" for rank in "KA23456789"]
    told = set()
    for player, banker, third in product(range(10), repeat=3):
        cards = [worth[player], worth[banker], "Kh", "Kd", worth[third], "Kc"]
        coup = deal(cards)
        hands = {"Player": (player, coup.player), "Banker": (banker, coup.banker)}
        for note in filter(None, (why(coup.cards[:4]), why(coup.cards[:5]))):
            told.add(note.code)
            moves = re.findall(r"(Player|Banker) (draws|stands) on (\d)", note)
            assert len(moves) == len(re.findall("draws|stands", note))
            for side, move, total in moves:
                assert (int(total), 3 if move == "draws" else 2) == (hands[side][0], len(hands[side][1])), (
                    note
                )
            for counts in re.findall(r"counts (\d)", note):
                assert int(counts) == third, note
            for where, least, most in re.findall(r"(within|outside) (\d) to (\d)", note):
                assert (int(least) <= third <= int(most)) == (where == "within") == (len(coup.banker) == 3), (
                    note
                )
    assert told == set(Reason)


def test_nothing_is_said_of_face_down_cards():
    told = steps(["4s", None, "5h", None])
    assert [(step["side"], step["total"], step["note"]) for step in told] == [
        ("player", 4, ""),
        ("banker", None, ""),
        ("player", 9, ""),
        ("banker", None, ""),
    ]
