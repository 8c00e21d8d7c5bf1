"""The nginx files of deploy/, run with only their addresses, paths and number of workers changed."""

import http.client
import resource
import socket
import ssl
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import trustme

from casino.ops.local.ports import LOOPBACK, free_port
from tests.support.nginx import nginx
from tests.support.stack import CHECKOUT


class Proxy:
    def __init__(self, folder, cleanup):
        self.port = free_port()
        self.access_log = folder / "access.log"
        self.tls = ssl.create_default_context()
        self.patience_seconds = 120
        self._cleanup = cleanup

    def get(self, path, headers, host=LOOPBACK):
        """The answer, with its body unread. Its connection stays open as long as the proxy does."""
        visitor = http.client.HTTPSConnection(
            host, self.port, context=self.tls, timeout=self.patience_seconds
        )
        self._cleanup.callback(visitor.close)
        visitor.request("GET", path, headers={"Host": LOOPBACK, **headers})
        return visitor.getresponse()

    def watch(self, path, headers):
        """Open a live page's stream. Returns it once its first event has come, or None if it is turned away."""
        try:
            stream = self.get(path, headers)
            if stream.status == 200 and any(line.startswith(b"event:") for line in stream):
                return stream
        except (ConnectionError, TimeoutError, ssl.SSLError, http.client.HTTPException):
            pass
        return None


def visitors_addresses():
    """Loopback's, in each version of IP that this machine has."""
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return [LOOPBACK]
    return [LOOPBACK, "::1"]


def _changed(name, changes):
    text = (CHECKOUT / "deploy" / name).read_text()
    for old, new in changes.items():
        assert old in text, f"deploy/{name} no longer has {old!r}"
        text = text.replace(old, new)
    return text


@contextmanager
def example_proxy(casino_port, *, main=None):
    """`main` stands in for what nginx-main.conf has before its http block."""
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        proxy, authority = Proxy(folder, cleanup), trustme.CA()
        authority.configure_trust(proxy.tls)
        authority.issue_cert(LOOPBACK, "::1").private_key_and_cert_chain_pem.write_to_path(folder / "tls.pem")
        has_ipv6, plain_port = "::1" in visitors_addresses(), free_port()
        site = {
            "web:8000": f"{LOOPBACK}:{casino_port}",
            "listen 80": f"listen {LOOPBACK}:{plain_port}",
            "listen 443": f"listen {LOOPBACK}:{proxy.port}",
            "listen [::]:80": f"listen [::1]:{plain_port}" if has_ipv6 else "#",
            "listen [::]:443": f"listen [::1]:{proxy.port}" if has_ipv6 else "#",
            "/etc/nginx/tls/fullchain.pem": str(folder / "tls.pem"),
            "/etc/nginx/tls/privkey.pem": str(folder / "tls.pem"),
            "/var/log/nginx/access.log": str(proxy.access_log),
        }
        main = main or _changed("nginx-main.conf", {"processes auto": "processes 1"}).partition("\nhttp {")[0]
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        cleanup.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        # nginx starts with the usual limit on open files. This process then needs room for the visitors.
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, limits[1]))
        cleanup.enter_context(nginx(_changed("nginx.conf", site), main=main))
        room = 10_000 if limits[1] == resource.RLIM_INFINITY else min(10_000, limits[1])
        resource.setrlimit(resource.RLIMIT_NOFILE, (room, limits[1]))
        yield proxy
