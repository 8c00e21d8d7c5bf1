import hashlib
import io
import json
import random
from itertools import islice

import pytest
from django.core.management import CommandError, call_command

from baccarat.engine import significance, simulation
from baccarat.engine.cards import DECK
from baccarat.engine.rules import PRESETS
from baccarat.engine.shoe import ShoePlan
from baccarat.engine.shuffle import shuffled
from baccarat.engine.spots import SPOTS


def simulate(*arguments):
    out = io.StringIO()
    call_command("simulate", "--rounds=100000", "--seed=test", *arguments, stdout=out)
    return out.getvalue()


@pytest.mark.parametrize("plan", [ShoePlan(), ShoePlan(decks=1, cut_card=20), ShoePlan(reshuffle=True)])
def test_it_deals_the_rounds_that_a_table_would(plan):
    seed = hashlib.sha256(b"run:7:0").digest()
    position, at_a_table = plan.burn(seed, "")[1], []
    while True:
        at_a_table.append(plan.deal_at(seed, "", position))
        if plan.is_last_round(position):
            break
        position += len(at_a_table[-1].cards)
    sample = simulation.play(plan, "run", 7, rounds=1)
    assert sorted(sample.scores.elements()) == sorted(coup.score for coup in at_a_table)
    assert sorted(sample.pairs.elements()) == sorted(coup.pairs for coup in at_a_table)
    assert [next(iter(cards)) for cards in sample.cards[:6]] == list(
        islice(shuffled(seed, "", plan.decks), 6)
    )


def test_the_real_shuffle_passes_and_a_seed_repeats_the_run_on_any_number_of_cores():
    run = json.loads(simulate("--json", "--processes=2"))
    assert (run["passed"], len(run["bets"]), run["chi_square"][0]["degrees_of_freedom"]) == (
        True,
        len(SPOTS),
        51 * 415,
    )
    banker = run["bets"][1]
    assert (banker["spot"], round(100 * banker["exact"], 4)) == ("banker", 98.9421)
    # Banker's standard deviation is 0.927, and 99% of a normal distribution lies within 2.576 of its own.
    assert banker["high"] - banker["observed"] == pytest.approx(
        2.576 * 0.927 / run["rounds"] ** 0.5, rel=0.001
    )
    text = simulate("--processes=1")
    assert f"{100 * banker['observed']:.4f}" in text
    assert text.rstrip().endswith("Result: pass")


def swap_with_any(seed, client_seed, decks):
    """The classic slip: each card is swapped with any other, not with one of those left."""
    cards, chance = list(DECK) * decks, random.Random(seed)
    for place in range(len(cards)):
        other = chance.randrange(len(cards))
        cards[place], cards[other] = cards[other], cards[place]
    return cards


def no_nine_on_top(seed, client_seed, decks):
    cards = list(shuffled(seed, client_seed, decks))
    return cards[::-1] if cards[0][0] == "9" else cards


def only_cut(seed, client_seed, decks):
    """Every card is as likely at every position, and yet the order is known."""
    cut = int.from_bytes(seed) % len(DECK)
    return list(DECK[cut:] + DECK[:cut]) * decks


@pytest.mark.parametrize(
    ("shuffle", "decks", "caught_by"),
    [
        (swap_with_any, 1, "Card against position"),
        (no_nine_on_top, 1, "Card at the least"),
        (only_cut, 8, "tie"),
    ],
)
def test_a_biased_shuffle_fails(monkeypatch, shuffle, decks, caught_by):
    monkeypatch.setattr(simulation, "shuffled", shuffle)
    plan = ShoePlan(decks)
    findings = significance.judge(simulation.play(plan, "test", 0, 30_000), plan, PRESETS["commission"])
    failed = [check[0] for check in (*findings.returns, *findings.chi_squares) if not findings.passes(check)]
    assert not findings.passed
    assert any(name.startswith(caught_by) for name in failed)


@pytest.mark.parametrize(("decks_dealt", "p"), [(1, 1), (2, 0)])
def test_a_bet_that_one_deck_cannot_win_passes_only_if_it_never_won(decks_dealt, p):
    sample = simulation.play(ShoePlan(decks_dealt, cut_card=11), "test", 0, 2000)
    findings = significance.judge(sample, ShoePlan(1, cut_card=11), PRESETS["commission"].with_every_bet())
    assert [line.p for line in findings.returns if not line.exact] == [p]


def test_a_failed_run_says_so_and_ends_in_an_error(monkeypatch):
    monkeypatch.setattr(simulation, "shuffled", only_cut)
    biased = simulation.play(ShoePlan(), "test", 0, 5_000)
    monkeypatch.setattr("baccarat.management.commands.simulate._play", lambda *_: biased)
    out = io.StringIO()
    with pytest.raises(CommandError, match="not what a fair shuffle"):
        call_command("simulate", stdout=out)
    assert "Result: FAIL" in out.getvalue()


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("--rounds=5", "need 100,000"),
        ("--decks=9", "1 to 8 decks"),
        ("--cut-card=2", "cut card lies"),
        ("--processes=0", "1 to 256"),
        ("--seed=\udcff", "printable"),
        ("--rules=poker", "no rules called"),
    ],
)
def test_bad_arguments(argument, message):
    with pytest.raises(CommandError, match=message):
        simulate(argument)
