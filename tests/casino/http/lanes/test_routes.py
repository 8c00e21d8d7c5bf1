import runpy

import pytest
from django.urls import resolve

from casino.http.lanes import routes
from casino.settings import services
from tests.support.stack import wait_until

REQUESTS = {
    "private": ["POST /tables/a/play/", "POST /api/v1/tables/a/play/"],
    "shared": [
        f"POST {place}/{verb}/"
        for place in ("/tables/a", "/api/v1/rounds/1")
        for verb in ("bets", "take-back", "squeeze")
    ],
    "dealer": [
        "POST /tables/a/console/card/",
        "GET /tables/a/console/state/",
        *(f"POST /api/v1/tables/a/{verb}/" for verb in ("open", "new-shoe")),
        *(f"POST /api/v1/rounds/1/{verb}/" for verb in ("close", "cards", "cut-card", "void")),
    ],
    "results": ["GET /tables/a/own/", "GET /tables/a/pulse/"],
    "pages": ["GET /tables/a/state/", "GET /accounts/login/", "GET /tables/play/"],
    "partners": ["POST /api/v1/partner/transfers/", "GET /api/v1/partner/players/events/"],
    "streams": ["GET /live/events/", "GET /tables/a/console/events/"],
    "passwords": [
        *(f"POST /accounts/{page}/" for page in ("login", "signup", "reauthenticate", "password/change")),
        "POST /accounts/password/reset/key/1-set-password/",
        *(f"POST /admin/{page}/" for page in ("login", "accounts/user/add", "accounts/user/1/password")),
    ],
    "downloads": [
        "GET /wallet/statement.csv",
        "GET /api/v1/partner/statement/",
        "GET /api/v1/reports/1/download/",
        "GET /admin/reports/report/1/download/",
        "GET /admin/accounts/auditevent/export/",
    ],
    "probes": ["GET /healthz", "GET /metrics"],
}


@pytest.mark.parametrize("lane", REQUESTS)
def test_each_real_address_has_its_lane(lane):
    for request in REQUESTS[lane]:
        method, path = request.split()
        assert resolve(path).func.__name__ != "catch_all_view", path
        assert routes.lane_for(method, path) == lane, request


def test_the_pool_has_a_connection_for_every_thread():
    # Read afresh, since the tests enlarge their own pool.
    pool = runpy.run_path(services.__file__)["DATABASES"]["default"]["OPTIONS"]["pool"]
    assert sum(staffed.threads for staffed in routes.lanes()) < pool["max_size"]


@pytest.mark.parametrize("stuck", ["passwords", "downloads", "streams", "pages", "shared"])
def test_a_stuck_lane_holds_up_no_other(house, stuck):
    held = [house.ask(f"{REQUESTS[stuck][0]}?hold") for _ in range(4)]
    wait_until(lambda: len(house.lanes[stuck]) and len(house.lanes[stuck]) + len(house.begun) == 4)

    others = [requests[-1] for lane, requests in REQUESTS.items() if lane != stuck]
    assert {house.status(request) for request in others} == {200}

    assert len(house.lanes[stuck])
    house.released.set()
    assert [link.getresponse().read() for link in held] == [b"done"] * 4


def test_livez_needs_no_thread(house):
    for requests in REQUESTS.values():
        for _ in range(4):
            house.ask(f"{requests[0]}?hold")
    wait_until(lambda: len(house.begun) == sum(staffed.threads for staffed in routes.lanes()))

    assert house.status("GET /livez") == 200
    assert "/livez" not in [environ["PATH_INFO"] for environ in house.begun]
