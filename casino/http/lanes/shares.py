"""No one token or login may fill a lane. The rate limits cannot see to that, since they apply only after the wait.

Nothing here checks the token or login, so a flood of made-up ones is for a proxy to limit by address.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from casino.http.bodies import Message


class Shares:
    """Counts each caller's unanswered requests, on the event loop. All who give no token or login count as one."""

    def __init__(self, most: int | None) -> None:
        self._most = most
        self._unanswered: Counter[bytes] = Counter()
        own = re.escape(settings.SESSION_COOKIE_NAME).encode()
        # A partner's player has a cookie of another name: see casino.partners.launches.cookies.
        self._login = re.compile(rb"(?:.*;)?\s*(?:%s|(?:__Host-|plain_)?launch_login)=([^;]*)" % own)

    @contextmanager
    def place_for(self, scope: Message) -> Iterator[bool]:
        """Gives whether the caller is within their share."""
        if self._most is None:
            yield True
            return
        caller = self._caller(scope)
        self._unanswered[caller] += 1
        try:
            yield self._unanswered[caller] <= self._most
        finally:
            self._unanswered[caller] -= 1
            if not self._unanswered[caller]:
                del self._unanswered[caller]

    def _caller(self, scope: Message) -> bytes:
        headers: dict[bytes, bytes] = dict(scope["headers"])
        if scope["path"].startswith("/api/"):
            return b"".join(headers.get(b"authorization", b"").split()[1:])
        login = self._login.match(headers.get(b"cookie", b""))
        return login[1] if login else b""
