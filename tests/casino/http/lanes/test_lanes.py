import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx

from casino.http.lanes.app import InLanes


def test_bets_go_through_while_every_other_thread_is_taken(settings):
    settings.CASINO_WEB_THREADS = 1
    downloading, released = threading.Event(), threading.Event()

    def site(environ, start_response):
        if environ["REQUEST_METHOD"] == "GET":
            downloading.set()
            released.wait(60)
        start_response("200 OK", [])
        return [b""]

    async def visit():
        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(InLanes(site)), base_url="http://x"
        ) as client:
            download = asyncio.create_task(client.get("/wallet/"))
            await asyncio.to_thread(downloading.wait, 60)
            bets = [await client.post(path) for path in ("/tables/a/play/", "/api/v1/rounds/1/bets/")]
            overtook = not download.done()
            released.set()
            await download
            return overtook, [bet.status_code for bet in bets]

    # In a thread of its own, since the browser tests keep an event loop in this one.
    with ThreadPoolExecutor() as pool:
        assert pool.submit(asyncio.run, visit()).result() == (True, [200, 200])
