"""The event loop's side: queue each request, watch for its client leaving, and send its answer."""

import asyncio
import threading
from contextlib import closing, suppress

from accounts.core import counters
from casino.http.bodies import Message, Receive, Send, refuse
from casino.http.lanes import routes
from casino.http.lanes.job import Answer, Django, Job
from casino.http.lanes.lane import Lane
from casino.http.lanes.spool import Spool, Unfinished

# A download is cut off once its client has read nothing for this long.
STALL_SECONDS = 60.0


class InLanes:
    """Goes inside `WithWholeBodies`, so that the first message holds the whole body."""

    def __init__(self, django: Django) -> None:
        self.lanes: dict[str, Lane] = {}
        for lane, threads, worker in routes.lanes():
            self.lanes[lane.name] = lane
            for _ in range(threads):
                threading.Thread(target=worker, args=[lane, django], name=lane.name, daemon=True).start()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        request = await receive()
        if request["type"] != "http.request":
            return None
        lane = self.lanes[routes.lane_for(scope["method"], scope["path"])]
        job = Job(scope, request.get("body", b""), lane.longest_wait)
        if not lane.offer(job):
            return await _shed(lane, "full", scope, send)
        watch = asyncio.create_task(_watch(job, lane, receive))
        try:
            if answer := await job.answer:
                await _send(answer, job, send)
            elif job.has_left:
                counters.count(f"shed {lane.name}", "left")
            else:
                await _shed(lane, "waited", scope, send)
        finally:
            watch.cancel()


async def _watch(job: Job, lane: Lane, receive: Receive) -> None:
    """Works from the loop, since all of the lane's threads may be stuck."""
    expiry = asyncio.get_running_loop().call_later(lane.longest_wait, lane.withdraw, job)
    try:
        while (await receive())["type"] != "http.disconnect":
            pass
        job.has_left = True
        lane.withdraw(job)
    finally:
        expiry.cancel()


async def _shed(lane: Lane, reason: str, scope: Message, send: Send) -> None:
    counters.count(f"shed {lane.name}", reason)
    await refuse(scope, send, 503, "overloaded", "The casino is very busy. Try again in a moment.")


async def _send(answer: Answer, job: Job, send: Send) -> None:
    await send({"type": "http.response.start", "status": answer.status, "headers": answer.headers})
    await send({"type": "http.response.body", "body": answer.body, "more_body": bool(answer.rest)})
    if answer.rest:
        # Returning in mid-answer makes the server close the connection.
        with closing(answer.rest), suppress(TimeoutError, Unfinished):
            await _send_rest(answer.rest, job, send)


async def _send_rest(rest: Spool, job: Job, send: Send) -> None:
    async for block in rest.blocks():
        if job.has_left:
            return
        async with asyncio.timeout(STALL_SECONDS):
            await send({"type": "http.response.body", "body": block, "more_body": True})
    await send({"type": "http.response.body"})
