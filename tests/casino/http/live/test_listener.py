"""A LISTEN connection that stops hearing is replaced, though nothing closes it."""

import asyncio

import psycopg
import pytest
from django.db import connection

from baccarat.rounds import announcements
from casino.http.live import listener
from casino.ops.local.ports import LOOPBACK


class Link:
    """A way to the test database that can go silent."""

    def __init__(self, database):
        self._address, self.is_silent = (database.host, database.port), False

    async def serve(self, reader, writer):
        far_reader, far_writer = await asyncio.open_connection(*self._address)
        await asyncio.gather(self._copy(reader, far_writer), self._copy(far_reader, writer))

    async def _copy(self, reader, writer):
        try:
            while data := await reader.read(65536):
                if not self.is_silent:
                    writer.write(data)
        finally:
            writer.close()


@pytest.mark.parametrize("fault", ["silence", "another server"])
def test_a_deaf_listener_is_replaced(transactional_db, monkeypatch, fault):
    monkeypatch.setattr(listener, "RETRY_SECONDS", 0)
    monkeypatch.setattr(listener, "QUIET_SECONDS", 0.02)
    connection.ensure_connection()
    link, direct = Link(connection.connection.info), listener._parameters()

    async def play():
        news, echoes = asyncio.Queue(), asyncio.Semaphore(0)
        server = await asyncio.start_server(link.serve, LOOPBACK, 0)
        first = {"host": LOOPBACK, "port": server.sockets[0].getsockname()[1]}
        # Another database answers every query and hears none of play's notices, as a former primary would.
        addresses = iter([direct | (first if fault == "silence" else {"dbname": "postgres"})])
        monkeypatch.setattr(listener, "_parameters", lambda: next(addresses, direct))
        sender = await psycopg.AsyncConnection.connect(**direct, autocommit=True)

        async def echo():
            await sender.execute(f"NOTIFY {announcements.ECHO_CHANNEL}")
            echoes.release()

        def connected():
            # The wait for an echo is short only for the connection that is meant to fail.
            monkeypatch.setattr(listener, "ECHO_SECONDS", 60 if link.is_silent else 0.1)
            link.is_silent = True
            news.put_nowait("connected")

        running = asyncio.create_task(listener.Listener(news.put_nowait, connected, echo).run())
        async with asyncio.timeout(30), sender:
            assert [await news.get(), await news.get()] == ["connected"] * 2
            for _ in range(3):  # The new connection hears its echoes, and so is kept.
                await echoes.acquire()
            await sender.execute(f"NOTIFY {announcements.CHANNEL}, '7 '")
            assert await news.get() == "7 "
            running.cancel()
            await asyncio.wait([running])
        server.close()

    asyncio.run(play())
