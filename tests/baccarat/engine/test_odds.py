from collections import Counter
from fractions import Fraction
from functools import cache
from math import perm

import pytest

from baccarat.engine.coup import Winner, deal
from baccarat.engine.odds import chances, fresh_chances, full_shoe, percent
from baccarat.engine.payouts import settle
from baccarat.engine.rules import PRESETS
from baccarat.engine.spots import SPOTS
from tests.baccarat.engine.support import plain_hands, plain_total

BANKER_RTP = {"commission": "98.9421", "no-commission": "98.5419", "seven-push": "98.9817"}
OTHER_RTP = {
    "player": "98.7649",
    "tie": "85.6404",
    "player_pair": "89.6386",
    "banker_pair": "89.6386",
    "super_six": "86.1819",
    "either_pair": "86.2901",
    "perfect_pair": "91.9530",
    "lucky_six": "83.3164",
    "player_bonus": "97.3483",
    "banker_bonus": "90.6269",
    "banker_seven": "92.3887",
    "player_eight": "89.8124",
    "big": "95.6543",
    "small": "94.7171",
}
DEPLETED_SHOES = [
    "As 2h 3d 4c 6s Kh",
    "Ks Ks Kd Qh 6c 6c 3d 3h",
    "As As As 2d 2d 5h 7c 7c 7d Ts Ts Ts",
    "4s 4s 4h 4h 8d 8d 8d 9c Jc Jc Jc Jc",
    "5s 5s 5s 5s 5s 5s 5s",
]


@cache
def every_sequence(shoe):
    """Each order of six cards that the shoe can give, and in how many ways."""
    held, sequences = Counter(shoe.split()), {(): 1}
    for _ in range(6):
        sequences = {
            (*drawn, card): ways * (count - drawn.count(card))
            for drawn, ways in sequences.items()
            for card, count in held.items()
            if count > drawn.count(card)
        }
    return sequences


def test_counts_of_eight_decks():
    counted = fresh_chances(8)
    sixes = [ways for score, ways in counted.scores.items() if score.banker == 6 and score.player < 6]
    assert counted.sequences == 4_998_398_275_503_360
    assert counted.ways(Winner.BANKER) == 2_292_252_566_437_888
    assert counted.ways(Winner.PLAYER) == 2_230_518_282_592_256
    assert counted.ways(Winner.TIE) == 475_627_426_473_216
    assert sum(sixes) == 269_232_304_455_680


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("spot", SPOTS)
def test_rtp_of_eight_decks(preset, spot):
    expected = BANKER_RTP[preset] if spot == "banker" else OTHER_RTP[spot]
    assert percent(fresh_chances(8).rtp(PRESETS[preset].with_every_bet(), spot)) == expected


@pytest.mark.parametrize("decks", range(1, 9))
def test_every_sequence_is_counted_once(decks):
    counted = fresh_chances(decks)
    assert sum(counted.scores.values()) == sum(counted.pairs.values()) == perm(52 * decks, 6)
    assert counted.rtp(PRESETS["commission"], "banker_pair") == 12 * Fraction(4 * decks - 1, 52 * decks - 1)


@pytest.mark.parametrize("shoe", DEPLETED_SHOES)
def test_depleted_shoes_against_brute_force(shoe):
    scores, pairs = Counter(), Counter()
    for cards, ways in every_sequence(shoe).items():
        both = plain_hands(cards)
        scores[*map(plain_total, both), *map(len, both)] += ways
        pairs[tuple((hand[0][0] == hand[1][0]) + (hand[0] == hand[1]) for hand in both)] += ways
    left = Counter(shoe.split())

    counted = chances(left)

    assert (counted.sequences, counted.scores, counted.pairs) == (scores.total(), scores, pairs)
    assert chances({**full_shoe(0), **left}) == counted


@pytest.mark.parametrize("preset", PRESETS)
def test_rtp_and_variance_are_those_of_what_is_paid(preset):
    shoe, rules, stake = DEPLETED_SHOES[1], PRESETS[preset].with_every_bet(), 10_000
    counted = chances(Counter(shoe.split()))
    rounds = Counter()
    for cards, ways in every_sequence(shoe).items():
        rounds[deal(cards)] += ways
    for spot in SPOTS:
        paid = Counter()
        for coup, ways in rounds.items():
            paid[settle(rules, spot, stake, coup).returned] += ways
        shares = {Fraction(returned, stake): Fraction(ways, paid.total()) for returned, ways in paid.items()}
        mean = sum(returned * share for returned, share in shares.items())
        assert counted.rtp(rules, spot) == mean
        assert counted.variance(rules, spot) == sum((each - mean) ** 2 * shares[each] for each in shares)


@pytest.mark.parametrize("shoe", [{}, {"As": 5}, {"As": 9, "Kd": -1}])
def test_impossible_shoes_are_refused(shoe):
    with pytest.raises(ValueError, match="at least 6 cards"):
        chances(shoe)
