"""What a request looks like to Django, and how its answer gets back."""

import threading
from http.client import IncompleteRead

import pytest
from django.db import OperationalError

from casino.http.lanes import app
from tests.support.stack import wait_until

DOWNLOAD = "GET /wallet/statement.csv"
# Far more than the sockets' buffers hold.
BLOCKS = [bytes([number]) * 100_003 for number in range(160)]


def test_headers_are_joined_and_cannot_pose_as_a_proxys(house):
    headers = {"Cookie": "a=1", "cookie": "b=2", "X_Forwarded_Proto": "https", "Content-Type": "text/plain"}
    house.ask("POST /caf%C3%A9/?a=%20", "x", **headers).getresponse().read()

    [environ] = house.begun
    assert environ["PATH_INFO"].encode("latin-1").decode() == "/café/"
    facts = [environ[name] for name in ("HTTP_COOKIE", "QUERY_STRING", "CONTENT_TYPE", "REMOTE_ADDR")]
    assert facts == ["a=1; b=2", "a=%20", "text/plain", "127.0.0.1"]
    assert "HTTP_X_FORWARDED_PROTO" not in environ


def test_stalled_downloads_hold_no_thread_and_still_arrive_whole(house):
    closed = []

    class Download(list):
        def close(self):  # This is where Django gives its database connection back.
            closed.append(self)

    house.body = lambda: Download(BLOCKS)
    stalled = [house.ask(DOWNLOAD) for _ in range(4)]

    wait_until(lambda: len(closed) == 4)

    lane = house.lanes["downloads"]
    lane.capacity = wait_until(lambda: lane.spooled == 4 and 4)
    assert house.status(DOWNLOAD) == 503
    assert all(link.getresponse().read() == b"".join(BLOCKS) for link in stalled)
    wait_until(lambda: not lane.spooled)


def test_a_client_that_reads_nothing_is_cut_off(house, monkeypatch):
    monkeypatch.setattr(app, "STALL_SECONDS", 0.05)
    house.body = lambda: BLOCKS
    answer = house.ask(DOWNLOAD).getresponse()

    wait_until(lambda: not house.lanes["downloads"].spooled)

    with pytest.raises(IncompleteRead):
        answer.read()


def test_a_download_stops_being_made_once_its_client_has_left(house):
    made, left, ended = [], threading.Event(), threading.Event()

    def download():
        try:
            yield from BLOCKS
            left.wait(60)
            for block in BLOCKS:
                made.append(block)
                yield block
        finally:
            ended.set()

    house.body = download
    link = house.ask(DOWNLOAD)
    link.getresponse()
    link.close()
    wait_until(lambda: not house.lanes["downloads"].spooled)
    left.set()

    assert ended.wait(60)
    assert len(made) <= 1


@pytest.mark.parametrize("blocks", [1, 20], ids=["early", "late"])
def test_a_download_that_breaks_off_never_looks_whole(house, blocks):
    def download():
        yield from BLOCKS[:blocks]
        raise OperationalError("the connection is lost")

    house.body = download
    answer = house.ask("GET /on-the-only-thread/").getresponse()

    if blocks == 1:
        assert answer.status == 503
    else:
        with pytest.raises(IncompleteRead):
            answer.read()
    house.body = list
    assert house.status("GET /on-the-only-thread/") == 200
