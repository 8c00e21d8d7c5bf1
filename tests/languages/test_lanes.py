"""Languages through a real server and lane: in one group of bets, and in the answers that Django never sees."""

import re
import threading
from contextlib import ExitStack
from html import unescape
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
from django.core.wsgi import get_wsgi_application

from accounts.models import User
from baccarat.play import bets, private
from casino.http.bodies import WithWholeBodies
from casino.http.lanes import routes, tables
from casino.http.lanes.app import InLanes
from casino.http.lanes.lane import Lane
from casino.ops.local.ports import LOOPBACK
from tests.support.admin import office
from tests.support.serving import serving
from tests.support.stack import wait_until

CSRF = "a" * 32


class Server:
    """It has one lane of groups, whose one thread is held up until `release`, so that requests wait together."""

    def __init__(self):
        self.lane = Lane("private", capacity=10, longest_wait=60)
        self.held, self.release = threading.Event(), threading.Event()
        self.port, self.links, self._django = 0, ExitStack(), get_wsgi_application()

    def django(self, environ, start_response):
        self.held.set()
        self.release.wait(60)
        return self._django(environ, start_response)

    def ask(self, method, path, body=None, **headers):
        link = HTTPConnection(LOOPBACK, self.port, timeout=60)
        self.links.callback(link.close)
        link.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
        return link


@pytest.fixture
def server(transactional_db, monkeypatch):
    server = Server()
    monkeypatch.setattr(routes, "lanes", lambda: [routes.Staffed(server.lane, 1, tables.in_groups)])
    monkeypatch.setattr(routes, "lane_for", lambda method, path: "private")
    with serving(WithWholeBodies(InLanes(server.django)), lifespan="off") as server.port, server.links:
        server.ask("GET", "/api/v1/nowhere/")
        assert server.held.wait(60)
        yield server
        server.release.set()


def text_of(link):
    """With the escapes of its HTML, and of any JSON within that, undone."""
    text = unescape(link.getresponse().read().decode())
    return re.sub(r"\\u(\w{4})", lambda found: chr(int(found[1], 16)), text)


def test_each_player_in_a_group_is_answered_in_their_own_language(server, cast, monkeypatch):
    groups, take_all = [], bets.take_all
    monkeypatch.setattr(bets, "take_all", lambda tickets: groups.append(len(tickets)) or take_all(tickets))

    def bettor(name, stake, *, account="", cookie="", browser=""):
        player = cast.new_player(name)
        User.objects.filter(pk=player.pk).update(language=account)
        commitment = private.take_seat(player, cast.signature).shoe.commitment
        form = {"key": "k", "bet-banker": stake, "rules_version": 1, "commitment": commitment}
        login = office(player).cookies["sessionid"].value
        headers = {
            "Cookie": f"sessionid={login}; csrftoken={CSRF}; django_language={cookie}",
            "Content_Type": "application/x-www-form-urlencoded",
        }
        return lambda browser=browser: server.ask(
            "POST",
            "/tables/signature/play/",
            urlencode(form),
            **headers,
            X_CSRFToken=CSRF,
            HX_Request="true",
            Accept_Language=browser,
        )

    bettors = [
        bettor("by-browser", "10", browser="zh-CN"),
        bettor("english", "10"),
        bettor("by-account", "10", account="zh-hant", browser="zh-CN"),
        bettor("refused-by-cookie", "0.01", cookie="zh-hant"),
        bettor("refused-english", "0.01"),
        bettor("refused-in-myriads", "0.2万", browser="zh-CN"),
    ]
    links = [bet() for bet in bettors]
    wait_until(lambda: len(server.lane) == len(links))
    server.release.set()
    simplified, english, traditional, *refusals = map(text_of, links)

    assert groups == [len(links)]
    assert re.search('"verdict": ?"(.赢|和局)，. 点|"verdict": ?"和局，同为', simplified)
    assert re.search('"verdict": ?"(Player wins|Banker wins|Tie at)', english)
    assert re.search('"verdict": ?"(.贏，|和局，同為)', traditional)
    assert [
        re.search('"name": ?"(庄|莊|Banker)"', each)[1] for each in (simplified, english, traditional)
    ] == ["庄", "Banker", "莊"]
    assert [re.search(">(.+)<", each)[1] for each in refusals] == [
        "「莊」的最低注額為 US$1.00。",
        "The minimum on Banker is $1.00.",
        "余额不足：需要 US$2,000.00，现有 US$1,000.00。",
    ]
    # A repeat gets the same round, worded afresh.
    assert re.search('"name": ?"莊"', text_of(bettors[1]("zh-HK")))
    assert cast.signature.rounds.count() == 3


def test_a_request_that_is_turned_away_is_told_in_its_language(server):
    server.lane.capacity = 0
    simplified, traditional, english = "系统非常繁忙", "系統非常繁忙", "The casino is very busy"
    chosen = {"Cookie": "a=1; django_language=zh-hant", "Accept_Language": "zh-CN"}
    for _ in range(2):  # The second time, each answer is one that was kept.
        assert simplified in text_of(server.ask("GET", "/", Accept_Language="zh-CN"))
        assert english in text_of(server.ask("GET", "/"))
        assert traditional in text_of(server.ask("GET", "/", **chosen))
        assert simplified in text_of(server.ask("GET", "/api/v1/wallet/", **chosen))
        assert english in text_of(server.ask("GET", "/admin/", **chosen))


def test_a_body_that_is_too_large_is_refused_in_its_language(server, settings):
    size = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    page = text_of(server.ask("POST", "/", Content_Length=size + 1, Accept_Language="zh-TW"))
    assert "<h1>請求過大</h1>" in page
    assert f"請求過大，上限為 {size // 1024} KiB。" in page
