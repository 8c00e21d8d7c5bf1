"""The drawn boards hold the engine's marks, whatever was drawn before."""

import random
import re

import pytest
from django.utils import translation

from accounts.core import languages
from baccarat.display import drawing
from baccarat.engine.coup import Winner
from baccarat.engine.roads import Scoreboard
from tests.baccarat.engine.support import coups, vectors
from tests.support.boards import marks_in

DERIVED = ("big_eye", "small", "cockroach")


def drawn(scoreboard, **options):
    return drawing.all_boards(scoreboard, **options)["scrolling"]


def expected(name, marks):
    shape = name.removesuffix("_plate")
    return sorted(
        (mark.column, mark.row, marker)
        for mark in marks
        for marker, is_shown in [
            (f"{shape}-{mark.color}", mark.color),
            ("tie", mark.ties),
            ("natural", mark.natural),
            ("player-pair", mark.player_pair),
            ("banker-pair", mark.banker_pair),
        ]
        if is_shown
    )


@pytest.mark.parametrize("case", vectors("roads"), ids=lambda case: case["shows"])
def test_worked_roads_and_their_asked_marks(case):
    outcomes = case["outcomes"]
    boards = drawn(Scoreboard(coups(outcomes)))
    for name in ("main", *DERIVED):
        marks = [mark for mark in marks_in(boards[name]) if mark[2] != "tie"]
        assert marks == sorted((column, row, f"{name}-{colour}") for column, row, colour in case[name])
    assert [[column, row] for column, row, kind in marks_in(boards["main"]) if kind == "tie"] == case[
        "slashed"
    ]
    for side, colours in case["next"].items():
        asked = [[kind for *_, kind in marks_in(boards[name], side)] for name in DERIVED]
        assert asked == [
            [f"{name}-{each}"] if each else [] for name, each in zip(DERIVED, colours, strict=True)
        ]

    # Before each win of the case, asking showed the very cells that the win then took.
    seen = dict.fromkeys(("main", *DERIVED), 0)
    for place, letter in enumerate(outcomes):
        if letter != "T":
            before = drawn(Scoreboard(coups(outcomes[:place])))
            for name in seen:
                for mark in marks_in(before[name], {"B": "banker", "P": "player"}[letter]):
                    column, row, colour = case[name][seen[name]]
                    assert mark == (column, row, f"{name}-{colour}")
                    seen[name] += 1
    assert seen == {name: len(case[name]) for name in seen}


@pytest.mark.parametrize("stickiness", [0.5, 0.9])
def test_a_long_session_drawn_as_it_goes_stays_right_and_bounded(stickiness):
    source, scoreboard, side = random.Random(stickiness), Scoreboard(), Winner.BANKER
    for _ in range(900):
        if source.random() > stickiness:
            side = Winner.PLAYER if side is Winner.BANKER else Winner.BANKER
        winner = Winner.TIE if source.random() < 0.1 else side
        before = drawn(scoreboard) if source.random() < 0.15 else None
        counts = {name: len(board.marks) for name, board in scoreboard.boards().items()}
        for name, board in scoreboard.boards().items() if before else ():
            first = int(re.search(r'data-first="(\d+)"', before[name])[1])
            assert first == max(0, board.width - (40 if name == "bead_plate" else 120))
            in_reach = [mark for mark in marks_in(before[name]) if mark[0] >= first]
            assert in_reach == expected(name, [mark for mark in board.marks if mark.column >= first])
            assert len(before[name]) < 5000
        scoreboard.add_outcome(winner, *(source.random() < 0.2 for _ in range(3)))
        if before and winner is side and counts["main"] > 1:
            for name, board in scoreboard.boards().items():
                added = [type(mark)(*mark[:3]) for mark in board.marks[counts[name] :]]
                assert marks_in(before[name], side) == expected(name, added)
    assert scoreboard.main.width > 120


def test_the_next_streak_stays_in_reach_after_a_tail_longer_than_a_board():
    main = drawn(Scoreboard(coups("B" * 200)))["main"]
    assert 'data-first="0"' in main
    assert marks_in(main, "player") == [(1, 0, "main-blue")]


def test_a_finished_shoe_cannot_be_asked():
    boards = drawing.all_boards(Scoreboard(coups("BPBPBB")), finished=True)
    assert "data-if" not in "".join(boards["scrolling"].values())
    assert boards["ask"].count(" disabled") == 2
    assert "polyline" not in boards["next"]


def test_the_history_fills_the_winners_total():
    history = drawing.all_boards(Scoreboard(coups("BPT")))["history"]
    assert marks_in(history) == [
        (1, 0, "won-green"),
        (1, 1, "won-green"),
        (2, 0, "won-blue"),
        (3, 1, "won-red"),
    ]
    digits = {
        (int(column), int(float(row))): total
        for columns, rows, totals in re.findall(r'x="([\d ]+)" y="([\d. ]+)">(\d+)<', history)
        for column, row, total in zip(columns.split(), rows.split(), totals, strict=True)
    }
    assert ["".join(digits[column, row] for column in (1, 2, 3)) for row in (0, 1)] == ["776", "767"]


def test_a_fixed_view_shows_the_engines_view():
    scoreboard = Scoreboard(coups("BPPT" * 20))
    road = drawing.main_road(scoreboard, 18)
    assert 'viewBox="21.5 -.5 18 6"' in road
    assert marks_in(road) == expected("main", scoreboard.main.view(18)[1])


def test_what_is_kept_never_crosses_languages():
    scoreboard = Scoreboard(coups("BPPB"))
    for code, label, ask in [
        ("en", "Main Road: ends Banker, Player, Player, Banker", "Ask Banker"),
        ("zh-hans", "大路：最近为庄、闲、闲、庄", "庄问路"),
        ("zh-hant", "大路：最近為莊、閒、閒、莊", "莊問路"),
    ] * 2:
        with translation.override(code):
            boards = drawing.all_boards(scoreboard)
        assert f'aria-label="{label}"' in boards["scrolling"]["main"]
        assert ask in boards["ask"]
        assert "second" not in boards["next"]
        with languages.showing([code, "en" if code != "en" else "zh-hans"]):
            assert 'class="second"' in drawing.all_boards(scoreboard)["next"]
