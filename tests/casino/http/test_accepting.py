import asyncio
import socket
from contextlib import ExitStack

import pytest

from casino.http import accepting


@pytest.mark.parametrize(("in_a_pass", "all_at_once"), [(32, True), (1, False)], ids=["copies", "control"])
def test_waiting_connections_are_accepted_together(monkeypatch, in_a_pass, all_at_once):
    monkeypatch.setattr(accepting, "ACCEPTED_IN_A_PASS", in_a_pass)
    accepted = []

    class Closing(asyncio.Protocol):
        def connection_made(self, transport):
            accepted.append(transport.close())

    async def serve():
        server = await asyncio.get_running_loop().create_server(Closing, host="127.0.0.1", port=0)
        address = server.sockets[0].getsockname()
        with ExitStack() as clients:
            for _ in range(30):
                clients.enter_context(socket.create_connection(address))
            for _ in range(10):
                await asyncio.sleep(0)
            count = len(accepted)
        server.close()
        await server.wait_closed()
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(address)
        return count

    with asyncio.Runner(loop_factory=accepting.new_loop) as runner:
        assert (runner.run(serve()) == 30) is all_at_once
