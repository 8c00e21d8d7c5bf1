import asyncio
import socket
import sys
import time
from contextlib import closing

import uvicorn
import uvloop

from casino.http import arrival
from casino.http.arrival import LoopWatch, NotingArrival

STALL_SECONDS = 0.3


def test_a_request_arrives_with_its_last_byte_although_the_event_loop_is_held_up():
    noted = []

    async def site(scope, receive, send):
        while (await receive()).get("more_body"):
            pass
        noted.append(scope["casino.arrived"])
        await send({"type": "http.response.start", "status": 204, "headers": []})
        await send({"type": "http.response.body"})

    async def send_slowly():
        config = uvicorn.Config(site, lifespan="off", log_config=None)
        state, loop = uvicorn.server.ServerState(), asyncio.get_running_loop()
        async with await loop.create_server(
            lambda: NotingArrival(config, state, {}), "127.0.0.1", 0
        ) as server:
            with socket.create_connection(server.sockets[0].getsockname()) as client:
                client.sendall(b"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\n{")
                await asyncio.sleep(0.05)
                before = time.monotonic()
                client.sendall(b"}")
                after = time.monotonic()
                time.sleep(STALL_SECONDS)
                while not noted:
                    await asyncio.sleep(0.01)
        return before, after

    before, after = uvloop.run(send_slowly())

    assert noted[0] >= before
    assert (noted[0] < after + STALL_SECONDS) is (sys.platform == "linux")


def test_a_stuck_event_loop_is_reported_until_it_runs_again(monkeypatch):
    with closing(asyncio.new_event_loop()) as loop:
        monkeypatch.setattr(NotingArrival, "serving_loop", loop)
        watch, stuck_by = LoopWatch(), time.monotonic()

        assert watch.stuck_since() is None
        assert watch.stuck_since() <= stuck_by
        loop.run_until_complete(asyncio.sleep(0))
        assert watch.stuck_since() is None


def test_a_thread_that_gives_way_waits_for_the_work_that_the_loop_has(monkeypatch):
    monkeypatch.setattr(arrival, "_LONGEST_REST_SECONDS", 60)
    monkeypatch.setattr(arrival, "_QUICK_PASS_SECONDS", 60)
    order = []

    async def busy():
        monkeypatch.setattr(NotingArrival, "serving_loop", loop := asyncio.get_running_loop())
        resting = loop.run_in_executor(
            None, lambda: order.append(arrival.let_the_loop_catch_up() or "thread")
        )
        time.sleep(0.05)
        order.append("loop")
        await resting

    asyncio.run(busy())
    assert order == ["loop", "thread"]
