"""Checks a proof against the shoe that its seeds make. The Verify page does the same in its own JavaScript."""

from collections.abc import Iterator
from typing import NamedTuple

from baccarat.engine.cards import Card
from baccarat.engine.coup import Coup, deal
from baccarat.engine.messages import Code, Message
from baccarat.engine.proof import Proof, ProofRound
from baccarat.engine.shoe import ShoePlan
from baccarat.engine.shuffle import commitment, shuffled


class Subject(Code):
    COMMITMENT = "Commitment"
    BURN = "Burn"
    SHOE = "Shoe"
    ROUND = "Round {number}"


class Problem(Code):
    WRONG_COMMITMENT = "it is not the SHA-256 of the seed"
    NOT_THE_NOTED_COMMITMENT = "it is not the one you noted"
    WRONG_CARDS = "the record has {recorded}, the shuffle gives {due}"
    NO_CARDS = "the record has no cards, the shuffle gives {due}"
    NO_BURN = "the record has none, the shuffle gives {due}"
    NO_BURN_DUE = "the record has {recorded}, the shuffle gives none"
    NO_SUCH_ROUND = "this shoe has no such round"
    OUT_OF_ORDER = "it is repeated or out of order"
    WRONG_POSITION = "it starts after {recorded} cards, but should start after {due}"
    WRONG_WINNER = "the recorded winner is {recorded}, the cards give {due}"
    NO_WINNER = "the recorded winner is none, the cards give {due}"
    MISSING = "it is missing"
    WRONG_COUNTS = (
        "its counts of rounds and cards used are {rounds} and {cards}, "
        "but should be {due_rounds} and {due_cards}"
    )


class Fault(NamedTuple):
    subject: Message
    """A round is named by its number in the shoe."""
    problem: Message

    def __str__(self) -> str:
        return f"{self.subject}: {self.problem}."


class Verdict(NamedTuple):
    faults: list[Fault]
    ended_early: bool
    """The shoe had more rounds in it. That is allowed, but worth knowing."""


class _Due(NamedTuple):
    position: int
    coup: Coup


def verify(proof: Proof) -> Verdict:
    seed = bytes.fromhex(proof["seed"])
    plan = ShoePlan(proof["decks"], proof["reshuffle"], proof["cut_card"])
    burn_card, start = plan.burn(seed, proof["client_seed"])
    due = dict(enumerate(_deal_down(plan, list(shuffled(seed, proof["client_seed"], plan.decks)), start), 1))
    faults = []
    if commitment(seed) != proof["commitment"].lower():
        faults.append(Fault(Subject.COMMITMENT(), Problem.WRONG_COMMITMENT()))
    # A private shoe that was never played was never burnt.
    if not (proof["cards_used"] or proof["rounds"]):
        burn_card, start = None, 0
    if (recorded := proof["burn_card"]) != burn_card:
        code = Problem.NO_BURN if not recorded else Problem.WRONG_CARDS if burn_card else Problem.NO_BURN_DUE
        faults.append(Fault(Subject.BURN(), code(recorded=recorded, due=burn_card)))
    previous = 0
    for round in proof["rounds"]:
        if trouble := _round_problem(round, due.get(round["number"]), previous):
            faults.append(Fault(Subject.ROUND(number=round["number"]), trouble))
        previous = round["number"]
    faults += _check_completeness(proof, due, start)
    return Verdict(faults, ended_early=proof["rounds_dealt"] < len(due))


def _deal_down(plan: ShoePlan, order: list[Card], position: int) -> Iterator[_Due]:
    while True:
        coup = deal(order[position:])
        yield _Due(position, coup)
        if plan.is_last_round(position):
            return
        position += len(coup.cards)


def _round_problem(round: ProofRound, due: _Due | None, previous: int) -> Message | None:
    if due is None:
        return Problem.NO_SUCH_ROUND()
    if round["number"] <= previous:
        return Problem.OUT_OF_ORDER()
    if round["position"] != due.position:
        return Problem.WRONG_POSITION(recorded=round["position"], due=due.position)
    if tuple(round["cards"]) != due.coup.cards:
        code = Problem.WRONG_CARDS if round["cards"] else Problem.NO_CARDS
        return code(recorded=" ".join(round["cards"]), due=" ".join(due.coup.cards))
    never_settled = round["status"] == "void" and round["winner"] is None
    if round["winner"] != due.coup.score.winner and not never_settled:
        code = Problem.WRONG_WINNER if round["winner"] else Problem.NO_WINNER
        return code(recorded=round["winner"], due=due.coup.score.winner)
    return None


def _check_completeness(proof: Proof, due: dict[int, _Due], start: int) -> Iterator[Fault]:
    """Every dealt round must be listed. A house that could leave rounds out could choose results."""
    listed = {round["number"] for round in proof["rounds"]}
    last, used = max({proof["rounds_dealt"], *listed}), start
    count = 0
    for number, (position, coup) in due.items():
        end = position + len(coup.cards)
        if number <= last or end <= proof["cards_used"]:
            count, used = number, end
            if number not in listed:
                yield Fault(Subject.ROUND(number=number), Problem.MISSING())
    if (proof["rounds_dealt"], proof["cards_used"]) != (count, used):
        claimed = {"rounds": proof["rounds_dealt"], "cards": proof["cards_used"]}
        yield Fault(Subject.SHOE(), Problem.WRONG_COUNTS(**claimed, due_rounds=count, due_cards=used))
