"""A bet's one definition reaches the admin form, the felt, the help, the commands and the wallet."""

import json
from dataclasses import replace
from fractions import Fraction
from io import StringIO

import pytest
from django.core.management import call_command

from accounts.core.refusals import Code, Refusal
from baccarat.engine.spots import SPOTS, PayLine, ScoreSpot
from baccarat.models import Table
from baccarat.tables import paytable
from baccarat.terms import Terms
from tests.support.admin import office, submit
from tests.support.cast import balance, play, shuffling

ADD = "/admin/baccarat/table/add/"
NATURAL = ScoreSpot(
    "natural",
    "Natural",
    "Either hand has a natural",
    {"eight": PayLine(Fraction(1), "on 8"), "nine": PayLine(Fraction(2), "on 9")},
    lambda score: ("nine" if 9 in (score.player, score.banker) else "eight") if score.natural else None,
)


def test_a_made_up_bet_needs_only_its_definition(cast, monkeypatch):
    monkeypatch.setitem(SPOTS, NATURAL.key, NATURAL)
    typed = {"natural_offered": "on", "natural_odds_eight": "3/2", "natural_odds_nine": "1.75"}
    assert submit(office(cast.manager), ADD, name="Salon", natural_maximum="20", **typed).status_code == 302
    table = Table.objects.get()

    page = office(cast.player).get(table.get_absolute_url()).text
    for text in ('data-spot="natural"', NATURAL.wins_when, "1.5–1.75 to 1", "1.75 to 1 on 9", "90.2831%"):
        assert text in page

    call_command("odds", "--json", stdout=(printed := StringIO()))
    assert json.loads(printed.getvalue())["rtp"]["natural"] == "86.6933"

    with pytest.raises(Refusal, match="maximum on Natural"):
        play(cast.rival, table, natural="21")
    player = cast.new_player("lucky")
    with shuffling(lambda coup: coup.score.natural and coup.score.banker == 9, table):
        play(player, table, natural="10")
    assert balance(player) == "1017.50"


def test_each_pay_line_has_the_tables_own_odds(cast):
    typed = {"lucky_six_offered": "on", "lucky_six_odds_three_cards": "23"}
    assert submit(office(cast.manager), ADD, name="Salon", **typed).status_code == 302
    table = Table.objects.get()
    with shuffling(lambda coup: coup.score.player < coup.score.banker == 6 and len(coup.banker) == 3, table):
        play(cast.player, table, lucky_six="10")
    assert balance(cast.player) == "1230.00"


def test_the_late_stop_covers_every_side_bet(cast):
    table = cast.new_table("salon", replace(Terms.preset("seven-push", tuple(SPOTS)), side_bet_rounds=1))
    play(cast.player, table, **dict.fromkeys(SPOTS, "1"))
    for spot in SPOTS.keys() - {"player", "banker", "tie"}:
        with pytest.raises(Refusal) as refused:
            play(cast.player, table, **{spot: "1"})
        assert refused.value.code == Code.SIDE_BETS_CLOSED


def test_a_crowded_felt_mirrors_the_two_hands(cast):
    table = cast.new_table("salon", Terms.preset("seven-push", tuple(SPOTS)))
    assert [row.key for row in paytable.felt(table.rule_set)["side"]] == [
        *("player_pair", "player_bonus", "either_pair", "perfect_pair", "banker_bonus", "banker_pair"),
        *("player_eight", "super_six", "lucky_six", "big", "small", "banker_seven"),
    ]


@pytest.mark.parametrize(
    ("settings", "topics"),
    [
        ({}, set()),
        (
            {"mode": "shared", "differential": 0},
            {"press Confirm", "countdown of 15", "differential of $0", "largest bettor"},
        ),
        ({"mode": "shared", "squeeze": False}, {"press Confirm", "countdown of 15"}),
        ({"mode": "dealer"}, {"press Confirm", "real shoe"}),
    ],
)
def test_the_help_explains_this_kind_of_table(cast, settings, topics):
    table = cast.new_table("salon", Terms.preset("commission"), **settings)
    page = office(cast.player).get(table.get_absolute_url()).text
    every = ("press Confirm", "countdown of 15", "differential of $0", "largest bettor", "real shoe")
    assert {topic for topic in every if topic in page} == topics
