from ipaddress import ip_network

import pytest


@pytest.fixture(autouse=True)
def _loopback_is_listed(settings):
    settings.CASINO_WEBHOOK_NETWORKS = [ip_network("127.0.0.1")]
