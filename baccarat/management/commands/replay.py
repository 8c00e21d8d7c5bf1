from collections.abc import Iterable
from itertools import chain
from typing import Any

from django.core.management.base import CommandError, CommandParser

from accounts.core import money
from accounts.core.refusals import Refusal
from accounts.core.sheets.errors import UnreadableError
from accounts.core.typed import numerals
from accounts.management.files import printable, read_bytes
from baccarat.engine.rules import Rules
from baccarat.management.offline import OfflineCommand
from baccarat.recordings import reading
from baccarat.recordings.recording import Reading, Recording
from baccarat.recordings.replay import Bets, Replay
from baccarat.terminal.painter import Painter
from baccarat.terminal.replay import replay_report

MAX_FILE_MEGABYTES = 4
# benchmarks/replay.py holds files of these sizes to 10 seconds and 300 MB.
MAX_CARDS = 200_000
MAX_OUTCOMES = 50_000
MAX_SHOES = 1000


class Command(OfflineCommand):
    help = "Replay recorded cards or outcomes, and show the rounds, pay-outs and roads."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="text, CSV or XLSX; - for stdin")
        parser.add_argument(
            "--bet",
            action="append",
            default=[],
            metavar="SPOT=AMOUNT",
            help="a stake on every round, such as banker=10.00; repeat it for more spots",
        )
        parser.add_argument("--encoding", metavar="NAME", help="such as big5 (default: detected)")
        super().add_arguments(parser)

    def handle(self, *args: str, **options: Any) -> None:
        rules = self.preset(options["rules"])
        bets = Bets(rules, _read_stakes(options["bet"], rules))
        # Every file is read first, so that a bad one leaves no partial output.
        files = [(printable(name), _read_file(name, options["encoding"], bets)) for name in options["files"]]
        painter = Painter(self.console(options))
        for name, found in files:
            for note in found.notes:
                self.stderr.write(f"{name}: {note}", self.style.WARNING)
            for recording in found.recordings:
                replay = Replay(recording, bets)
                if options["json"]:
                    self._write(chain(replay.as_json(), "\n"), ending="")
                else:
                    self._write(replay_report(replay, _title(name, recording), painter), ending="\n")

    def _write(self, pieces: Iterable[str], ending: str) -> None:
        for piece in pieces:
            self.stdout.write(piece + ending, ending="")


def _title(name: str, recording: Recording) -> str:
    parts = {"sheet": recording.sheet, "shoe": recording.shoe}
    return ", ".join([name, *(f"{noun} {printable(value)}" for noun, value in parts.items() if value)])


def _read_stakes(bets: list[str], rules: Rules) -> dict[str, int]:
    stakes: dict[str, int] = {}
    for bet in bets:
        name, equals, amount = numerals.plain(bet).partition("=")
        spot = name.strip().lower()
        if not equals:
            raise CommandError(f"Write a bet as SPOT=AMOUNT, such as banker=10, not {bet!r}.")
        if spot not in rules.odds:
            raise CommandError(f"There is no bet called {name!r}; choose from {', '.join(rules.odds)}.")
        if spot in stakes:
            raise CommandError(f"There are two bets on {spot}; give each spot once.")
        try:
            stakes[spot] = money.from_typed(amount)
        except Refusal as refusal:
            raise CommandError(f"Bet on {spot}: {refusal.detail}") from None
        if stakes[spot] <= 0:
            raise CommandError(f"The stake on {spot} must be above zero.")
    return stakes


def _read_file(name: str, encoding: str | None, bets: Bets) -> Reading:
    try:
        found = reading.read(read_bytes(name, MAX_FILE_MEGABYTES, "split it into shoes"), encoding)
    except UnreadableError as error:
        raise CommandError(f"{printable(name)}: {error}") from None
    outcomes = sum(len(recording.outcomes) for recording in found.recordings)
    for count, most, noun in (
        (sum(len(recording.cards) for recording in found.recordings), MAX_CARDS, "cards"),
        (outcomes, MAX_OUTCOMES, "outcomes"),
        (len(found.recordings), MAX_SHOES, "shoes"),
    ):
        if count > most:
            raise CommandError(f"{printable(name)} has more than {most:,} {noun}; split it.")
    if outcomes and bets.stakes:
        raise CommandError(
            f"{printable(name)} has outcomes but no cards, and a bet needs the cards; leave out --bet."
        )
    return found
