import random
from collections import Counter
from datetime import date
from math import exp, sqrt

import pytest

from baccarat.engine.odds import fresh_chances, fresh_outcomes, full_shoe, rtp_in
from baccarat.models import Round, Table
from baccarat.play import dealer
from baccarat.terms import Terms
from benchmarks.support.surveillance import cheats, trial
from benchmarks.support.surveillance.people import Plan
from casino.risk import evidence, job
from casino.risk.detectors import opposite_betting, plays, shoe_edges, spread, unusual_win
from casino.risk.detectors.plays import Play
from casino.risk.models import Alert, Thresholds
from tests.support import corrections
from tests.support.detecting import close, figures, kinds_of
from tests.support.floor import bet


def deal(cast, number, *stakes):
    """Player wins with a natural, on cards that the shoe can go on supplying."""
    for player, spot, amount in stakes:
        bet(player, cast.studio, **{spot: amount})
    suit = "shdc"[number % 4]
    round = corrections.settled(cast, [f"9{suit}", f"T{suit}", f"K{suit}", f"Q{suit}"])
    dealer.open_betting(cast.dealer, cast.studio.pk)
    return round


def made_up(player, round, stakes, *, rules=0, net=0):
    return Play(player, round, 1, 1, round, rules, None, False, player, date.min, "banker", stakes, net)


def test_opposite_sides_and_a_run_of_wins_are_judged_as_the_rounds_now_stand(cast):
    winner, loser = cast.new_player("winner"), cast.new_player("loser")
    both = (winner, "player", "20"), (loser, "banker", "19")
    rounds = [deal(cast, number, *both) for number in range(11)]
    job.run()
    corrections.void(cast, rounds[0])
    deal(cast, 11, *both)
    job.run()
    assert not Alert.objects.exists()
    for number in range(12, 15):
        deal(cast, number, *both)
    job.run()
    assert set(Alert.objects.get(kind="opposite_betting").players.all()) == {winner, loser}
    assert (
        figures("opposite_betting").items()
        >= {"Opposite, for like stakes": 14, "Won by winner": 280_00}.items()
    )

    close(cast)
    limits = Thresholds.current()
    limits.unusual_win_amount = 100_00
    limits.save()
    corrections.correct(cast, rounds[8], ["Js", "8s", "Jh", "Jd"])
    for number in range(15, 22):
        deal(cast, number, *both)
    job.run()
    assert kinds_of(winner) == ["opposite_betting"]
    corrections.correct(cast, rounds[8], rounds[8].cards.split())
    job.run()
    assert Alert.objects.get(status="open", kind="unusual_win").dealer == cast.dealer
    assert figures("unusual_win").items() >= {"Rounds won": 21, "Won": 420_00}.items()

    # A round's edge is from the cards before it, those of a void round too.
    third, rules = rounds[2], rounds[2].rule_set.terms.rules
    left = full_shoe(8) - Counter(" ".join(each.cards for each in rounds[:2]).split())
    asked = made_up(0, third.pk, {}, rules=third.rules_id)
    asked.shoe = Round.objects.get(pk=third.pk).shoe_id
    assert shoe_edges.before(asked, "player_pair") == (float(rtp_in(left, rules, "player_pair") - 1), 8)


def test_a_pair_that_arrives_apart_with_small_stakes_needs_twice_the_run(cast):
    first, second = (cast.new_player("first"), "player", "5"), (cast.new_player("second"), "banker", "5")
    for number in range(26):
        deal(cast, number, first, *([second] if number >= 3 else []))
    job.run()
    assert not Alert.objects.filter(kind="opposite_betting").exists()
    deal(cast, 26, first, second)
    job.run()
    assert figures("opposite_betting")["Opposite, for like stakes"] == 24


def test_raises_that_follow_the_cards_are_found_and_other_raises_are_not(cast):
    terms = Terms.preset("seven-push")
    table = cast.new_table("sevens", terms, mode=Table.Mode.DEALER)
    counter, hopeful = cast.player, cast.rival
    for shoe in range(4):
        if shoe == 2:
            job.run()
            assert not Alert.objects.exists()
        dealer.start_shoe(cast.dealer, table.pk)
        for number, suit in enumerate("shdcs"):
            if number == 2:
                bet(hopeful, table, banker_seven="50")
            # Each eight or nine that leaves the shoe helps Banker Seven, and sixteen turn its edge.
            if number == 4:
                bet(counter, table, banker_seven="50")
            corrections.settled(cast, [f"9{suit}", f"8{suit}", f"9{suit}", f"8{suit}"], table)
            dealer.open_betting(cast.dealer, table.pk)
    job.run()
    assert (kinds_of(counter), kinds_of(hopeful)) == (["advantage_play"], [])
    found = figures("advantage_play")
    assert found["With the edge on the player's side"] == found["Raises examined"] == 4
    assert found["Player's average edge at a raise"] > 0 > found["Player's edge in a fresh shoe"]
    assert found["Expected win from these raises"] == round(200 * found["Player's average edge at a raise"])
    assert found["Tables"] == "Sevens"


def test_bets_on_one_round_are_weighed_together_and_exactly(cast):
    scores, pairs = Counter(), Counter()
    for (score, pair), ways in fresh_outcomes(8).items():
        scores[score] += ways
        pairs[pair] += ways
    assert (scores, pairs) == (fresh_chances(8).scores, fresh_chances(8).pairs)

    rules = cast.studio.rule_set
    pair = spread.of(rules.pk, {"player_pair": 100})
    assert pair.deviation == pytest.approx(1200 * sqrt(31 * 384) / 415)
    means = [
        (31 * won + 384 * lost) / 415
        for won, lost in zip(pair.factors(1100), pair.factors(-100), strict=True)
    ]
    assert means == pytest.approx([1] * len(spread.TILTS))
    # Both sides at once risk only the commission, which is lost when Banker wins.
    hedge, wins = spread.of(rules.pk, {"banker": 100, "player": 100}), 0.4585974
    assert (hedge.mean, hedge.deviation) == pytest.approx((-5 * wins, 5 * sqrt(wins * (1 - wins))))
    assert exp(hedge.log_moments[0]) == pytest.approx(1 - wins + wins * exp(-0.5 / hedge.deviation))

    # Two pairs running are over five deviations, yet they happen once in 179 tries.
    lucky = [made_up(1, at, {"player_pair": 500_00}, rules=rules.pk, net=5500_00) for at in range(2)]
    assert not unusual_win.screen({}, lucky, Thresholds.current())


def test_the_evidence_shows_a_win_that_lies_in_the_larger_bets(cast, monkeypatch):
    rules, history = cast.studio.rule_set.pk, []
    for at in range(200):
        stake = 500_00 if at % 5 == 4 else 100_00
        net = stake if at % 5 in (0, 4) else -stake
        history.append(made_up(cast.player.pk, at, {"player": stake}, rules=rules, net=net))
    monkeypatch.setattr(plays, "of_player", lambda *_: plays.Record(history, True))
    finding, _ = unusual_win.examine(cast.player.pk, plays.Mark(200), Thresholds.current(), date.min)
    found = {each["label"]: each["value"] for each in finding.figures}
    assert found["Rounds won"] < found["Rounds"] / 2
    assert (found["Rounds won with a larger bet"], found["Won with the larger bets"]) == (
        "40 of 40",
        20_000_00,
    )


def test_a_chart_says_when_it_leaves_bars_out():
    drawn = evidence.chart("Stakes", "Round", range(61), evidence.series("Ann", "bar", range(61)))
    assert (drawn["title"], drawn["labels"][0]) == ("Stakes (the latest 60 of 61)", "1")


def test_one_pair_is_picked_out_of_a_thousand_without_comparing_them_all(db, monkeypatch):
    chance, compared, are_opposite = random.Random(0), [], opposite_betting._are_opposite
    monkeypatch.setattr(
        opposite_betting, "_are_opposite", lambda *both: compared.append(1) or are_opposite(*both)
    )
    new = []
    for round in range(16):
        sides = ["banker"] * 400 + ["player"] * 300 + chance.choices(("banker", "player"), k=299)
        sides.append("banker" if sides[-1] == "player" else "player")
        new += [made_up(player, round, {side: 25_00}) for player, side in enumerate(sides)]
    meetings = opposite_betting.screen({player: {} for player in range(1000)}, new, Thresholds.current())
    assert (998, 999) in meetings
    assert len(meetings) < 5
    assert len(compared) < 100_000


def test_a_small_seeded_casino(db):
    """`scripts/benchmark alerts` is the whole one."""
    plan = Plan(honest=20, days=3, tables=(cheats.CROOKED_TABLE, cheats.LATE_TABLE))
    outcome = trial.run(101, plan, 320, lambda planted: [*planted[:5], planted[6]])
    assert (outcome.missed, outcome.flagged, len(outcome.found)) == ([], [], 6)
