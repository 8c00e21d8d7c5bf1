import random

import pytest

from baccarat.engine.coup import Winner, deal
from baccarat.engine.roads import HISTORY_ROUNDS, Mark, RoundCounts, Scoreboard
from tests.baccarat.engine import naive_roads
from tests.baccarat.engine.support import coups, vectors

GAPS = {"big_eye": 1, "small": 2, "cockroach": 3}
COLOUR = {"B": "red", "P": "blue", "T": "green"}


def streaky_outcomes(seed, rounds):
    """The higher the seed, the longer the streaks, until tails stack up to the top row."""
    source, side, outcomes = random.Random(seed), "B", ""
    for _ in range(rounds):
        if source.random() > (seed + 0.5) / 10:
            side = "P" if side == "B" else "B"
        outcomes += side + "T" * (source.random() < 0.1)
    return outcomes


def cells(board):
    return [mark[:3] for mark in board.marks]


def boards(scoreboard):
    return [scoreboard.bead_plate, scoreboard.main, *scoreboard.derived.values()]


@pytest.mark.parametrize("case", vectors("roads"), ids=lambda case: case["shows"])
def test_worked_roads(case):
    roads = Scoreboard(coups(case["outcomes"])).as_json()
    for name in ("main", *GAPS):
        marks = [[mark["column"], mark["row"], mark["color"]] for mark in roads[name] if mark["color"]]
        assert marks == case[name]
    assert sorted([mark["column"], mark["row"]] for mark in roads["main"] if mark["ties"]) == case["slashed"]
    assert roads["next"] == case["next"]


@pytest.mark.parametrize("seed", range(10))
def test_long_runs_against_the_naive_model(seed):
    outcomes = streaky_outcomes(seed, 2000)
    wins = [COLOUR[outcome] for outcome in outcomes.replace("T", "")]

    scoreboard = Scoreboard(coups(outcomes))

    assert cells(scoreboard.bead_plate) == [(n // 6, n % 6, COLOUR[each]) for n, each in enumerate(outcomes)]
    assert cells(scoreboard.main) == naive_roads.lay_out(wins)
    ties_after_each_win = outcomes.replace("P", "B").split("B")[1:]
    assert [mark.ties for mark in scoreboard.main.marks] == list(map(len, ties_after_each_win))
    for name, gap in GAPS.items():
        assert cells(scoreboard.derived[name]) == naive_roads.lay_out(naive_roads.derived_colours(wins, gap))
    for winner, colour in ((Winner.BANKER, "red"), (Winner.PLAYER, "blue")):
        expected = [naive_roads.derived_colours([*wins, colour], gap)[-1] for gap in GAPS.values()]
        assert scoreboard.next_marks(winner) == expected


@pytest.mark.parametrize("seed", range(10))
def test_the_view_after_every_round(seed):
    scoreboard = Scoreboard()
    for coup in coups("TT" + streaky_outcomes(seed, 150)):
        scoreboard.add(coup)
        for board in boards(scoreboard):
            for columns in (1, 4, 12):
                newest = board.marks[-1].column if board.marks else 0
                first = min(naive_roads.scrolled(board.marks, columns), newest)
                inside = [mark for mark in board.marks if first <= mark.column < first + columns]
                assert board.view(columns) == (first, inside)


def test_the_view_shifts_one_column_for_a_mark_past_its_edge():
    assert [Scoreboard(coups("B" * wins)).main.view(4)[0] for wins in (9, 10, 11)] == [0, 1, 2]
    assert [Scoreboard(coups("T" * ties)).bead_plate.view(2)[0] for ties in (12, 13, 18, 19)] == [0, 1, 1, 2]


def test_the_newest_mark_stays_in_view_after_a_tail_wider_than_the_board():
    first, marks = Scoreboard(coups("B" * 20 + "P")).main.view(4)
    assert (first, marks[-1][:3]) == (1, (1, 0, "blue"))


class WatchedMarks(list):
    reads = 0

    def __getitem__(self, place):
        found = super().__getitem__(place)
        self.reads += len(found) if isinstance(place, slice) else 1
        return found

    def __iter__(self):
        return (self[place] for place in range(len(self)))

    def __reversed__(self):
        return (self[place] for place in reversed(range(len(self))))


@pytest.mark.parametrize("pattern", ["BP", "BBPP", "B", "BBBBBBBP"])
def test_a_view_does_not_read_the_whole_history(pattern):
    for board in boards(Scoreboard(coups(pattern * (4000 // len(pattern))))):
        board.marks = WatchedMarks(board.marks)
        board.view(12)
        assert board.marks.reads < 250


def test_opening_ties_share_the_first_cell():
    scoreboard = Scoreboard(coups("TT"))
    assert scoreboard.main.marks == [Mark(0, 0, None, ties=2)]
    scoreboard.add(*coups("P"))
    assert scoreboard.main.marks == [Mark(0, 0, "blue", ties=2)]


def test_sub_marks_and_counts():
    rounds = ["4s Kd 5h Kc", "4s 4d 4h 4c", "3s Kd 3h 7c", "Ks Qd 8h 9c"]
    scoreboard = Scoreboard(deal(cards.split()) for cards in rounds)
    assert scoreboard.bead_plate.marks == [
        Mark(0, 0, "blue", natural=True, banker_pair=True),
        Mark(0, 1, "green", natural=True, player_pair=True, banker_pair=True),
        Mark(0, 2, "red", player_pair=True),
        Mark(0, 3, "red", natural=True),
    ]
    assert scoreboard.main.marks == [
        Mark(0, 0, "blue", natural=True, banker_pair=True, ties=1),
        Mark(1, 0, "red", player_pair=True),
        Mark(1, 1, "red", natural=True),
    ]
    assert scoreboard.counts == RoundCounts(
        banker=2, player=1, tie=1, banker_pairs=2, player_pairs=2, naturals=3, rounds=4
    )


def test_history_keeps_recent_rounds_newest_first():
    history = Scoreboard(coups("T" * 40 + "PB")).history
    assert [score[:2] for score in history] == [(6, 7), (7, 6), *[(7, 7)] * (HISTORY_ROUNDS - 2)]
