"""Ends the wait for a database that has stopped answering.

A frozen server still acknowledges TCP's keepalives, and cannot enforce a timeout of its own. Time alone cannot tell
it from a slow statement, so after a second of silence a new connection asks the same server for `SELECT 1`. The
wait ends only if that goes unanswered too, and so does every other statement that this process has sent there.
"""

import os
import re
import select
import socket
import threading
import time
from contextlib import closing, suppress
from functools import cache, cached_property
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.pq import TransactionStatus
from psycopg.waiting import READY_R

QUIET_SECONDS = 1.0
# The probe is made twice, since this process may itself have been paused during one. libpq allows no less than 2.
PROBE_SECONDS = 2
PROBES = 2
# How long a statement gets at a server that is already known to be silent.
BRIEF_SECONDS = 0.2
# libpq puts this after the severity of a message from the server, in any language.
_SERVERS_WORDS = re.compile(r"\w:  ")

T = TypeVar("T")

_last_cut = float("-inf")


class DatabaseSilent(psycopg.OperationalError):
    pass


def enable() -> None:
    """For processes that people wait on. A report, backup or migration does better to sit a freeze out."""
    WatchedConnection.is_watched = True


def has_just_cut() -> bool:
    """If so, it is no use waiting long for a new connection."""
    return time.monotonic() - _last_cut < PROBES * PROBE_SECONDS


class WatchedConnection(psycopg.Connection[Any]):
    # Set on one connection, this watches it even in a process that has not called `enable`.
    is_watched = False

    def wait(self, gen: PQGen[T], *args: Any, **kwargs: Any) -> T:
        return super().wait(self._watched(gen) if self.is_watched else gen, *args, **kwargs)

    @cached_property
    def _server(self) -> "_Server":
        return _server_at(self.info.host, self.info.hostaddr, self.info.port)

    def _watched(self, steps: PQGen[T]) -> PQGen[T]:
        """psycopg resumes this with nothing ready after each tenth of a second that it has waited."""
        since, is_cut = time.monotonic(), False
        try:
            wanted = next(steps)
            while True:
                ready = yield wanted
                if is_cut:
                    pass  # libpq has yet to see that its socket is shut.
                elif ready & READY_R:
                    since = self._server.heard_at = time.monotonic()
                elif not ready and self._is_waiting_in_vain(since):
                    self._cut()
                    is_cut = True
                wanted = steps.send(ready)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
        except psycopg.OperationalError:
            if not is_cut:
                raise
        # Not chained to libpq's error, which says that the server closed the connection.
        raise DatabaseSilent(f"PostgreSQL at {self._server.name} has stopped answering.")

    def _is_waiting_in_vain(self, since: float) -> bool:
        if self.pgconn.transaction_status != TransactionStatus.ACTIVE:  # It only listens.
            return False
        server, now = self._server, time.monotonic()
        if server.is_silent or now - max(since, server.heard_at) > QUIET_SECONDS:
            server.probe(self.info)
        return server.is_silent and now - since > BRIEF_SECONDS

    def _cut(self) -> None:
        """Never a cancel: a COMMIT that waits for its standby would take that as leave to report success."""
        global _last_cut
        _last_cut = time.monotonic()
        with suppress(OSError), socket.socket(fileno=os.dup(self.fileno())) as link:
            link.shutdown(socket.SHUT_RDWR)


class _Server:
    def __init__(self, host: str, address: str, port: int) -> None:
        self.name = f"{host}:{port}"
        self.heard_at = time.monotonic()
        self._place = {"host": host, "hostaddr": address, "port": port}
        self._unanswered_at = float("-inf")
        self._probing = threading.Lock()

    @property
    def is_silent(self) -> bool:
        return self.heard_at < self._unanswered_at

    def probe(self, info: psycopg.ConnectionInfo) -> None:
        """In the background, and one at a time."""
        if not self._probing.locked():
            login = info.get_parameters() | {"password": info.password}
            changes = {"connect_timeout": PROBE_SECONDS, "target_session_attrs": "any"}
            threading.Thread(target=self._probe, args=[login | self._place | changes], daemon=True).start()

    def _probe(self, parameters: dict[str, Any]) -> None:
        if not self._probing.acquire(blocking=False):
            return
        try:
            began = time.monotonic()
            for _ in range(PROBES):
                until = time.monotonic() + PROBE_SECONDS
                if _answers(parameters):
                    self.heard_at = time.monotonic()
                    return
                time.sleep(max(0, until - time.monotonic()))
            self._unanswered_at = began
        finally:
            self._probing.release()


_server_at = cache(_Server)


def _answers(parameters: dict[str, Any]) -> bool:
    """A refusal, such as of one connection too many, is an answer. A pooler's welcome is not."""
    try:
        with closing(psycopg.connect(**parameters)) as connection:
            connection.pgconn.send_query(b"SELECT 1")
            reply = select.poll()
            reply.register(connection.fileno(), select.POLLIN)
            if not reply.poll(PROBE_SECONDS * 1000):
                return False
            connection.pgconn.consume_input()  # Closing with it unread would put a reset in the server's log.
            return True
    except psycopg.OperationalError as error:
        return bool(_SERVERS_WORDS.search(str(error)))
