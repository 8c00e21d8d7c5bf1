"""Ending a wait for a server that will never answer."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Timer
from typing import Any

import psycopg

AnyConnection = psycopg.Connection[Any] | psycopg.AsyncConnection[Any]


class Line:
    """A connection's socket, which any thread may cut. Whoever waits on it then gets an OperationalError."""

    def __init__(self, connection: AnyConnection) -> None:
        self._descriptor = connection.fileno()
        with self._socket() as own:
            self._identity = _identity(own)

    def cut(self) -> None:
        with suppress(OSError), self._socket() as own:
            # The connection may have closed, and its descriptor may now be another's.
            if _identity(own) == self._identity:
                own.shutdown(socket.SHUT_RDWR)

    @contextmanager
    def _socket(self) -> Iterator[socket.socket]:
        copy = os.dup(self._descriptor)
        try:
            own = socket.socket(fileno=copy)
        except OSError:
            os.close(copy)
            raise
        with own:
            yield own


def _identity(own: socket.socket) -> object:
    return os.fstat(own.fileno()).st_ino, own.getsockname()


@contextmanager
def within(seconds: float, connection: AnyConnection) -> Iterator[None]:
    """Cut the connection if the block takes longer."""
    timer = Timer(seconds, Line(connection).cut)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
