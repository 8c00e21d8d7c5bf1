"""Bodies and streams, over real HTTP to a server in this process."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
import uvicorn

from accounts.identity import tokens
from baccarat.views import events
from casino.http import bodies
from casino.http.live import app, hub, topic
from casino.ops.local.ports import LOOPBACK
from tests.support.stack import wait_until


@pytest.fixture
def site(transactional_db):
    from casino.server import application

    with socket.create_server((LOOPBACK, 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(application, log_config=None, ws="none"))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            url = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def first_line(site, head):
    """The answer to a request whose body never comes."""
    with socket.create_connection((LOOPBACK, site.base_url.port), timeout=60) as link:
        link.sendall(b"POST /api/v1/withdrawals/ HTTP/1.1\r\nHost: localhost\r\n%s\r\n\r\n" % head)
        return link.recv(12)


def test_bodies_and_racing_requests(site, cast, settings, monkeypatch):
    site.headers = {"Authorization": f"Token {tokens.make(cast.player, 'Bot')}", "Idempotency-Key": "1"}
    site.headers["Content-Type"] = "application/json"
    padding = b" " * (settings.DATA_UPLOAD_MAX_MEMORY_SIZE - 15)

    fits = site.post("/api/v1/withdrawals/", content=iter([b'{"amount":', padding, b'"10"}']))
    assert (fits.status_code, fits.json()["amount"]) == (201, "10.00")
    too_large = site.post("/api/v1/withdrawals/", content=iter([b'{"amount":', padding, b'"100"}']))
    assert (too_large.status_code, too_large.json()["code"]) == (413, "too_large")
    assert "the limit is 256 KiB" in site.post("/accounts/login/", content=padding * 2).text
    assert first_line(site, b"Content-Length: 999999999") == b"HTTP/1.1 413"
    with monkeypatch.context() as patch:
        patch.setattr(bodies, "PATIENCE_SECONDS", 0)
        assert first_line(site, b"Content-Length: 10") == b"HTTP/1.1 408"

    upload, large = "/admin/accounts/playerimport/add/", padding * 2
    assert site.post(upload, content=large).status_code == 413
    site.cookies[settings.SESSION_COOKIE_NAME] = "any"
    assert site.post(upload, content=large).status_code == 403  # It reached Django, which wants a CSRF token.
    assert site.post("/admin/accounts/user/add/", content=large).status_code == 413
    assert "the limit is 8448 KiB" in site.post(upload, content=large * 17).text
    with monkeypatch.context() as patch:
        patch.setattr(bodies, "UPLOADS_AT_ONCE", 0)
        assert site.post(upload, content=large).status_code == 503
    site.cookies.clear()

    settings.CASINO_API_RATE = (5, 86400)
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda _: site.get("/api/v1/wallet/").status_code, range(12))
    assert sorted(answers) == [200] * 5 + [429] * 7


def test_streams_are_framed_and_limited(site, cast, client, monkeypatch):
    monkeypatch.setattr(app, "STREAMS_PER_USER", 2)
    monkeypatch.setattr(app, "STREAMS_PER_ADDRESS", 1)
    monkeypatch.setattr(events, "render", lambda subject: {"sign": "A\n\nevent: forged\rdata: B\r\nC"})
    client.force_login(cast.player)
    player = {"Cookie": f"sessionid={client.cookies['sessionid'].value}"}

    with ExitStack() as streams:

        def watch(headers=None):
            return streams.enter_context(site.stream("GET", "/lobby/events/", headers=headers))

        answers = [watch(player), watch(player), watch(player), watch(), watch()]
        assert [answer.status_code for answer in answers] == [200, 200, 429, 200, 429]
        assert answers[2].headers["Retry-After"] == "5"
        assert not [name for name in answers[0].headers if name.startswith("x-live")]
        lines = answers[0].iter_lines()
        assert next(lines) == "retry: 1000"
        assert "event: sign" in lines
        assert list(iter(lines.__next__, "")) == [
            f"data: {text}" for text in ("A", "", "event: forged", "data: B", "C")
        ]
        answers[1].close()
        assert wait_until(lambda: watch(player).status_code == 200)


def test_a_page_is_rendered_once_for_each_language_and_not_each_viewer(site, cast, monkeypatch):
    monkeypatch.setattr(topic, "HEARTBEAT_SECONDS", 600)
    _, rendered, render = cast.studio, [], events.render
    monkeypatch.setattr(
        events, "render", lambda subject: rendered.append(subject.languages) or render(subject)
    )
    # Connecting the listener redraws every page, at a moment that the test cannot know.
    monkeypatch.setattr(hub.Hub, "_refresh_all", lambda self: None)

    with ExitStack() as streams:
        for language, words in [("en", "Bets open"), ("zh-hans", "下注中")] * 3:
            lines = streams.enter_context(site.stream("GET", f"/lobby/events/?lang={language}")).iter_lines()
            streams.callback(lines.close)
            assert any(words in line for line in lines)
    assert rendered == [("en",), ("zh-hans",)]


def test_a_shared_stream_labels_its_events_and_counts_each_subject(site, monkeypatch):
    monkeypatch.setattr(app, "STREAMS_PER_ADDRESS", 2)
    monkeypatch.setattr(events, "render", lambda subject: {"page": subject.page})
    watch = {"watch": ["/tables/nowhere/events/", "/lobby/events/"]}
    with site.stream("GET", "/live/events/", params=watch) as answer:
        assert not [name for name in answer.headers if name.startswith("x-live")]
        lines = answer.iter_lines()
        assert [list(iter(lines.__next__, "")) for _ in range(3)] == [
            ["retry: 1000"],
            ["id: 0", "event: refused", "data: "],
            ["id: 1", "event: page", "data: lobby"],
        ]
        refused = site.get("/lobby/events/")
        assert (refused.status_code, refused.headers["X-Casino-Answer"]) == (429, "1")
