"""A network link on loopback: `python link.py PORT:TARGET ...` forwards each port to its target.

It is a process of its own, so that SIGSTOP silences it. It then forwards nothing and closes nothing, and after SIGCONT
it delivers all that it held, as TCP does when a route comes back.
"""

import asyncio
import sys
from contextlib import closing, suppress
from functools import partial

LOOPBACK = "127.0.0.1"

_tasks = set()  # The event loop holds a task only weakly.


async def _copy(source, sink):
    try:
        while data := await source.read(65536):
            sink.write(data)
            await sink.drain()
        sink.write_eof()
    except OSError:
        sink.close()


async def _forward(target, near_reader, near_writer):
    _tasks.add(task := asyncio.current_task())
    task.add_done_callback(_tasks.discard)
    with closing(near_writer), suppress(OSError):
        far_reader, far_writer = await asyncio.open_connection(LOOPBACK, target)
        with closing(far_writer):
            await asyncio.gather(_copy(near_reader, far_writer), _copy(far_reader, near_writer))


async def _serve(routes):
    for route in routes:
        port, target = map(int, route.split(":"))
        await asyncio.start_server(partial(_forward, target), LOOPBACK, port, backlog=1024)
    print("Forwarding", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(_serve(sys.argv[1:]))
