"""The chips that follow from a table's limits, and those that staff choose."""

import re
from dataclasses import replace
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.core import money
from accounts.core.refusals import Refusal
from baccarat import tables
from baccarat.engine.spots import SPOTS
from baccarat.tables import chip_sizes, paytable
from baccarat.terms import Limits, Terms


def in_places(places):
    return mock.patch.object(money, "places", return_value=places)


@pytest.mark.parametrize(
    ("places", "main", "side", "expected"),
    [
        pytest.param(2, "1 5000", "1 500", "1 5 25 100 500 1000", id="the default"),
        pytest.param(2, "500 100000", "500 10000", "500 1000 5000 10000 50000 100000", id="high limits"),
        pytest.param(2, "500 100000", "25 5000", "25 100 500 1000 5000 10000", id="cheaper side bets"),
        pytest.param(2, "25 2500", "25 250", "25 100 500 1000", id="$25"),
        pytest.param(2, "30 3000", "5 300", "5 30 100 500 1000", id="$30"),
        pytest.param(2, "30 3000", "25 300", "25 30 100 500 1000", id="$30 and $25"),
        pytest.param(2, "50 50", "50 50", "50", id="one stake"),
        pytest.param(2, "0.10 100", "0.10 10", "0.10 0.25 1 5 25 100", id="cents"),
        pytest.param(2, "1 1000000", "1 500", "1 5 100 1000 10000 100000", id="a wide range"),
        pytest.param(0, "1000 1000000", "500 50000", "500 1000 5000 10000 50000 100000", id="JPY"),
        pytest.param(
            0, "10000 5000000", "10000 500000", "10000 50000 100000 500000 1000000 5000000", id="KRW"
        ),
        pytest.param(
            0, "200000 50000000", "50000 5000000", "50000 100000 200000 500000 1000000 5000000", id="VND"
        ),
        pytest.param(3, "0.250 500", "0.250 50", "0.250 0.500 1 5 25 100", id="KWD"),
    ],
)
def test_chips_follow_the_limits_and_the_currency(places, main, side, expected):
    with in_places(places):
        main, side, expected = ([*map(money.from_text, text.split())] for text in (main, side, expected))
        limits = {"player": Limits(*main), "banker": Limits(*main), "tie": Limits(*side)}
        assert chip_sizes.derive(limits) == expected


AMOUNTS = st.integers(1, money.MAX_AMOUNT) | st.builds(
    lambda size, power: size * 10**power, st.sampled_from([1, 2, 3, 5, 15, 25, 88]), st.integers(0, 9)
)
LIMITS = st.tuples(AMOUNTS, AMOUNTS).map(lambda pair: Limits(*sorted(pair)))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.dictionaries(st.sampled_from(list(SPOTS)), LIMITS, min_size=1),
    st.sampled_from([0, 2, 3]),
    st.booleans(),
)
def test_any_limits_get_chips_that_work(limits, places, alike):
    if alike:
        limits |= dict.fromkeys(("player", "banker"), next(iter(limits.values())))
    with in_places(places):
        chips = chip_sizes.derive(limits)
        chip_sizes.check(chips, limits)
    assert chips == sorted(set(chips))
    assert 1 <= len(chips) <= 6
    assert all(any(least % chip == 0 for chip in chips) for least, _ in limits.values())
    assert chips[-1] <= max(most for _, most in limits.values())
    main = [limits[side] for side in ("player", "banker") if side in limits]
    table = mock.Mock(chips=[], **{"rule_set.terms.limits": limits})
    with in_places(places):
        first = chips[paytable.first_chip(table)]
    if main and max(least for least, _ in main) <= min(most for _, most in main):
        assert all(least <= first <= most for least, most in main)


def terms(least, most, tie=None):
    limits = {"player": Limits(least, most), "banker": Limits(least, most), "tie": tie or Limits(least, most)}
    return replace(Terms.preset("commission", tuple(limits)), limits=limits)


def test_staff_chips_are_offered_from_the_first_that_the_main_bets_accept(cast):
    table = cast.new_table("salon", terms(3000, 500000, Limits(500, 5000)), chips=[500, 2500, 10000])
    assert (paytable.chips_of(table), paytable.first_chip(table)) == ([500, 2500, 10000], 2)


@pytest.mark.parametrize(
    ("chips", "message"),
    [
        ([500, 600, 700, 800, 900, 1000, 3000], "at most 6 chips"),
        ([3000, 500], "smallest first"),
        ([0, 3000], "above zero"),
        ([500, 3000, 500001], r"highest maximum is \$5,000.00"),
        ([500, 2500], r"main bets accept by itself, from \$30.00"),
        ([10000], r"for Tie, which takes \$5.00 to \$50.00"),
    ],
)
def test_chips_that_would_not_work_are_refused(cast, chips, message):
    with pytest.raises(Refusal) as refused:
        cast.new_table("salon", terms(3000, 500000, Limits(500, 5000)), chips=chips)
    assert refused.value.field == "chips"
    assert re.search(message, refused.value.detail)


def test_a_round_on_earlier_limits_keeps_chips_that_it_accepts(cast):
    table = cast.new_table("salon", terms(100, 2000))
    earlier = table.rule_set
    table.chips = [50000, 100000]
    tables.configure(cast.manager, table, terms(50000, 10000000))
    assert paytable.chips_of(table) == [50000, 100000]
    assert paytable.chips_of(table, earlier) == [100, 500]
