"""The event loop's side: queue each request, watch for its client leaving, and send its answer."""

import asyncio
import threading

from casino.http.bodies import Message, Receive, Send
from casino.http.lanes import routes
from casino.http.lanes.job import Answer, Django, Job
from casino.http.lanes.lane import Lane
from casino.http.lanes.shedding import shed
from casino.http.lanes.spool import Unfinished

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
        with lane.shares.place_for(scope) as has_place:
            job = Job(scope, request.get("body", b""), lane.longest_wait)
            if not (has_place and lane.offer(job)):
                return await shed(lane, "full", scope, send)
            return await _answer(job, lane, receive, send)


async def _answer(job: Job, lane: Lane, receive: Receive, send: Send) -> None:
    watch = asyncio.create_task(_watch(job, lane, receive))
    try:
        if answer := await job.answer:
            await _send(answer, job, lane, send)
        else:
            await shed(lane, "left" if job.has_left else "waited", job.scope, send)
    except asyncio.CancelledError:
        lane.withdraw(job)
        raise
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


async def _send(answer: Answer, job: Job, lane: Lane, send: Send) -> None:
    start = {"type": "http.response.start", "status": answer.status, "headers": answer.headers}
    if not answer.rest:
        await send(start)
        return await send({"type": "http.response.body", "body": answer.body})
    lane.spooled += 1
    try:
        await send(start)
        await _send_block(answer.body, send)
        async for block in answer.rest.blocks():
            if job.has_left:
                return None
            await _send_block(block, send)
        await send({"type": "http.response.body"})
    except (TimeoutError, Unfinished):
        pass  # The server closes a connection whose answer is left incomplete.
    finally:
        lane.spooled -= 1
        answer.rest.close()


async def _send_block(block: bytes, send: Send) -> None:
    async with asyncio.timeout(STALL_SECONDS):
        await send({"type": "http.response.body", "body": block, "more_body": True})
