"""The first release, as a second casino to compare this checkout with.

with release.running() as old:
    old.evaluate("people.new_table('private').pk")
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.support.casino import UNLIMITED, running_casino
from benchmarks.support.people import Headers
from tests.support.stack import CHECKOUT, Stack

COMMIT = "6c16e4a"

_PRELUDE = """
import json
import casino
from django.db import transaction
from accounts.models import *
from baccarat.models import *
from benchmarks.support import people
from casino import books
"""


class Release(Stack):
    """This process's Django belongs to the new code, so the release's data is made in the release's own shell."""

    def __init__(self, tree: Path, env: dict[str, str]) -> None:
        # PYTHONPATH comes before the editable install, which points at this checkout.
        env = UNLIMITED | env | {"PYTHONPATH": str(tree)}
        super().__init__(demo=False, env=env, program=[sys.executable, tree / "manage.py"])
        self._tree = tree

    def evaluate(self, expression: str) -> Any:
        """Its value, through JSON. It may use the release's models, `books`, and the benchmarks' `people`."""
        code = f"{_PRELUDE}with transaction.atomic(): print(json.dumps([casino.__file__, {expression}]))"
        source, value = json.loads(self.run("shell", "--no-imports", "-c", code).stdout)
        if not Path(source).is_relative_to(self._tree):
            raise RuntimeError(f"The release imported {source}, which is not its own.")
        return value

    def new_table(self, slug: str, **settings: str | int | bool) -> None:
        self.evaluate(f"people.new_table({slug!r}, **{settings!r}).pk")

    def players(self, count: int, *, funds: str, name: str = "player") -> tuple[list[Headers], list[Headers]]:
        """The new players' tokens, and their logins."""
        made = f"people.players({count}, funds={funds!r}, name={name!r})"
        pairs = self.evaluate(f"[(people.with_token(each), people.signed_in(each)) for each in {made}]")
        return [token for token, _ in pairs], [login for _, login in pairs]

    def differences(self) -> int:
        """How many its reconciliation finds."""
        return self.evaluate("len(books.reconcile())")


@contextmanager
def running(**env: str) -> Iterator[Release]:
    """It has no users or tables."""
    with tempfile.TemporaryDirectory(prefix="casino-release-") as folder:
        tree = Path(folder).resolve()
        subprocess.run(["tar", "-x", "-C", tree], input=_archive(), check=True)
        with Release(tree, env) as release:
            yield release


@contextmanager
def side_by_side(**env: str) -> Iterator[tuple[Stack, Release]]:
    """This checkout's casino and the release's, started at the same time."""
    with ExitStack() as both:
        with ThreadPoolExecutor(1) as thread:
            old = thread.submit(both.enter_context, running(**env))
            new = both.enter_context(running_casino(**env))
        yield new, old.result()


def _archive() -> bytes:
    try:
        return subprocess.run(
            ["git", "archive", COMMIT], cwd=CHECKOUT, capture_output=True, check=True
        ).stdout
    except (FileNotFoundError, subprocess.CalledProcessError):
        sys.exit(
            f"This benchmark compares with the release, and git cannot find commit {COMMIT} here. "
            "Run it in a full clone. In a shallow one, `git fetch --unshallow` gets the commit."
        )
