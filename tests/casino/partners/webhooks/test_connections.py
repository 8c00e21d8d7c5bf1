import select
import socket
import ssl
from contextlib import closing
from ipaddress import ip_network

import pytest
import trustme
import uvloop

from casino.partners.webhooks import connections
from tests.support.webhooks import ACCEPTED, hang, receiver


def post(url, times=1):
    async def run():
        target = connections.Receiver(url)
        try:
            return [await target.post({}, b"{}") for _ in range(times)][-1]
        finally:
            target.close()

    return uvloop.run(run())


def drip(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    while not select.select([handler.connection], [], [], 0.02)[0]:
        handler.wfile.write(b"z")


def flood(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000000\r\n\r\n")
    for _ in range(1000):
        handler.wfile.write(b"z" * 65536)


def accept_and_close(handler):
    handler.wfile.write(ACCEPTED)
    handler.close_connection = True


def accept_as_http_1_0(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\nthanks")
    handler.close_connection = True


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (b"HTTP/1.1 103 Early Hints\r\n\r\n" + ACCEPTED, (204, "")),
        (b"HTTP/1.1 500 Oops\r\nContent-Length: 8\r\n\r\nno\0\n db.", (500, "It answered 500: no db.")),
        (
            b"HTTP/1.1 307 Moved\r\nLocation: /other\r\nContent-Length: 0\r\n\r\n",
            (307, "It answered 307, and redirects are not followed"),
        ),
        (b"220 mail\r\n", (None, "The connection ended without an HTTP answer")),
        (accept_as_http_1_0, (200, "")),
        (flood, (200, "")),
    ],
)
def test_each_kind_of_answer(answer, outcome):
    with receiver(answer) as server:
        assert post(server.url) == outcome
        assert server.requests.get(timeout=60)[0] == "/hook"
        assert server.requests.empty()


@pytest.mark.parametrize("answer", [hang, drip])
def test_an_answer_that_never_ends_is_given_up_on(answer, monkeypatch):
    async def run():
        with closing(connections.Receiver(server.url)) as target:
            await target.post({}, b"first")  # So that connecting takes none of the short deadline.
            monkeypatch.setattr(connections, "DEADLINE", 0.3)
            server.answer = answer
            return await target.post({}, b"second")

    with receiver() as server:
        assert uvloop.run(run()) == (None, "No answer within 0.3 seconds")
        assert [server.requests.get(timeout=60)[2] for _ in range(2)] == [b"first", b"second"]
        assert server.requests.empty()


@pytest.mark.parametrize(("answer", "opened"), [(ACCEPTED, 1), (accept_and_close, 3)])
def test_a_connection_is_kept_for_as_long_as_the_receiver_allows_and_no_proxy_is_used(
    answer, opened, monkeypatch
):
    with receiver(answer) as server, receiver() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        assert post(f"{server.url}?key=é", times=3) == (204, "")
        assert (server.connections, proxy.connections) == (opened, 0)
        assert server.requests.get()[0] == "/hook?key=%C3%A9"


def test_an_address_that_is_not_listed_is_never_connected_to(settings):
    settings.CASINO_WEBHOOK_NETWORKS = []
    with receiver() as server:
        for host in ("127.0.0.1", "localhost", "[::ffff:127.0.0.1]"):
            assert "is not in CASINO_WEBHOOK_NETWORKS" in post(server.url.replace("127.0.0.1", host)).problem
        assert server.connections == 0


def test_a_names_addresses_are_tried_in_turn_and_its_certificate_is_checked(settings, monkeypatch):
    authority, serving = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("hooks.test").configure_cert(serving)
    settings.CASINO_WEBHOOK_NETWORKS = [ip_network("127.0.0.1")]
    with receiver(tls=serving) as server, socket.socket() as deaf:
        port = server.server_port
        monkeypatch.setattr(connections, "_resolve", lambda host, port: ["127.0.0.1"])
        assert "certificate was refused" in post(f"https://hooks.test:{port}/").problem
        trusting = ssl.create_default_context()
        authority.configure_trust(trusting)
        monkeypatch.setattr(connections, "_tls", lambda: trusting)
        assert "Hostname mismatch" in post(f"https://other.test:{port}/").problem

        deaf.bind(("127.0.0.1", 0))
        tried, open_one = [], connections.Receiver._open

        async def first_is_deaf(self, address):
            tried.append(address)
            self._port = deaf.getsockname()[1] if len(tried) == 1 else port
            return await open_one(self, "127.0.0.1")

        settings.CASINO_WEBHOOK_NETWORKS = [ip_network("127.0.0.0/30")]
        monkeypatch.setattr(
            connections, "_resolve", lambda host, port: ["127.0.0.9", "127.0.0.2", "127.0.0.1"]
        )
        monkeypatch.setattr(connections.Receiver, "_open", first_is_deaf)
        assert post(f"https://hooks.test:{port}/") == (204, "")
        assert tried == ["127.0.0.2", "127.0.0.1"]
        assert server.requests.get()[1]["Host"] == f"hooks.test:{port}"
