"""One fleet through every fault. `scripts/benchmark faults` does the same hundreds of times over."""

import json
import socket
from contextlib import closing, suppress
from http.client import HTTPConnection
from signal import SIGTERM

import httpx
from django.conf import settings

from casino.ops.local.ports import LOOPBACK
from tests.faults import audit
from tests.faults.clients import Crowd, Receipt
from tests.faults.fleet import NODES, PATIENCE_SECONDS, PROCESSES, Fleet
from tests.faults.receiver import DROPS, FAILS, HANGS
from tests.support.stack import wait_until
from tests.support.static_files import furnish

BET = {"bets": {"banker": "5.00"}}


def test_two_nodes_lose_each_part_and_stay_exact():
    with Fleet(moods=[FAILS, DROPS, HANGS]) as fleet:
        prepare_both_at_once(fleet)
        fleet.launch(*PROCESSES)
        fleet.await_ready("web a", "web b", "runner a", "runner b")
        with Crowd(fleet, seed=1, pause=0.5) as crowd:
            play_before_the_broker_is_up(fleet, crowd)
            lose_the_broker_and_the_database(fleet, crowd)
            freeze_and_fall_silent(fleet, crowd)
            lose_one_of_each(fleet, crowd)
            restart_gracefully(fleet, crowd)
            wait_until(lambda: audit.grouped_slips(fleet))
            wait_until(lambda: fleet.hurry_webhooks() or fleet.receiver.requests[HANGS])
            wait_until(lambda: crowd.partner.heard("bet.settled"))
            crowd.leave()
            audit.await_quiet(fleet, crowd)

            assert {what: found for what, found in audit.findings(fleet, crowd).items() if found} == {}

            break_every_promise(fleet, crowd)
            assert [what for what, found in audit.findings(fleet, crowd).items() if not found] == []


def prepare_both_at_once(fleet):
    for node in NODES:
        furnish(fleet.home(node))
    for warning in fleet.prepare():
        assert warning.startswith("Reports will wait")
        assert len(warning.splitlines()) == 1
    assert fleet.sql("SELECT DISTINCT count(*) FROM django_migrations GROUP BY app, name") == [(1,)]


def play_before_the_broker_is_up(fleet, crowd):
    report = crowd.ask_for_report()
    crowd.await_bets(crowd.private, 5)
    crowd.await_bets(crowd.shared, 2)
    assert fleet.sql("SELECT status FROM reports_report WHERE id = %s", report) == [("queued",)]
    fleet.start("redis")
    fleet.await_ready("worker a", "worker b", "beat a")


def lose_the_broker_and_the_database(fleet, crowd):
    crowd.ask_for_report("wallets", "xlsx")
    fleet.kill("redis", "postgres")
    fleet.start("redis")
    with httpx.Client(base_url=fleet.urls[0], timeout=PATIENCE_SECONDS, trust_env=False) as web:
        browser = fleet.logins["browser"]
        for answer in [
            once_let_in(web.get, "/", browser),
            once_let_in(web.get, settings.LOGIN_URL, browser),
            once_let_in(web.post, "/tables/shoe/play/", browser | {"HX-Request": "true"}),
            once_let_in(web.get, "/api/v1/wallet/", fleet.logins["visitor"]),
        ]:
            assert (answer.status_code, "Try again." in answer.text) == (503, True)
        with fleet.standby_promoted():
            wait_until(lambda: web.get("/tables/shoe/", headers=browser).is_success)
    crowd.await_bets(crowd.private, 5)
    assert fleet.sql("SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8)::int") == [(2,)]  # The timeline.


def once_let_in(send, path, headers):
    """The crowd's retries may fill a lane, which then turns a request away before it can miss the database."""
    return wait_until(lambda: "very busy" not in (answer := send(path, headers=headers)).text and answer)


def freeze_and_fall_silent(fleet, crowd):
    """While one node serves nobody, play goes on at the other."""
    a, b = fleet.urls
    for node, *parts in [(a, "web a", "runner a", "worker a", "beat a"), (b, "line b"), (a, "door a")]:
        with fleet.frozen(*parts):
            assert not serves(fleet, node)
            crowd.await_bets(crowd.private, 2)
    with fleet.frozen("postgres"):
        assert not serves(fleet, b)
    wait_until(lambda: serves(fleet, a, PATIENCE_SECONDS) and serves(fleet, b, PATIENCE_SECONDS))


def serves(fleet, node, within=0.3):
    with suppress(httpx.TimeoutException), httpx.Client(verify=False, trust_env=False) as web:
        return web.get(f"{node}/api/v1/wallet/", headers=fleet.logins["visitor"], timeout=within).is_success
    return False


def lose_one_of_each(fleet, crowd):
    crowd.ask_for_report("tables")
    fleet.kill("web a", "runner a", "worker a")
    crowd.ask_for_report("liability")
    crowd.await_bets(crowd.private, 5)
    settled = "SELECT count(*) FROM baccarat_round WHERE session_id IS NULL AND status = 'settled'"
    before = fleet.sql(settled)
    wait_until(lambda: fleet.hurry_dealing() or fleet.sql(settled) > before, PATIENCE_SECONDS)
    fleet.start("web a", "runner a", "worker a")


def restart_gracefully(fleet, crowd):
    """Node b stops during play, with a stream open and a bet on its way in."""
    port, body = fleet.ports["web b"], json.dumps(BET).encode()
    with (
        closing(HTTPConnection(LOOPBACK, port, timeout=PATIENCE_SECONDS)) as viewer,
        closing(HTTPConnection(LOOPBACK, port, timeout=PATIENCE_SECONDS)) as bettor,
    ):
        viewer.request("GET", "/tables/floor-1/events/", headers=fleet.logins["browser"])
        stream = viewer.getresponse()
        assert stream.readline() == b"retry: 1000\n"
        headers = {"Content-Type": "application/json", "Content-Length": len(body), "Expect": "100-continue"}
        headers |= fleet.logins["visitor"] | {"Idempotency-Key": "in flight"}
        bettor.request("POST", "/api/v1/tables/shoe/play/", headers=headers)
        assert bettor.sock.recv(1, socket.MSG_PEEK)  # "100 Continue": the server has taken the request up.
        crowd.ask_for_report("exceptions")

        fleet.ask_to_stop("web b", "runner b", "worker b")
        stream.read()  # It raises if the stream is cut, as it would be if the server had to give up on it.
        bettor.send(body)
        answer = bettor.getresponse()

        told = json.load(answer)
        if answer.status != 200:  # On a busy machine it may be turned away, which is still a whole answer.
            assert told["code"] == "overloaded"
            told = crowd.send(fleet.logins["visitor"], "tables/shoe/play/", BET, "in flight").json()
        crowd.private.append(Receipt.of(told))
    # uvicorn ends by passing the signal on to itself.
    assert [fleet.await_exit(f"{name} b") for name in ("web", "runner", "worker")] == [-SIGTERM, 0, 0]
    assert "timeout graceful shutdown exceeded" not in fleet.output("web b")
    fleet.start("web b")


def break_every_promise(fleet, crowd):
    """The control: each check must be able to fail."""
    fleet.ask_to_stop("runner a")
    wait_until(fleet.died)
    crowd.refused.append(key := "refused, yet stored")
    crowd.send(fleet.logins["visitor"], "tables/shoe/play/", BET, key)
    crowd.bet(fleet.logins["visitor"], "tables/shoe/play/", BET, crowd.private, deadline=0)
    crowd.bet(fleet.logins["visitor"], "tables/nowhere/play/", BET, crowd.private)
    crowd.partner.transfers["never sent"] = {"player": "member-1", "direction": "in", "amount": "0.01"}
    crowd.partner.events.append(crowd.partner.events[0])
    fleet.receiver.events.popitem()
    httpx.post(fleet.receiver.url, json={"id": "unsigned"}, verify=False, trust_env=False)
    crowd.reports.pop()
    [(name,)] = fleet.sql("SELECT file FROM reports_report WHERE id = %s", crowd.reports[0])
    (fleet.files / name).write_bytes(b"")
    (fleet.files / "half a report.csv").touch()
    fleet.sql(f"""
        SET session_replication_role = replica;
        DELETE FROM baccarat_bet WHERE id = {crowd.private[0].bet};
        UPDATE baccarat_bet SET settled_day = NULL, result = '', returned = 0, commission = 0
            WHERE id = {crowd.shared[0].bet};
        UPDATE baccarat_round SET position = position - 1 WHERE number = 2;
    """)
