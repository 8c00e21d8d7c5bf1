"""A bounded queue of requests, and the plain kind of worker that serves one."""

import math
import threading
from collections import OrderedDict

from casino.http.lanes.job import Django, Job
from casino.http.lanes.shares import Shares


class Lane:
    """First come, first served. The event loop adds jobs, and any thread may take them."""

    def __init__(
        self,
        name: str,
        capacity: int,
        longest_wait: float,
        longest_lag: float = math.inf,
        share: int | None = None,
    ) -> None:
        """While the oldest job has waited `longest_lag` seconds, new ones are refused rather than left to expire."""
        self.name = name
        self.shares = Shares(share)
        self.capacity = capacity
        self.longest_wait = longest_wait
        self.longest_lag = longest_lag
        # Answers in temporary files. They take up room too, or slow clients could fill the disk.
        self.spooled = 0
        self._waiting: OrderedDict[Job, None] = OrderedDict()
        self._changed = threading.Condition(threading.Lock())

    def __len__(self) -> int:
        return len(self._waiting)

    def offer(self, job: Job) -> bool:
        """Says whether there was room."""
        with self._changed:
            lag = job.arrived - next(iter(self._waiting), job).arrived
            if len(self._waiting) + self.spooled >= self.capacity or lag > self.longest_lag:
                return False
            self._waiting[job] = None
            self._changed.notify()
        return True

    def withdraw(self, job: Job) -> None:
        with self._changed:
            self._waiting.pop(job, None)
        job.drop()

    def take(self, most: int, timeout: float | None) -> list[Job]:
        """The oldest jobs that are still wanted, which may be none. A timeout of None waits for a job to come."""
        jobs: list[Job] = []
        with self._changed:
            self._changed.wait_for(self.__len__, timeout)
            while self._waiting and len(jobs) < most:
                job, _ = self._waiting.popitem(last=False)
                if job.is_wanted:
                    jobs.append(job)
                else:
                    job.drop()
        return jobs

    def oldest_arrival(self) -> float | None:
        """Of the jobs that no worker has taken, by `time.monotonic()`."""
        with self._changed:
            return min((job.arrived for job in self._waiting), default=None)


def one_at_a_time(lane: Lane, django: Django) -> None:
    while True:
        for job in lane.take(1, None):
            job.run(django)
