import json
import time

import pytest

from accounts.core import counters
from accounts.models import MetricTotal
from casino.http.lanes import shedding
from casino.http.lanes.shares import Shares
from casino.partners.launches.cookies import Ticket
from tests.support.stack import wait_until


@pytest.fixture
def lane(house):
    """The lane of pages, whose only thread is taken."""
    house.ask("GET /first/?hold")
    wait_until(lambda: house.begun)
    lane = house.lanes["pages"]
    lane.longest_wait = lane.longest_lag = 60
    return lane


def paths_ever_begun(house, lane):
    lane.longest_wait = lane.longest_lag = lane.capacity = 60
    house.released.set()
    assert house.status("GET /last/") == 200
    return [environ["PATH_INFO"] for environ in house.begun]


def test_a_full_lane_says_so_at_once_in_the_form_that_was_asked_for(house, lane):
    lane.capacity = 1
    house.ask("GET /second/")
    wait_until(lane.__len__)

    for _ in range(2):  # The second time, each answer is one that was kept.
        api = house.ask("POST /api/v1/withdrawals/", "{}").getresponse()
        part = house.ask("GET /tables/a/state/", **{"HX-Request": "true"}).getresponse()
        page = house.ask("GET /wallet/").getresponse()
        for answer in (api, part, page):
            marks = answer.headers["Retry-After"], answer.headers["X-Casino-Answer"]
            assert (answer.status, *marks) == (503, "1", "1")
        assert api.headers["Content-Type"] == "application/problem+json"
        assert json.load(api)["code"] == "overloaded"
        assert part.read().startswith(b'<p class="notice error" role="alert" data-code="overloaded"')
        assert b"<h1>" in page.read()

    assert paths_ever_begun(house, lane) == ["/first/", "/second/", "/last/"]


def test_a_lane_that_is_far_behind_refuses_newcomers(house, lane):
    house.ask("GET /second/")
    wait_until(lane.__len__)
    lane.longest_lag = 0

    assert house.status("GET /third/") == 503
    assert paths_ever_begun(house, lane) == ["/first/", "/second/", "/last/"]


def test_a_request_that_waits_too_long_is_answered_though_no_thread_is_free(house, lane):
    lane.longest_wait = 0.05

    assert house.status("POST /second/") == 503
    assert paths_ever_begun(house, lane) == ["/first/", "/last/"]


def test_a_request_whose_client_has_left_is_never_begun(house, lane):
    link = house.ask("POST /second/", "bet")
    wait_until(lane.__len__)
    link.close()

    wait_until(lambda: not len(lane), seconds=30)
    assert paths_ever_begun(house, lane) == ["/first/", "/last/"]


def test_nor_is_one_that_a_worker_has_taken_but_not_yet_run(house, lane):
    links = [house.ask(f"POST /{name}/") for name in ("leaves", "stays")]
    wait_until(lambda: len(lane) == 2)
    leaves, stays = sorted(lane.take(5, 0), key=lambda job: job.scope["path"])
    links[0].close()
    wait_until(lambda: not leaves.is_wanted)

    for job in (leaves, stays, stays):
        job.run(house.django)

    assert links[1].getresponse().status == 200
    assert paths_ever_begun(house, lane) == ["/first/", "/stays/", "/last/"]


def test_a_request_is_stamped_when_its_last_byte_comes_not_when_its_turn_does(house, lane):
    link = house.ask("POST /second/", **{"Content-Length": "2"})
    link.send(b"a")
    assert house.status("GET /livez") == 200
    before = time.monotonic()
    link.send(b"b")
    arrived = wait_until(lane.oldest_arrival)
    assert before <= arrived <= time.monotonic()

    paths_ever_begun(house, lane)
    assert (house.begun[1]["casino.arrived"], house.begun[1]["wsgi.input"].read()) == (arrived, b"ab")
    assert lane.oldest_arrival() is None


def test_shedding_is_counted_and_logged_sparingly(house, lane, db, client, settings, caplog, monkeypatch):
    monkeypatch.setattr(shedding, "_next_log_at", {})
    monkeypatch.setattr(shedding, "LOG_EVERY_SECONDS", 3600)
    settings.CASINO_METRICS_TOKEN = "scraper"
    counters.publish()
    MetricTotal.objects.all().delete()
    lane.capacity = 0

    assert [house.status("GET /wallet/") for _ in range(3)] == [503] * 3

    counters.publish()
    metrics = client.get("/metrics", headers={"Authorization": "Bearer scraper"}).text
    assert 'casino_shed_requests_total{lane="pages",reason="full"} 3.0' in metrics
    assert 'casino_refusals_total{code="overloaded"} 3.0' in metrics
    assert caplog.text.count("The pages lane is turning requests away") == 1


@pytest.mark.parametrize(
    ("path", "header", "one", "same", "other"),
    [
        ("/api/v1/rounds/1/bets/", "Authorization", "Token a", "token  a", "Token b"),
        ("/tables/a/bets/", "Cookie", "sessionid=a", "x=1; sessionid=a; other-sessionid=2", "sessionid=b"),
        ("/tables/a/bets/", "Cookie", "launch_login=a", "__Host-launch_login=a", "plain_launch_login=b"),
    ],
)
def test_one_caller_gets_only_a_share_of_a_lane_for_play(house, path, header, one, same, other):
    house.lanes["shared"].shares = Shares(1)
    first = house.ask(f"POST {path}?hold", **{header: one})
    wait_until(lambda: house.begun)

    assert house.ask(f"POST {path}", **{header: same}).getresponse().status == 503
    waiting = house.ask(f"POST {path}", **{header: other})
    wait_until(house.lanes["shared"].__len__)
    house.released.set()
    assert [link.getresponse().status for link in (first, waiting)] == [200, 200]
    assert house.ask(f"POST {path}", **{header: one}).getresponse().status == 200


def test_only_a_launched_players_partner_frames_the_busy_page_which_is_in_their_language(house):
    house.lanes["pages"].capacity = 0
    ticket = Ticket(1, 1, ["https://acme.example"]).signed()
    held = f"launch_ticket={ticket}; launch_django_language=zh-hant"

    def busy(path, cookie="", **headers):
        answer = house.ask(f"GET {path}", Cookie=cookie, **headers).getresponse()
        framers = answer.headers["Content-Security-Policy"].removeprefix("frame-ancestors ")
        return framers, answer.headers["Refresh"], b'<html lang="zh-han' in answer.read().lower()

    assert busy("/wallet/", held) == ("https://acme.example", None, True)
    secure = {"X-Forwarded-Proto": "https"}
    assert busy("/wallet/", f"__Host-launch_ticket={ticket}", **secure) == (
        "https://acme.example",
        None,
        False,
    )
    for path, cookie in [("/wallet/", ""), ("/wallet/", "launch_ticket=forged"), ("/admin/", held)]:
        assert busy(path, cookie) == ("'none'", None, False)
    assert busy("/launch/key/") == ("*", "3", False)
