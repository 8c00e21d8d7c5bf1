"""The nginx example in front of the site. `scripts/benchmark proxy` takes it to thousands of pages."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from django.conf import settings

from casino.http.live import app
from tests.support.example_proxy import example_proxy, visitors_addresses
from tests.support.stack import wait_until

PAGES = 550
"""nginx's default limits on connections and on open files each stop it short of 512."""


def test_more_live_pages_stay_open_than_nginxs_defaults_allow(site, cast, client, monkeypatch):
    monkeypatch.setattr(app, "STREAMS_PER_USER", PAGES)
    client.force_login(cast.player)
    login = {"Cookie": f"{settings.SESSION_COOKIE_NAME}={client.cookies[settings.SESSION_COOKIE_NAME].value}"}
    with example_proxy(urlsplit(site).port) as proxy, ThreadPoolExecutor(8) as visitors:
        streams = list(visitors.map(lambda _: proxy.watch("/lobby/events/", login), range(PAGES)))
        assert streams.count(None) == 0
        assert proxy.get("/", login).status == 200


def test_visitors_keep_their_own_addresses_and_a_launch_stays_out_of_the_log(site):
    addresses = visitors_addresses()
    with example_proxy(urlsplit(site).port) as proxy:
        for address in addresses:
            assert proxy.get("/healthz", {}, host=address).status == 200
        wait_until(lambda: proxy.access_log.read_text().count("\n") == len(addresses))
        assert {json.loads(line)["client"] for line in proxy.access_log.read_text().splitlines()} == {
            *addresses
        }
        assert proxy.get("/launch/a-secret/", {}).status == 404
        wait_until(lambda: '"/launch/"' in proxy.access_log.read_text())
        assert "a-secret" not in proxy.access_log.read_text()
