from math import sqrt

import pytest

from baccarat import tables
from baccarat.engine.shoe import ShoePlan
from baccarat.terms import Terms
from tests.casino.reports.support import PLAYER_WINS, TIE, cells, deal, records
from tests.support.cast import play_to
from tests.support.floor import bet

TIE_CHANCE = 0.0951560  # As published, for eight decks.


def test_the_band_takes_all_stakes_on_a_spot_in_a_round_as_one(cast, desk):
    for player, stake in [(cast.player, "10.00"), (cast.player, "5.00"), (cast.rival, "15.00")]:
        bet(player, cast.studio, tie=stake)
    deal(cast, TIE)
    bet(cast.player, cast.studio, tie="40.00")
    deal(cast, PLAYER_WINS)
    [row] = desk.rows(kind="tables")
    assert cells(row, "table rules rules_version spot rounds bets") == "studio commission 1 tie 2 4"
    assert cells(row, "turnover returned house_win theoretical_win") == "70.00 270.00 -200.00 10.05"
    assert cells(row, "actual_rtp theoretical_rtp rtp_low outside_band") == "385.7143 85.6404 0.0000 no"
    deviation = 9 * sqrt(TIE_CHANCE * (1 - TIE_CHANCE)) * sqrt(30**2 + 40**2) / 70
    assert float(row["rtp_high"]) == pytest.approx(85.6404 + 195.9964 * deviation, abs=0.001)


def test_each_rule_version_has_its_rows_and_a_rare_result_is_flagged(cast, desk):
    play_to("tie", cast.player, cast.signature, banker="100.00", tie="1.00")
    terms = Terms.preset("no-commission", ("player", "banker", "tie"), ShoePlan(reshuffle=True))
    play_to("player", cast.player, tables.configure(cast.manager, cast.signature, terms), banker="200.00")
    *rows, total = records(desk.workbook(kind="tables")["Tables"])
    assert [
        (row["rules_version"], row["spot"], row["theoretical_rtp"], row["outside_band"]) for row in rows
    ] == [
        (1, "banker", 98.9421, "no"),
        (1, "tie", 85.6404, "yes"),
        (2, "banker", 98.5419, "no"),
    ]
    assert (total["table"], total["house_win"], total["rounds"]) == ("Total", 192, None)
