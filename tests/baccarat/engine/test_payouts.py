from fractions import Fraction

import pytest

from baccarat.engine.coup import deal
from baccarat.engine.payouts import Result, settle
from baccarat.engine.rules import PRESETS, Rules, Style, customary_odds, ratio_text
from baccarat.engine.spots import SPOTS
from tests.baccarat.engine.support import vectors

BANKER_NINE = deal(["Ks", "4d", "Qh", "5c"])
BANKER_SIXES = [deal(["Ks", "3d", "5h", "3c", "Qs"]), deal(["Ks", "Kd", "5h", "Qc", "Qs", "6d"])]
SIX_ALL = deal(["Ks", "Qd", "6h", "6c"])


def cents(amount):
    return int(amount.replace(".", ""))


@pytest.mark.parametrize("case", vectors("rounds"), ids=lambda case: case["shows"])
def test_worked_payouts(case):
    coup, rules = deal(case["cards"].split()), PRESETS[case["rules"]]
    for spot, stake in case["stakes"].items():
        assert settle(rules, spot, cents(stake), coup).returned == cents(case["returned"][spot])


@pytest.mark.parametrize(
    ("stake", "returned", "commission"),
    [(1, 1, 1), (20, 39, 1), (21, 40, 2), (119, 232, 6), (10**18 + 1, 195 * 10**16 + 1, 5 * 10**16 + 1)],
)
def test_commission_is_the_full_win_less_the_win_paid(stake, returned, commission):
    assert settle(PRESETS["commission"], "banker", stake, BANKER_NINE) == (Result.WIN, returned, commission)


@pytest.mark.parametrize("coup", BANKER_SIXES)
def test_a_banker_six_on_two_or_three_cards(coup):
    assert settle(PRESETS["no-commission"], "banker", 1001, coup) == (Result.WIN, 1501, 0)
    assert settle(PRESETS["no-commission"], "super_six", 100, coup) == (Result.WIN, 1600, 0)


def test_other_banker_wins_pay_in_full_without_commission():
    assert settle(PRESETS["no-commission"], "banker", 119, BANKER_NINE) == (Result.WIN, 238, 0)


@pytest.mark.parametrize("rules", PRESETS.values(), ids=PRESETS)
def test_a_tie_pushes_both_hands(rules):
    assert settle(rules, "banker", 119, SIX_ALL) == (Result.PUSH, 119, 0)
    assert settle(rules, "player", 119, SIX_ALL) == (Result.PUSH, 119, 0)
    assert settle(rules, "tie", 119, SIX_ALL) == (Result.WIN, 1071, 0)
    assert settle(rules, "tie", 119, BANKER_NINE) == (Result.NO_WIN, 0, 0)


# Cards in dealing order, and all that a stake of 1.00 on every spot returns under seven-push.
WORKED_HANDS = {
    "Ks Kd 6h 2c 5d": {"banker": 100, "banker_seven": 4100, "big": 154},
    "Ks Qd 6h 7c": {"banker": 200, "small": 250},
    "Ks Kd 7h 2c 5d": {"player": 100, "banker": 100, "tie": 900, "big": 154},
    "Ks Kd 2h 2c 6s 5d": {"player": 200, "player_eight": 2600, "big": 154},
    "Ks Kd 2h 2c 6s 6d": {"player": 100, "banker": 100, "tie": 900, "big": 154},
    "Ks Kd 8h 7c": {"player": 200, "player_bonus": 200, "small": 250},
    "Ks Kd Qh 9c": {"banker": 200, "banker_bonus": 200, "small": 250},
    "Ks Kd 8h 8c": {
        "player": 100,
        "banker": 100,
        "tie": 900,
        "player_bonus": 100,
        "banker_bonus": 100,
        "small": 250,
    },
    "Ks Kd 5h 6c Qs": {"banker": 200, "super_six": 1600, "lucky_six": 1300, "big": 154},
    "Ks Kd 5h Qc Qs 6d": {"banker": 200, "super_six": 1600, "lucky_six": 2100, "big": 154},
    "Ks Qd 6h 6c": {"player": 100, "banker": 100, "tie": 900, "small": 250},
    "3s Kd 3h 7c": {"banker": 200, "player_pair": 1200, "either_pair": 600, "small": 250},
    "Ks 3d 7h 3d": {
        "player": 200,
        "banker_pair": 1200,
        "either_pair": 600,
        "perfect_pair": 2600,
        "small": 250,
    },
    "3s 8d 3s 8d": {
        "player": 100,
        "banker": 100,
        "tie": 900,
        "player_pair": 1200,
        "banker_pair": 1200,
        "either_pair": 600,
        "perfect_pair": 20100,
        "small": 250,
    },
}


@pytest.mark.parametrize("cards", WORKED_HANDS)
def test_every_bet_on_worked_hands(cards):
    rules, coup = PRESETS["seven-push"].with_every_bet(), deal(cards.split())
    returned = {spot: settle(rules, spot, 100, coup).returned for spot in SPOTS}
    assert returned == dict.fromkeys(SPOTS, 0) | WORKED_HANDS[cards]


@pytest.mark.parametrize(("margin", "returned"), list(enumerate([0, 0, 0, 0, 2, 3, 5, 7, 11, 31])))
def test_a_bonus_pays_by_the_margin(margin, returned):
    rules, card = PRESETS["commission"].with_every_bet(), "TA23456789"[margin] + "s"
    for spot, other, thirds in (
        ("player_bonus", "banker_bonus", [card, "Td"]),
        ("banker_bonus", "player_bonus", ["Td", card]),
    ):
        coup = deal(["Ks", "Kd", "Qh", "Qc", *thirds])
        assert settle(rules, spot, 1, coup).returned == returned
        assert settle(rules, other, 1, coup).result is Result.NO_WIN


def test_a_three_card_seven_pushes_only_under_seven_push():
    coup = deal(["Ks", "Kd", "6h", "2c", "5d"])
    assert settle(PRESETS["seven-push"], "banker", 100, coup) == (Result.PUSH, 100, 0)
    assert settle(PRESETS["no-commission"], "banker", 100, coup) == (Result.WIN, 200, 0)


def test_a_tables_own_odds_and_rate_are_used():
    odds = {**customary_odds(["banker"]), "tie": {"win": Fraction(25, 3)}}
    rules = Rules(Style.COMMISSION, odds, Fraction(4, 100))
    assert settle(rules, "tie", 101, SIX_ALL) == (Result.WIN, 101 + 841, 0)
    assert settle(rules, "banker", 100, BANKER_NINE) == (Result.WIN, 196, 4)


@pytest.mark.parametrize(
    ("style", "odds", "commission", "message"),
    [
        (Style.NO_COMMISSION, customary_odds(["banker"]), Fraction(1, 20), "cannot also take commission"),
        (Style.SEVEN_PUSH, customary_odds(["banker"]), Fraction(1, 20), "cannot also take commission"),
        (Style.COMMISSION, customary_odds(["banker"]), Fraction(1), "below 100%"),
        (Style.COMMISSION, customary_odds(["banker"]), Fraction(-1, 20), "at least 0%"),
        (Style.COMMISSION, {}, 0, "at least one bet"),
        (Style.COMMISSION, {"red": {"win": Fraction(1)}}, 0, "no bet called 'red'"),
        (Style.COMMISSION, {"tie": {"win": Fraction(0)}}, 0, "above zero"),
        (Style.COMMISSION, {"tie": {}}, 0, "each way it can win"),
    ],
)
def test_impossible_rules_are_refused(style, odds, commission, message):
    with pytest.raises(ValueError, match=message):
        Rules(style, odds, commission)


def test_what_the_presets_offer():
    usual = {"player", "banker", "tie", "player_pair", "banker_pair"}
    assert set(PRESETS["commission"].odds) == usual
    assert set(PRESETS["no-commission"].odds) == usual | {"super_six"}
    assert set(PRESETS["seven-push"].odds) == usual | {"banker_seven", "player_eight"}


def test_only_the_hands_and_tie_escape_the_side_bet_stop():
    assert {key for key, spot in SPOTS.items() if not spot.is_side_bet} == {"player", "banker", "tie"}


@pytest.mark.parametrize("ratio", [Fraction(1, 3), Fraction(1, 2**100), Fraction(10**40 + 1), Fraction(3, 2)])
def test_odds_are_written_without_loss(ratio):
    assert Fraction(ratio_text(ratio)) == ratio
