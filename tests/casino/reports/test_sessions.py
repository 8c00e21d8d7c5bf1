from dataclasses import replace
from datetime import timedelta
from fractions import Fraction
from unittest import mock

from accounts.calendar import days
from accounts.models import House, Wallet
from baccarat import tables
from baccarat.betting import sessions
from baccarat.engine.shoe import ShoePlan
from baccarat.models import Bet, Round
from baccarat.terms import Terms
from tests.casino.reports.support import DAY, NEXT_DAY, cells, records
from tests.support.cast import play, play_to

MONEY = "staked returned commission house_win theoretical_win"
OUTCOMES = "rounds banker_wins player_wins ties"


def void_latest_round():
    """Stamp the days as a void does. Reports read nothing else of one."""
    latest = Round.objects.latest("pk")
    Round.objects.filter(pk=latest.pk).update(status="void", voided_day=days.today())
    latest.bets.update(voided_day=days.today())


def test_a_session_counts_rounds_and_adds_up_bets(cast, desk):
    play_to("banker", cast.player, cast.signature, banker="100.00", tie="10.00")
    play_to("player", cast.player, cast.signature, banker="50.00")
    play_to("tie", cast.player, cast.signature, banker="20.00", tie="5.00")
    [row] = desk.rows()
    assert cells(row, "gaming_day player table rules currency") == f"{DAY} player1 signature commission USD"
    assert cells(row, OUTCOMES) == "3 1 1 1"
    # 170 × 1.0579% + 15 × 14.3596% = 3.9524
    assert cells(row, MONEY) == "185.00 260.00 5.00 -75.00 3.95"
    assert (row["started_at"][:16], row["ended_at"]) == (f"{DAY}T12:00", "")


def test_pairs_and_naturals_agree_with_the_cards(cast, desk):
    for _ in range(60):
        play(cast.player, cast.signature, banker="1.00", tie="1.00")
    hands = [[card[0] for card in cards.split()] for cards in Round.objects.values_list("cards", flat=True)]
    points = {rank: value for value, rank in enumerate("A23456789", 1)}
    totals = [[sum(points.get(rank, 0) for rank in hand[side:4:2]) % 10 for side in (0, 1)] for hand in hands]
    [row] = desk.rows()
    assert int(row["player_pairs"]) == sum(hand[0] == hand[2] for hand in hands)
    assert int(row["banker_pairs"]) == sum(hand[1] == hand[3] for hand in hands)
    assert int(row["naturals"]) == sum(max(pair) >= 8 for pair in totals)


def test_a_round_voided_on_its_day_is_left_out(cast, desk):
    play_to("banker", cast.player, cast.signature, banker="100.00")
    void_latest_round()
    [row] = desk.rows()
    assert cells(row, f"{OUTCOMES} {MONEY}") == "0 0 0 0 0.00 0.00 0.00 0.00 0.00"


def test_a_later_void_is_a_correction_and_leaves_its_day_unchanged(cast, desk, clock):
    play_to("player", cast.player, cast.signature, banker="10.00")
    play_to("banker", cast.player, cast.signature, banker="100.00", tie="10.00")
    clock.advance(timedelta(days=1))
    before = desk.file()
    assert sessions.end_lapsed() == 1
    void_latest_round()
    assert desk.file() == before
    [correction] = desk.rows(NEXT_DAY)
    assert cells(correction, f"gaming_day row_type {OUTCOMES}") == f"{NEXT_DAY} correction -1 -1 0 0"
    assert cells(correction, MONEY) == "-110.00 -195.00 -5.00 85.00 -2.49"
    assert [row["house_win"] for row in desk.rows(DAY, NEXT_DAY)] == ["-75.00", "85.00"]


def test_each_bet_is_priced_by_the_rules_it_was_played_under(cast, desk):
    play_to("player", cast.player, cast.signature, banker="100.00")
    terms = Terms.preset("no-commission", ("player", "banker", "tie"), ShoePlan(reshuffle=True))
    table = tables.configure(cast.manager, cast.signature, terms)
    play_to("player", cast.player, table, banker="200.00")
    [row] = desk.rows()
    assert (row["rules"], row["rules_versions"]) == ("commission + no-commission", "v1 + v2")
    assert row["theoretical_win"] == "3.97"  # 100 × 1.0579% + 200 × 1.4581%


def test_theoretical_win_rounds_half_to_even(cast, desk):
    play(cast.player, cast.signature, banker="1.00")
    play(cast.rival, cast.signature, banker="3.00")
    rules = cast.signature.rule_set
    terms = replace(rules.terms)
    vars(terms)["rtp"] = {"banker": Fraction(975, 1000)}
    with mock.patch.dict(vars(rules), terms=terms):
        assert [row["theoretical_win"] for row in desk.rows()] == ["0.02", "0.08"]


def test_filters_and_the_period(cast, desk, clock):
    for player in (cast.player, cast.rival):
        for table in (cast.signature, cast.super_six):
            play(player, table, banker="1.00")
    clock.advance(timedelta(days=1))
    play(cast.player, cast.signature, banker="1.00")

    def found(*period, **filters):
        return [cells(row, "player table") for row in desk.rows(*period, **filters)]

    assert found(table="super-six") == ["player1 super-six", "player2 super-six"]
    assert found(player="PLAYER2") == ["player2 signature", "player2 super-six"]
    assert found(DAY, NEXT_DAY, player="player1", table="signature") == ["player1 signature"] * 2
    assert found(NEXT_DAY) == ["player1 signature"]


def test_test_play_has_its_own_total(cast, desk):
    Wallet.objects.filter(pk=cast.rival.pk).update(is_test=True)
    play_to("player", cast.player, cast.signature, banker="10.00")
    play_to("player", cast.rival, cast.signature, banker="70.00")
    lines = records(desk.workbook()["Sessions"])
    assert [(line["test_player"], line["house_win"]) for line in lines[:2]] == [("no", 10), ("yes", 70)]
    assert [(line["gaming_day"], line["house_win"]) for line in lines[2:]] == [
        ("Total", 10),
        ("Test players", 70),
    ]
    assert Bet.objects.filter(is_test=True).count() == 1


def test_a_report_is_provisional_until_its_last_day_closes(desk):
    House.objects.update(closed_through=DAY)
    assert dict(desk.workbook()["About"].values)["Figures"].startswith("Final")
    assert dict(desk.workbook(DAY, NEXT_DAY)["About"].values)["Figures"].startswith("Provisional")
