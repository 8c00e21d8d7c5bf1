"""Players, finance and a partner. They send each request again, with its key, until it has a final answer."""

import math
import random
import threading
import time
import uuid
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import cycle
from typing import NamedTuple

import httpx

from tests.faults.fleet import PATIENCE_SECONDS
from tests.faults.partner import Partner
from tests.support.stack import wait_until

PRIVATE_TABLES = ["shoe", "reshuffled"]
SHARED_TABLES = ["floor-1", "floor-2"]
TIMEOUTS_SECONDS = [1, 1, 4, 12]
"""An impatient client repeats a slip while its first copy is still under way, and a patient one hears `busy`."""
UNDECIDED = ("busy", "too_slow")
CLOCK_ERROR_SECONDS = 0.005


class Receipt(NamedTuple):
    """What a player was told of one bet. A shared round has no cards yet."""

    bet: int
    round: int
    spot: str
    stake: str
    cards: list[str] | None

    @classmethod
    def of(cls, round):
        bet = max(round["bets"], key=lambda bet: bet["id"])
        cards = sorted(round["player"] + round["banker"]) if round["status"] == "settled" else None
        return cls(bet["id"], round["id"], bet["spot"], bet["stake"], cards)


class Crowd:
    def __init__(self, fleet, *, seed, pause, reports_every=None):
        """Players bet together every `pause` seconds, so that their slips are taken in groups."""
        self.private, self.shared, self.reports = [], [], []
        self.refused = []
        """The keys of the slips that were refused for good."""
        self.accepted_late = []
        """The keys of the slips that were accepted, though first sent after their round's deadline."""
        self.surprises = []
        """Answers that no fault excuses."""
        self.repeats = []
        """Why each request was sent again."""
        self._fleet, self._pause = fleet, pause
        self._http = httpx.Client(
            trust_env=False, limits=httpx.Limits(max_connections=None, keepalive_expiry=2)
        )
        self._nodes, self.open_rounds = {}, {}
        self.leaving, self._abandoned = threading.Event(), threading.Event()
        tables = cycle(PRIVATE_TABLES + 2 * SHARED_TABLES)
        jobs = [
            (self._play, login, next(tables), random.Random(f"{seed} {number}"))
            for number, login in enumerate(fleet.logins["players"])
        ]
        jobs += [(self._watch, table) for table in SHARED_TABLES]
        self.partner = Partner(fleet, self)
        jobs += self.partner.jobs(seed, pause)
        if reports_every:
            jobs.append((self._keep_asking, reports_every, random.Random(seed)))
        self._threads = [threading.Thread(target=self._noting_errors, args=job) for job in jobs]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._abandoned.set()
        self.leave()
        self._http.close()

    def leave(self):
        """Everyone first gets the answer to the request in hand."""
        self.leaving.set()
        for thread in self._threads:
            thread.join()

    def await_bets(self, receipts, more):
        goal = len(receipts) + more
        wait_until(lambda: len(receipts) >= goal or self.surprises, PATIENCE_SECONDS)
        assert not self.surprises, self.surprises[:5]

    def ask_for_report(self, kind="sessions", format="csv"):
        today = datetime.now(UTC).date()
        period = {"from": str(today - timedelta(days=2)), "to": str(today)}
        body = period | {"kind": kind, "format": format}
        answer = self.send(self._fleet.logins["finance"], "reports/", body).raise_for_status()
        self.reports.append(report := answer.json()["id"])
        return report

    def bet(self, login, path, slip, receipts, *, twice=False, deadline=math.inf):
        is_late = time.time() > deadline + CLOCK_ERROR_SECONDS
        answer = self.send(login, path, slip, key := uuid.uuid4().hex)
        if answer.is_success:
            receipts.append(Receipt.of(answer.json()))
            if is_late:
                self.accepted_late.append(key)
            if twice and self.send(login, path, slip, key).json() != answer.json():
                self.surprises.append(f"{path} gave one key two answers")
        elif answer.json()["code"] == "betting_closed":
            self.refused.append(key)
        else:
            self.surprises.append(f"{path}: {answer.text}")

    def send(self, login, path, body=None, key=None):
        """A client changes node after each failure, and now and then without one."""
        headers, client = login | {"Idempotency-Key": key or uuid.uuid4().hex}, login["Authorization"]
        if client not in self._nodes or random.random() < 0.2:
            self._nodes[client] = random.randrange(2)
        give_up_at, pause = time.monotonic() + PATIENCE_SECONDS, 0.025
        while time.monotonic() < give_up_at and not self._abandoned.is_set():
            url = f"{self._fleet.urls[self._nodes[client]]}/api/v1/{path}"
            method, timeout = "POST" if body else "GET", random.choice(TIMEOUTS_SECONDS)
            try:
                answer = self._http.request(method, url, json=body, headers=headers, timeout=timeout)
            except httpx.TimeoutException:
                self.repeats.append("no answer")
            except httpx.TransportError:
                self.repeats.append("cut off")
            else:
                code = answer.json()["code"] if answer.is_error else ""
                if answer.status_code != 503 and code not in UNDECIDED:
                    return answer
                self.repeats.append(code)
            self._nodes[client] = 1 - self._nodes[client]
            time.sleep(pause := min(2 * pause, 0.5))
        raise TimeoutError(f"{path} got no final answer: {Counter(self.repeats)}")

    def _noting_errors(self, job, *arguments):
        try:
            job(*arguments)
        except Exception as error:
            self.surprises.append(repr(error))

    def _play(self, login, table, chance):
        last_round = None
        while not self.leaving.wait(-time.time() % self._pause):
            slip = {"bets": {chance.choice(["player", "banker"]): f"1.{chance.randint(10, 99)}"}}
            # A kill seldom falls between a commit and its answer, so some answers are treated as lost.
            twice = chance.random() < 0.1
            if table in PRIVATE_TABLES:
                self.bet(login, f"tables/{table}/play/", slip, self.private, twice=twice)
                continue
            round, deadline = self.open_rounds.get(table, (last_round, None))
            if round == last_round:
                continue
            if (
                deadline - time.time() < 2 * self._pause
            ):  # The last slip, right at the deadline or just after.
                time.sleep(max(0, deadline - time.time() + chance.uniform(-0.1, 0.03)))
                last_round = round
            self.bet(login, f"rounds/{round}/bets/", slip, self.shared, twice=twice, deadline=deadline)

    def _watch(self, table):
        """One client looks for the table's open round on behalf of all its players."""
        while not self.leaving.wait(0.2):
            answer = self.send(self._fleet.logins["visitor"], f"tables/{table}/")
            round = answer.raise_for_status().json()["round"]
            if round and round["status"] == "open":
                closes_at = round["closes_at"]  # None until the first bet.
                deadline = datetime.fromisoformat(closes_at).timestamp() if closes_at else math.inf
                self.open_rounds[table] = round["id"], deadline
            else:
                self.open_rounds.pop(table, None)

    def _keep_asking(self, seconds, chance):
        while not self.leaving.wait(chance.uniform(0, 2 * seconds)):
            kind = chance.choice(["sessions", "tables", "wallets", "liability", "exceptions"])
            self.ask_for_report(kind, chance.choice(["csv", "xlsx"]))
