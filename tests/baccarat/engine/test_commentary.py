import pytest

from baccarat.engine.commentary import steps


@pytest.mark.parametrize(
    ("cards", "note"),
    [
        ("4s Kd 5h Kc", "A natural 9: no more cards are drawn."),
        ("4s Kd 3h 5c", "Player stands on 7. Banker then draws on 0 to 5, and draws on 5."),
        ("4s Kd 2h 6c", "Player stands on 6. Banker then draws on 0 to 5, and stands on 6."),
        ("4s Kd Kh 2c 8d", "Player's third card counts 8. Banker 2 always draws, so Banker draws."),
        (
            "4s Kd Kh 3c 8d",
            "Player's third card counts 8. Banker 3 draws unless that card is an 8, so Banker stands.",
        ),
        ("4s Kd 3h 5c 2d", ""),
    ],
)
def test_the_note_says_why(cards, note):
    assert steps(cards.split())[-1]["note"] == note


def test_nothing_is_said_of_face_down_cards():
    told = steps(["4s", None, "5h", None])
    assert [(step["side"], step["total"], step["note"]) for step in told] == [
        ("player", 4, ""),
        ("banker", None, ""),
        ("player", 9, ""),
        ("banker", None, ""),
    ]
