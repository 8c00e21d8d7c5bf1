"""Which of a URL's hosts is the primary.

libpq would try the hosts in turn for every new connection, and wait out a silent one each time. It would also leave
open connections waiting on a primary that has been replaced. So a thread for each host keeps asking what it is.
"""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from threading import Condition, Event, Lock, Thread
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import psycopg
from psycopg.conninfo import timeout_from_conninfo

from casino.ops.database.sockets import AnyConnection, Line, within

ASK_SECONDS = 0.5
SILENT_SECONDS = 2
"""A host that has not answered for this long gets no new connections."""

# Each promotion starts a higher timeline, which the first eight digits of a log file's name give.
_TIMELINE = """
    SELECT CASE WHEN current_setting('transaction_read_only') = 'off'
        THEN left(pg_walfile_name(pg_current_wal_lsn()), 8) END
"""
_PER_HOST = ("host", "hostaddr", "port")

Parameters = dict[str, Any]
C = TypeVar("C", bound=psycopg.Connection[Any])
logger = logging.getLogger(__name__)


@dataclass
class _Host:
    address: Parameters
    timeline: int = 0
    """Zero unless it takes writes."""
    problem: str = ""
    heard_at: float = float("-inf")

    def __str__(self) -> str:
        return (
            f"{self.address.get('host') or self.address.get('hostaddr')}:{self.address.get('port') or 5432}"
        )

    @property
    def is_silent(self) -> bool:
        return time.monotonic() - self.heard_at > SILENT_SECONDS


class Watch:
    def __init__(
        self, parameters: Parameters, connect: Callable[[Parameters], psycopg.Connection[Any]]
    ) -> None:
        self._hosts = [_Host(address) for address in addresses(parameters)]
        self._timeline = 0
        self._lines: WeakKeyDictionary[AnyConnection, tuple[int, Line]] = WeakKeyDictionary()
        self._news = Condition()
        self._stopping = Event()
        self._began_at = time.monotonic()
        for host in self._hosts:
            own = parameters | host.address | {"autocommit": True, "prepare_threshold": None}
            Thread(target=self._follow, args=[host, connect, own], name="primary", daemon=True).start()

    def connect(self, parameters: Parameters, connect: Callable[[Parameters], C]) -> C:
        seconds = timeout_from_conninfo(parameters)
        host = self._await_primary(seconds)
        connection = connect(parameters | host.address)
        try:
            # It may have been restarted as a standby since it was last asked.
            self.track(connection, _timeline(connection, seconds))
        except BaseException:
            connection.close()
            raise
        return connection

    def track(self, connection: AnyConnection, timeline: int) -> None:
        """Have this connection cut when its server is replaced."""
        with self._news:
            if not timeline or timeline < self._timeline:
                raise psycopg.OperationalError("the server is no longer the primary")
            self._lines[connection] = timeline, Line(connection)

    def timeline_of(self, connection: AnyConnection) -> int:
        with self._news:
            return self._lines[connection][0]

    def stop(self) -> None:
        self._stopping.set()

    def _await_primary(self, seconds: float) -> _Host:
        deadline = time.monotonic() + seconds
        with self._news:
            while True:
                all_spoke = not any(host.is_silent for host in self._hosts)
                # At first, a former primary must not win just because it is the quicker to answer.
                if all_spoke or time.monotonic() > self._began_at + ASK_SECONDS:
                    for host in self._hosts:
                        if not self._obstacle(host):
                            return host
                if all_spoke or time.monotonic() > deadline:
                    reasons = "; ".join(f"{host}: {self._obstacle(host)}" for host in self._hosts)
                    raise psycopg.OperationalError(f"no host takes writes ({reasons})")
                self._news.wait(ASK_SECONDS / 5)

    def _obstacle(self, host: _Host) -> str:
        if host.is_silent:
            return "it does not answer"
        if not host.timeline:
            return host.problem or "it is a standby, or read-only"
        return "another host has been promoted in its place" if host.timeline < self._timeline else ""

    def _follow(
        self, host: _Host, connect: Callable[[Parameters], psycopg.Connection[Any]], parameters: Parameters
    ) -> None:
        while not self._stopping.is_set():
            try:
                with connect(parameters) as connection:
                    while not self._stopping.is_set():
                        self._hear(host, _timeline(connection, timeout_from_conninfo(parameters)))
                        self._stopping.wait(ASK_SECONDS)
            except (psycopg.Error, OSError) as error:
                self._hear(host, 0, " ".join(str(error).split()))
                self._stopping.wait(ASK_SECONDS)

    def _hear(self, host: _Host, timeline: int, problem: str = "") -> None:
        with self._news:
            host.timeline, host.problem, host.heard_at = timeline, problem, time.monotonic()
            if timeline > self._timeline:
                self._timeline = timeline
                replaced = [line for made_on, line in self._lines.values() if made_on < timeline]
                if replaced:
                    logger.warning("The database's primary is now %s", host)
                for line in replaced:
                    line.cut()
            self._news.notify_all()


_watches: dict[tuple[object, ...], Watch] = {}
_watches_lock = Lock()


def is_sought(parameters: Parameters) -> bool:
    """Whether these parameters name several hosts, and want the one that takes writes."""
    return (
        parameters.get("target_session_attrs") in ("read-write", "primary") and len(addresses(parameters)) > 1
    )


def watch(parameters: Parameters, connect: Callable[[Parameters], psycopg.Connection[Any]]) -> Watch:
    """This process's one watch on these hosts."""
    key = tuple(str(parameters.get(name) or "") for name in (*_PER_HOST, "dbname", "user"))
    with _watches_lock:
        if key not in _watches:
            _watches[key] = Watch(parameters, connect)
        return _watches[key]


def stop_watching() -> None:
    with _watches_lock:
        while _watches:
            _watches.popitem()[1].stop()


def addresses(parameters: Parameters) -> list[Parameters]:
    """One for each host. Lists of unequal length are left whole, for psycopg to refuse."""
    lists = {name: str(parameters[name]).split(",") for name in _PER_HOST if parameters.get(name)}
    count = max(len(lists.get("host", "")), len(lists.get("hostaddr", "")))
    if len(lists.get("port", "")) == 1:
        lists["port"] *= count
    if any(len(values) != count for values in lists.values()):
        return [parameters]
    # The host is asked by a query, since PgBouncer tells libpq what its server was when they first met.
    return [
        {name: values[place] for name, values in lists.items()} | {"target_session_attrs": "any"}
        for place in range(count)
    ]


def _timeline(connection: psycopg.Connection[Any], seconds: float) -> int:
    with within(seconds, connection):
        [(digits,)] = connection.execute(_TIMELINE, prepare=False)
        connection.rollback()
    return int(digits or "0", 16)
