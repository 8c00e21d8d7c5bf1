"""Real HTTP to the lanes, with a stand-in for Django that the test can hold up."""

import threading
from contextlib import ExitStack
from http.client import HTTPConnection

import pytest

from casino.http.answer_mark import WithAnswerMark
from casino.http.bodies import WithWholeBodies
from casino.http.lanes import routes
from casino.http.lanes.app import InLanes
from casino.http.lanes.lane import one_at_a_time
from casino.monitoring.health import WithLiveness
from casino.ops.local.ports import LOOPBACK
from tests.support.serving import serving


class House:
    def __init__(self):
        self.begun, self.released = [], threading.Event()
        self.body = lambda: [b"done"]
        self.application = InLanes(self.django)
        self.lanes = self.application.lanes
        self.port, self.links = 0, ExitStack()

    def django(self, environ, start_response):
        self.begun.append(environ)
        if environ["QUERY_STRING"] == "hold":
            self.released.wait(60)
        start_response("200 OK", [])
        return self.body()

    def ask(self, request, body=None, **headers):
        """Sends "METHOD path" and returns the connection, without waiting for the answer."""
        link = HTTPConnection(LOOPBACK, self.port, timeout=60)
        self.links.callback(link.close)
        link.request(*request.split(), body, headers)
        return link

    def status(self, request):
        with self.ask(request).getresponse() as answer:
            return answer.status


@pytest.fixture
def house(settings, monkeypatch):
    settings.CASINO_WEB_THREADS = 1
    plain = [staffed._replace(worker=one_at_a_time) for staffed in routes.lanes()]
    monkeypatch.setattr(routes, "lanes", lambda: plain)
    house = House()
    application = WithAnswerMark(WithLiveness(WithWholeBodies(house.application)))
    with serving(application, lifespan="off") as house.port, house.links:
        yield house
        house.released.set()
