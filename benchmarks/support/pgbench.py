"""The database's own rate for the statements of a round: recorded from the real code, replayed by pgbench.

The rounds are played in a transaction that is rolled back, so the replay stores them for real, through every
guard. A statement that the casino prepares is prepared here too.
"""

import itertools
import re
import subprocess
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import mean
from typing import Any

from django.db import connection, transaction
from psycopg import ClientCursor

from casino.ops import programs

_NAMED = re.compile(r"%\((\w+)\)s")


class _Recorder:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._names: dict[str, str] = {}

    def __call__(self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
        if sql.startswith(("SAVEPOINT", "RELEASE")):
            self.lines.append("BEGIN;" if sql.startswith("SAVEPOINT") else "COMMIT;")
        elif isinstance(context["cursor"].cursor, ClientCursor):
            self.lines.append(connection.ops.compose_sql(sql, params).replace("; ", r"\; ") + ";")
        else:
            if isinstance(params, dict):
                text, values = _NAMED.sub("%s", sql), [params[name] for name in _NAMED.findall(sql)]
            else:
                text, values = sql, params
            places = f"({', '.join(['%s'] * len(values))})" if values else ""
            self.lines.append(connection.ops.compose_sql(f"EXECUTE {self._prepare(text)}{places};", values))
        return execute(sql, params, many, context)

    def _prepare(self, sql: str) -> str:
        if sql not in self._names:
            self._names[sql], numbers = f"statement{len(self._names)}", itertools.count(1)
            self.lines.append(
                f"PREPARE {self._names[sql]} AS {re.sub('%s', lambda _: f'${next(numbers)}', sql)};"
            )
        return self._names[sql]


def record(play: Callable[[], object], rounds: int) -> str:
    recorder = _Recorder()
    with transaction.atomic(), connection.execute_wrapper(recorder):
        for _ in range(rounds):
            play()
        transaction.set_rollback(True)
    return "\n".join(recorder.lines)


def replay(database_url: str, recordings: Sequence[str]) -> float:
    """The seconds that a client takes on average, when there is one for each recording and all run at once.

    Each is a pgbench of its own, since the time to read a script grows with the square of its length.
    """
    pgbench = max(programs.installed().items())[1] / "pgbench"

    def run(recording: str) -> float:
        command = [pgbench, "--no-vacuum", "--transactions=1", "--file=-", database_url]
        done = subprocess.run(command, input=recording, capture_output=True, text=True, timeout=300)
        if done.returncode:
            raise RuntimeError(f"pgbench failed: {done.stderr[:2000]}")
        return 1 / float(re.search(r"tps = ([\d.]+)", done.stdout)[1])

    with ThreadPoolExecutor(len(recordings)) as clients:
        return mean(clients.map(run, recordings))
