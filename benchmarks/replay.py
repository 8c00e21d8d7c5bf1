"""`casino replay` on the largest files that it accepts.

Each run is a process of its own, with its output thrown away. The time is the processor's, the start included, and
the memory is the peak resident size. Cards are replayed with a stake on every bet, and text is in colour.
"""

import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import xlsxwriter

from baccarat.engine.cards import DECK
from baccarat.engine.coup import Coup, deal
from baccarat.engine.spots import SPOTS
from baccarat.management.commands.replay import MAX_CARDS, MAX_OUTCOMES, MAX_SHOES
from benchmarks.support.figures import Figure, under

TARGET_SECONDS, TARGET_MB = 10, 300
HEADER = ["Shoe", "Round", "P1", "P2", "P3", "B1", "B2", "B3", "Winner", "Remarks"]
# A child inherits its parent's peak, so a small process starts the one that is measured.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def measure() -> Iterator[Figure]:
    bets = [f"--bet={spot}=10" for spot in SPOTS]
    with tempfile.TemporaryDirectory() as folder:
        for file in _write_files(Path(folder)):
            for form, option in (("text", "--force-color"), ("JSON", "--json")):
                seconds, peak = _run(str(file), option, *([] if "outcomes" in file.name else bets))
                yield under(
                    f"{file.name}, {file.stat().st_size / 2**20:.1f} MB, as {form}",
                    seconds,
                    TARGET_SECONDS,
                    "s",
                )
                yield under("  memory", peak / 1e6, TARGET_MB, "MB")


def _run(*arguments: str) -> tuple[float, float]:
    command = [sys.executable, "-c", MEASURE, sys.executable, "-m", "casino", "replay", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"TERM": "xterm"})
    if done.returncode:
        raise RuntimeError(done.stderr)
    seconds, peak = map(float, done.stdout.split())
    return seconds, peak


def _write_files(folder: Path) -> Iterator[Path]:
    pick = random.Random(0)
    cards = pick.choices(DECK, k=MAX_CARDS)
    shoe = iter(cards)
    coups = [deal(shoe) for _ in range(MAX_CARDS // 5)]
    sheet = [
        HEADER,
        *(_row(coup, *divmod(place, len(coups) // MAX_SHOES)) for place, coup in enumerate(coups)),
    ]
    texts = {
        "cards.txt": "\n".join(cards),
        "by-hand.csv": "\n".join(map(",".join, sheet)),
        "outcomes.csv": "\n".join(f"{n},{pick.choice('PB')}" for n in range(1, MAX_OUTCOMES + 1)),
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
        yield folder / name
    with xlsxwriter.Workbook(folder / "by-hand.xlsx") as book:
        page = book.add_worksheet()
        for place, row in enumerate(sheet):
            page.write_row(place, 0, row)
    yield folder / "by-hand.xlsx"


def _row(coup: Coup, shoe: int, place: int) -> list[str]:
    hands = [*(*coup.player, "")[:3], *(*coup.banker, "")[:3]]
    return [str(shoe + 1), str(place + 1), *hands, coup.score.winner[0], "fine"]
