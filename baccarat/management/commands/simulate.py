import gc
import json
import secrets
import signal
import time
from functools import partial
from importlib.metadata import version
from multiprocessing import Pool
from typing import Any

from django.core.management.base import CommandError, CommandParser
from rich.console import Console
from rich.progress import Progress

from baccarat.engine import significance, simulation
from baccarat.engine.cards import MAX_DECKS
from baccarat.engine.shoe import DEFAULT_CUT_CARD, ShoePlan
from baccarat.management.machine import cores
from baccarat.management.offline import OfflineCommand
from baccarat.terminal.simulation import simulation_report
from baccarat.terminal.style import counted

BATCH_ROUNDS = 50_000
MAX_ROUNDS = 10**11
MAX_PROCESSES = 256


class Command(OfflineCommand):
    help = "Deal millions of rounds, and test the shuffle and each bet's return."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--rounds", type=int, default=5_000_000, metavar="N", help="default: %(default)s")
        parser.add_argument("--decks", type=int, default=MAX_DECKS, metavar="N", help="default: %(default)s")
        parser.add_argument(
            "--cut-card", type=int, default=DEFAULT_CUT_CARD, metavar="N", help="from the end"
        )
        parser.add_argument("--reshuffle", action="store_true", help="shuffle afresh for every round")
        parser.add_argument("--seed", help="repeat the run that printed this seed")
        parser.add_argument(
            "--processes", type=int, default=cores(), metavar="N", help="default: one per core"
        )
        super().add_arguments(parser)

    def handle(self, *args: str, rounds: int, processes: int, **options: Any) -> None:
        rules, seed = self.preset(options["rules"]), options["seed"] or secrets.token_hex(16)
        try:
            plan = ShoePlan(options["decks"], options["reshuffle"], options["cut_card"])
        except ValueError as error:
            raise CommandError(error) from None
        if not significance.MIN_ROUNDS <= rounds <= MAX_ROUNDS:
            raise CommandError(f"The tests need {significance.MIN_ROUNDS:,} to {MAX_ROUNDS:,} rounds.")
        if not 1 <= processes <= MAX_PROCESSES:
            raise CommandError(f"Use 1 to {MAX_PROCESSES} processes.")
        if not seed.isprintable():
            raise CommandError("A seed is printable text.")

        started = time.perf_counter()
        sample = _play(plan, seed, rounds, processes)
        seconds = time.perf_counter() - started
        findings = significance.judge(sample, plan, rules)
        if options["json"]:
            run = {"rules": options["rules"], "seed": seed, "processes": processes, "seconds": seconds}
            self.stdout.write(json.dumps(run | _as_json(plan, sample, findings)))
        else:
            handling = (
                "reshuffled every round" if plan.reshuffle else f"cut {plan.cut_card} cards from the end"
            )
            about = [
                f"Open Baccarat {version('open-baccarat')}, seed {seed}",
                f"{counted(sample.rounds, 'round')} from {counted(sample.shoes, 'shoe')} "
                f"of {counted(plan.decks, 'deck')}, {handling}",
                f"{seconds:,.1f} s on {counted(processes, 'core')}: {sample.rounds / seconds:,.0f} rounds a second",
            ]
            self.console(options).print(simulation_report(findings, rules, about))
        if not findings.passed:
            raise CommandError("The cards are not what a fair shuffle would give.")


def _play(plan: ShoePlan, seed: str, rounds: int, processes: int) -> simulation.Sample:
    """Batches do not depend on the number of processes, so neither does the result."""
    total, errors = simulation.Sample(), Console(stderr=True)
    play_batch = partial(simulation.play, plan, seed, rounds=BATCH_ROUNDS)
    with (
        Pool(processes, _start_worker) as pool,
        Progress(console=errors, transient=True, disable=not errors.is_terminal) as progress,
    ):
        batches = range(-(-rounds // BATCH_ROUNDS))
        for sample in progress.track(
            pool.imap_unordered(play_batch, batches), len(batches), description="Dealing"
        ):
            total.add(sample)
    return total


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends the others.
    gc.disable()  # Dealing makes no reference cycles.


def _as_json(plan: ShoePlan, sample: simulation.Sample, findings: significance.Findings) -> dict[str, object]:
    return {
        "decks": plan.decks,
        "reshuffle": plan.reshuffle,
        "cut_card": plan.cut_card,
        "rounds": sample.rounds,
        "shoes": sample.shoes,
        "confidence": significance.CONFIDENCE,
        "threshold": findings.threshold,
        "bets": [line._asdict() | {"passed": findings.passes(line)} for line in findings.returns],
        "chi_square": [test._asdict() | {"passed": findings.passes(test)} for test in findings.chi_squares],
        "passed": findings.passed,
    }
