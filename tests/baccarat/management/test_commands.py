"""`casino odds` and `casino replay`. No test here is allowed a database."""

import json
import os
import subprocess
import sys
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from baccarat.engine.rules import PRESETS
from baccarat.engine.spots import SPOTS
from baccarat.management.commands import replay
from tests.baccarat.engine.support import OUTCOME_CARDS, vectors

MANAGE = Path(__file__).parents[3] / "manage.py"


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "COLORTERM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture
def recorded(tmp_path):
    def save(cards, name="shoe.txt"):
        (tmp_path / name).write_text(cards, encoding="utf-8")
        return str(tmp_path / name)

    return save


def run(*arguments):
    out = StringIO()
    call_command(*arguments, stdout=out)
    return out.getvalue()


def lines(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def cards_for(outcomes):
    return "\n".join(OUTCOME_CARDS[outcome] for outcome in outcomes)


def test_odds_default_to_eight_decks_with_commission():
    answer = json.loads(run("odds", "--json"))
    assert answer["ways"] == {"banker": 2292252566437888, "player": 2230518282592256, "tie": 475627426473216}
    assert (answer["rtp"]["banker"], answer["rtp"]["player"]) == ("98.9421", "98.7649")


def test_odds_for_other_decks_and_rules():
    answer = json.loads(run("odds", "--json", "--decks", "1", "--rules", "no-commission"))
    assert sum(answer["ways"].values()) == 52 * 51 * 50 * 49 * 48 * 47
    assert answer["rtp"]["player_pair"] == "70.5882"
    assert "super_six" in answer["rtp"]


@pytest.mark.parametrize("preset", PRESETS)
def test_the_odds_table_shows_every_bet(preset):
    rtp = json.loads(run("odds", "--json", "--rules", preset))["rtp"]
    shown = lines(run("odds", "--rules", preset))
    assert list(rtp) == list(SPOTS)
    assert "Banker 2,292,252,566,437,888 45.8597" in shown
    for spot, figure in rtp.items():
        assert any(line.startswith(f"{SPOTS[spot].name} {spot} ") and figure in line for line in shown)


def test_replay_json(recorded):
    marks = {"natural": True, "player_pair": False, "banker_pair": True}
    cell = {"column": 0, "row": 0, "color": "blue", **marks}
    answer = json.loads(run("replay", recorded("4s Kd 5h Kc 2s 3s"), "--bet", "player=$10", "--json"))
    assert answer["rounds"] == [
        {
            "player": ["4s", "5h"],
            "banker": ["Kd", "Kc"],
            "player_total": 9,
            "banker_total": 0,
            "winner": "player",
            **marks,
            "bets": [
                {
                    "spot": "player",
                    "stake": "10.00",
                    "result": "win",
                    "returned": "20.00",
                    "commission": "0.00",
                }
            ],
        }
    ]
    assert answer["roads"] == {
        "bead_plate": [cell],
        "main": [{**cell, "ties": 0}],
        "big_eye": [],
        "small": [],
        "cockroach": [],
        "next": {"banker": [None] * 3, "player": [None] * 3},
    }
    assert answer["left_over"] == ["2s", "3s"]
    assert answer["totals"] == {"staked": "10.00", "returned": "20.00", "commission": "0.00", "net": "10.00"}


@pytest.mark.parametrize("case", vectors("rounds"), ids=lambda case: case["shows"])
def test_worked_rounds(recorded, case):
    bets = [f"--bet={spot}={stake}" for spot, stake in case["stakes"].items()]
    answer = json.loads(run("replay", recorded(case["cards"]), "--rules", case["rules"], *bets, "--json"))
    (played,) = answer["rounds"]
    assert {bet["spot"]: bet["returned"] for bet in played["bets"]} == case["returned"]
    assert answer["left_over"] == case["cards"].split()[len(case["player"] + case["banker"]) :]


def test_each_file_gets_its_own_line_and_roads(recorded):
    files = recorded(cards_for("BP"), "a"), recorded(cards_for("T"), "b"), recorded("", "c")
    answers = map(json.loads, run("replay", *files, "--json").splitlines())
    assert [[mark["color"] for mark in each["roads"]["main"]] for each in answers] == [
        ["red", "blue"],
        [None],
        [],
    ]


def test_replay_reads_without_colour(recorded):
    cards = "4s Kd 5h Kc\n" + cards_for("TBBP") + "\nKs Ks Ks Ks Ks"
    shown = lines(run("replay", recorded(cards, "[red]shoe"), "--bet", "banker=1.19"))
    assert "[red]shoe" in "".join(shown)
    for line in (
        "1 4s 5h = 9 Kd Kc = 0 Player, natural NO WIN Banker 0.00",
        "2 Ks 7h = 7 Qd 7c = 7 Tie PUSH Banker 1.19",
        "3 Ks 6h = 6 Qd 7c = 7 Banker WIN Banker 2.32",
        "5 cards left over, not played: Ks Ks Ks Ks Ks",
        "Banker 1.19 5.95 5.83 0.12 -0.12",
        "Player 7 6 6 7 9",
        "Banker 6 7 7 7 0",
        "2 2 1 1 0 1 5",
        "Big Eye Road o blue x red",
    ):
        assert line in shown
    assert shown[shown.index("Bead Plate") + 1 :][:6] == ["P*b", "T", "B", "B", "P", "."]
    assert shown[shown.index("Main Road") + 1 :][:3] == ["P*b/ B P", ". B .", ". . ."]
    assert shown[shown.index("Big Eye Road") + 1 :][:3] == ["o", "o", "."]


@pytest.mark.parametrize("preset", PRESETS)
def test_every_bet_can_be_placed(recorded, preset):
    shown = lines(
        run("replay", recorded(cards_for("BPT")), "--rules", preset, *(f"--bet={s}=2" for s in SPOTS))
    )
    for spot in SPOTS:
        assert any(line.startswith(f"{SPOTS[spot].name} 2.00 6.00 ") for line in shown)


def test_a_wide_board_continues_underneath(recorded):
    text = run("replay", recorded(cards_for("BP" * 30)))
    main = text[text.index("Main Road") + len("Main Road") : text.index("Big Eye Road")]
    assert "continued from column 41" in main
    assert [mark for mark in main.split() if mark in ("B", "P")] == ["B", "P"] * 30
    assert max(map(len, text.splitlines())) <= 80


def test_colour_is_used_only_on_a_terminal_or_on_request(recorded):
    file = recorded(cards_for("B"))
    assert "\x1b[31mBanker" in run("replay", file, "--force-color")
    assert "\x1b" not in run("replay", file)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("odds --decks 0", "1 to 8 decks, not '0'"),
        ("odds --decks 9", "1 to 8 decks, not '9'"),
        ("odds --decks many", "1 to 8 decks, not 'many'"),
        ("odds --rules house", "no rules called 'house'; choose from commission"),
        ("replay good --rules house", "no rules called 'house'"),
        ("replay good --bet banker", "SPOT=AMOUNT"),
        ("replay good --bet red=1", "no bet called 'red'"),
        ("replay good --bet tie=1 --bet tie=2", "two bets on tie"),
        ("replay good --bet tie=0", "above zero"),
        ("replay good --bet tie=-1", "above zero"),
        ("replay good --bet tie=0.001", "finer than 0.01"),
        ("replay good --bet tie=1.000", "ambiguous"),
        ("replay good missing", "Cannot read missing: No such file"),
        ("replay .", "Cannot read .: Is a directory"),
        ("replay good bad --json", "bad: On line 2, '5x' is not a card"),
    ],
)
def test_bad_input_gets_one_line_and_no_output(recorded, tmp_path, monkeypatch, arguments, message):
    recorded("4s Kd 5h Kc", "good")
    recorded("4s Kd\n5x Kc", "bad")
    monkeypatch.chdir(tmp_path)
    out = StringIO()
    with pytest.raises(CommandError, match=message) as refused:
        call_command(*arguments.split(), stdout=out)
    assert "\n" not in str(refused.value)
    assert out.getvalue() == ""


def test_an_oversized_file_is_refused_whole(recorded, monkeypatch):
    monkeypatch.setattr(replay, "MAX_FILE_MEGABYTES", 1)
    with pytest.raises(CommandError, match="larger than 1 MB"):
        run("replay", recorded("Ks " * 2**19))


@pytest.mark.parametrize(
    ("arguments", "status", "expected"),
    [
        ("odds", 0, "98.9421"),
        ("replay -", 0, "Player, natural"),
        ("replay - --bet tie=x", 1, "'x' is not an amount"),
    ],
)
def test_no_secret_data_folder_or_database_is_needed(tmp_path, arguments, status, expected):
    done = subprocess.run(
        [sys.executable, MANAGE, *arguments.split()],
        env={"PATH": os.defpath, "CASINO_HOME": str(tmp_path / "home"), "PYTHONIOENCODING": "ascii"},
        cwd=tmp_path,
        input="4s Kd 5h Kc",
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stderr
    assert expected in (done.stderr if status else done.stdout)
    assert len(done.stderr.splitlines()) == status
    assert list(tmp_path.iterdir()) == []
