"""A prepared statement keeps the plan that it got when the tables were small, so that plan must suit large ones."""

import re

import pytest
from django.db import connection

from baccarat import shoes
from baccarat.shoes import software
from tests.support.cast import play
from tests.support.sql import run


@pytest.mark.parametrize("analysed", [False, True])
def test_a_private_shoe_is_found_without_reading_the_ended_ones(cast, analysed):
    for _ in range(3):
        play(cast.player, cast.signature, tie="1")
    if analysed:
        connection.cursor().execute("ANALYZE baccarat_shoe")
    # This tests which index is chosen. A table known to be tiny is read whole, until it is next analysed.
    connection.cursor().execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off")

    plan = run(
        "EXPLAIN " + software._PRIVATE_IN_USE % (f"ARRAY[{cast.player.pk}]", f"ARRAY[{cast.signature.pk}]")
    )

    assert re.findall(r"using (\w+) on baccarat_shoe\b", str(plan)) == ["one_private_shoe"]


def test_a_player_with_no_shoe_is_not_given_the_next_one_in_the_index(cast):
    first, second = sorted([cast.player, cast.rival], key=lambda player: player.pk)
    play(second, cast.signature, tie="1")
    assert shoes.private_in_use(first.pk, cast.signature) is None
