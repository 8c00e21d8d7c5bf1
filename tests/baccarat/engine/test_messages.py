"""Whatever the engine words can be worded again from its code and values, with no reading of the English."""

import ast
import copy
import json
import pickle
from fractions import Fraction
from itertools import product
from pathlib import Path

import orjson
import pytest

import baccarat.engine
from baccarat.engine import commentary, odds, roads, significance, simulation, spots
from baccarat.engine.commentary import Outcome, Reason
from baccarat.engine.coup import CoupProblem, deal
from baccarat.engine.messages import Code, EngineError
from baccarat.engine.notation import CardProblem, UnreadableCardsError, read_card, read_cards
from baccarat.engine.proof import ProofProblem, Wanted, read_proof
from baccarat.engine.rules import PRESETS, BankerTerms, RuleProblem, Rules, Style, customary_odds
from baccarat.engine.shoe import ShoePlan, ShoeProblem
from baccarat.engine.verify import Problem, Subject, verify
from tests.support.proofs import forgeries, honest

PROOF, TIE = honest(), customary_odds(["tie"])


def reading(**changes):
    return lambda: read_proof(json.dumps(PROOF | changes).encode())


def parts(message):
    return message.code, message.values


@pytest.mark.parametrize(
    ("attempt", "code", "values"),
    [
        (lambda: deal(["As"]), CoupProblem.TOO_FEW_CARDS, {}),
        (lambda: commentary.steps(["9s"] * 5), CoupProblem.TOO_MANY_CARDS, {}),
        (lambda: read_card("1x"), CardProblem.NOT_A_CARD, {"token": "1x", "line": None}),
        (lambda: read_cards("As\n{}"), CardProblem.NOT_A_CARD_ON_LINE, {"token": "{}", "line": 2}),
        (lambda: read_cards("As late"), CardProblem.WORD_ON_LINE, {"token": "late", "line": 1}),
        (lambda: read_cards(b"As \xff"), CardProblem.WRONG_ENCODING, {"token": "\ufffd", "line": 1}),
        (lambda: ShoePlan(9), ShoeProblem.WRONG_DECKS, {"most": 8}),
        (lambda: ShoePlan(1, cut_card=2), ShoeProblem.WRONG_CUT_CARD, {"least": 11, "most": 35}),
        (lambda: odds.chances({"As": 5}), ShoeProblem.TOO_SMALL_FOR_ODDS, {"least": 6}),
        (lambda: Rules(Style.COMMISSION, {"dragon": {}}), RuleProblem.UNKNOWN_BET, {"spot": "dragon"}),
        (
            lambda: Rules(Style.SEVEN_PUSH, TIE, Fraction(1, 20)),
            RuleProblem.COMMISSION_NOT_ALLOWED,
            {"style": "seven-push"},
        ),
        (lambda: read_proof(b"{\n,"), ProofProblem.NOT_JSON, {"line": 2, "column": 1}),
        (reading(decks=9), ShoeProblem.WRONG_DECKS, {"most": 8}),
        (reading(rounds=[{}]), ProofProblem.ROUND_MISSING_FIELD, {"place": 1, "field": "id"}),
    ],
)
def test_an_error_has_a_code_and_values(attempt, code, values):
    with pytest.raises(EngineError) as raised:
        attempt()
    assert parts(raised.value.message) == (code, values)
    assert str(raised.value) == code.value.format(**values)


def test_words_among_the_values_have_a_code_of_their_own():
    with pytest.raises(EngineError) as raised:
        reading(cut_card="x")()
    assert parts(raised.value.message.values["wanted"]) == (Wanted.COUNT, {"most": 416})


def test_an_outside_program_can_still_word_its_own_card_error():
    assert str(UnreadableCardsError("Zz", 3, "is {bent}")) == "On line 3, 'Zz' is {bent}."


def test_every_draw_has_a_reason_that_agrees_with_the_deal():
    reasons = set()
    for player, banker, third in product("A23456789T", repeat=3):
        cards = deal([f"{player}s", f"{banker}s", "Ks", "Ks", f"{third}s", "Ks"]).cards
        notes = [step["note"] for step in commentary.steps(cards) if step["note"]]
        assert notes[-1].code.name.endswith("DRAWS") == (len(deal(cards).banker) == 3)
        reasons |= {note.code for note in notes}
    assert reasons == set(Reason)


def test_a_verdict_gives_both_totals():
    assert parts(commentary.verdict(["Ks", "9d", "5h", "Kc"])) == (
        Outcome.BANKER_WINS,
        {"player": 5, "banker": 9},
    )


def test_every_fault_has_codes():
    faults = {name: verify(proof).faults for name, (proof, _) in forgeries().items()}
    for subject, problem in (fault for found in faults.values() for fault in found):
        assert (type(subject.code), type(problem.code)) == (Subject, Problem)
    (fault,), due = faults["position"], PROOF["rounds"][2]["position"]
    assert parts(fault.subject) == (Subject.ROUND, {"number": 3})
    assert parts(fault.problem) == (Problem.WRONG_POSITION, {"recorded": due + 1, "due": due})


def test_pay_tables_and_checks_have_codes():
    labels = [line.label for spot in spots.SPOTS.values() for line in spot.lines.values() if line.label]
    assert {label.code for label in labels} == set(spots.PayLabel)
    assert [rules.banker_terms.code for rules in PRESETS.values()] == list(BankerTerms)
    plan = ShoePlan(1)
    findings = significance.judge(simulation.play(plan, "", 0, 10), plan, PRESETS["commission"])
    assert [check.name.code for check in findings.chi_squares] == list(significance.Check)


def test_a_message_is_sent_as_text_and_copied_whole():
    message = Outcome.TIE(player=6)
    assert json.dumps(message) == orjson.dumps(message).decode() == '"Tie at 6"'
    for copied in (copy.deepcopy(message), pickle.loads(pickle.dumps(message))):
        assert (copied, *parts(copied)) == ("Tie at 6", Outcome.TIE, {"player": 6})


def test_no_two_codes_of_a_subject_share_their_words():
    """An enum would silently make the second an alias of the first."""
    assert all(len(subject) == len(subject.__members__) for subject in Code.__subclasses__())


def test_the_engine_raises_no_error_in_bare_words():
    raised = [
        (path.name, ast.unparse(node.exc.func))
        for path in Path(baccarat.engine.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call)
        if any(isinstance(argument, ast.Constant | ast.JoinedStr) for argument in node.exc.args)
    ]
    assert raised == [("payouts.py", "TypeError")]  # A programmer's mistake, which no user sees.


def test_the_released_names_are_the_same_classes():
    assert (spots.Line, simulation.Tally, roads.Tallies) == (
        spots.PayLine,
        simulation.Sample,
        roads.RoundCounts,
    )
    scoreboard = roads.Scoreboard([deal(["9s"] * 4)])
    assert scoreboard.tallies == roads.Tallies(tie=1, banker_pairs=1, player_pairs=1, naturals=1, rounds=1)
