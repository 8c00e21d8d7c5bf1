"""Every process of a casino, through PgBouncer in transaction mode and then through a failover.

Each of the two servers has a PgBouncer of its own. The standby is also the reports' replica.
"""

import json
import time
import uuid
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import httpx
import psycopg

from tests.cluster.support import frozen
from tests.support.pgbouncer import pgbouncer
from tests.support.stack import Stack, wait_until
from tests.support.standby import ask, both_hosts
from tests.support.static_files import furnish

SLIP = {"bets": {"player": "1.00"}}
BUILD = "from tests.cluster.population import build; build()"
LISTENERS = "SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'LISTEN %'"
JOBS_SENT = "SELECT last_value FROM pgmq.q_celery_msg_id_seq"


class Visitor:
    def __init__(self, http, logins):
        self.http, self.logins = http, logins

    def get(self, who, path):
        return self._answered("GET", path, self.logins[who]).raise_for_status()

    def post(self, who, path, body, key=None):
        headers = self.logins[who] | {"Idempotency-Key": key or uuid.uuid4().hex}
        return self._answered("POST", f"/api/v1/{path}", headers, json=body)

    def _answered(self, method, path, headers, **more):
        """Asks again after a 503, as a client should, unless a lock was the reason."""

        def attempt():
            answer = self.http.request(method, path, headers=headers, **more)
            return (answer.status_code != 503 or '"busy"' in answer.text) and answer

        return wait_until(attempt)

    def see_a_shared_round(self):
        """Needs the runner, and live events."""
        with self.http.stream("GET", "/tables/floor/events/", headers=self.logins["browser"]) as stream:
            lines = stream.raise_for_status().iter_lines()
            assert any(line.startswith("data:") for line in lines)
            bet = wait_until(self._bet_on_the_floor)
            path = f"/api/v1/rounds/{bet['id']}/"
            wait_until(lambda: self.get("player", path).json()["status"] == "settled")
            deadline = time.monotonic() + 90
            while '"status":"settled"' not in next(lines):
                assert time.monotonic() < deadline

    def _bet_on_the_floor(self):
        round = self.get("player", "/api/v1/tables/floor/").json()["round"]
        if round and round["status"] == "open":
            answer = self.post("player", f"rounds/{round['id']}/bets/", SLIP)
            assert answer.status_code < 500, answer.text
            return answer.is_success and answer.json()
        return None

    def report(self):
        """Needs the queue and a worker."""
        today = datetime.now(UTC).date()
        body = {"kind": "sessions", "from": str(today - timedelta(days=2)), "to": str(today), "format": "csv"}
        path = f"/api/v1/reports/{self.post('finance', 'reports/', body).raise_for_status().json()['id']}/"
        wait_until(lambda: self.get("finance", path).json()["status"] in ("done", "failed"))
        return self.get("finance", f"{path}download/").text


def test_a_casino_behind_pgbouncer_rides_through_a_failover(pair):
    first, second = pair
    with ExitStack() as running:
        poolers = [running.enter_context(pgbouncer(server.url)) for server in pair]
        env = {
            "DATABASE_URL": both_hosts(*poolers),
            "DATABASE_DIRECT_URL": both_hosts(first.url, second.url),
            "DATABASE_REPLICA_URL": second.url,
            "CASINO_PREPARED_STATEMENTS": "false",
            "CASINO_API_RATE": "1000/s",
        }
        casino = Stack(demo=False, env=env)
        furnish(casino.home)
        running.enter_context(casino)
        logins = json.loads(casino.run("shell", "--no-imports", "-c", BUILD).stdout)
        http = running.enter_context(httpx.Client(base_url=casino.url, timeout=90, trust_env=False))
        visitor = Visitor(http, logins)

        played = visitor.post("player", "tables/own/play/", SLIP, "before").raise_for_status().json()
        visitor.see_a_shared_round()
        assert ask(first.url, LISTENERS)
        assert "player1" in visitor.report()
        assert "is read from the primary" not in casino.output
        for who, path in [
            ("browser", "/tables/own/"),
            ("browser", "/wallet/statement.csv"),
            ("admin", "/admin/"),
        ]:
            assert visitor.get(who, path).text
        casino.run("backup", "casino.zip")
        # No client has left anything in a session for the next one.
        assert ask(poolers[0], "SHOW TimeZone") == "Asia/Tokyo"
        assert ask(poolers[0], "SHOW idle_in_transaction_session_timeout") == "0"

        with psycopg.connect(first.url) as blocker:
            blocker.execute("SELECT FROM accounts_wallet FOR UPDATE")
            assert visitor.post("player", "tables/own/play/", SLIP).json()["code"] == "busy"

        with frozen(first):
            second.promote()
            assert visitor.post("player", "tables/own/play/", SLIP, "before").json() == played
            visitor.post("player", "tables/own/play/", SLIP).raise_for_status()
            assert ask(poolers[1], "SHOW lock_timeout") == "3s"
            visitor.see_a_shared_round()
            assert ask(second.url, LISTENERS)
            assert "player1" in visitor.report()
            sent = ask(second.url, JOBS_SENT)
            wait_until(lambda: ask(second.url, JOBS_SENT) > sent)  # Only beat sends any now.
            casino.run("reconcile")
        assert "starting it again" not in casino.output
