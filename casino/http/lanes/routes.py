"""The lanes, and which request goes in which. Only the method and path count, since Django has yet to see it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from django.conf import settings

from casino.http.lanes import tables
from casino.http.lanes.job import Django
from casino.http.lanes.lane import Lane, one_at_a_time

SHARE = 64
"""The requests that one token or login may have unanswered in a lane for play."""
PARTNER_SHARE = 256
"""A partner's token speaks for all its players."""


class Staffed(NamedTuple):
    lane: Lane
    threads: int
    worker: Callable[[Lane, Django], None] = one_at_a_time


def lanes() -> list[Staffed]:
    """Each thread may hold a database connection, so the pool in casino/settings/services.py counts them."""
    each = max(settings.CASINO_BET_THREADS // 2, 1)
    return [
        Staffed(
            Lane("private", capacity=1000, longest_wait=2, longest_lag=0.5, share=SHARE),
            each,
            tables.in_groups,
        ),
        Staffed(
            Lane("shared", capacity=2000, longest_wait=8, share=SHARE),
            each,
            tables.in_groups_before_deadlines,
        ),
        Staffed(Lane("results", capacity=5000, longest_wait=10, share=SHARE), 1, tables.in_groups_giving_way),
        Staffed(Lane("dealer", capacity=200, longest_wait=8), 2),
        Staffed(Lane("partners", capacity=2000, longest_wait=8, share=PARTNER_SHARE), 2),
        Staffed(Lane("pages", capacity=2000, longest_wait=8, longest_lag=4), settings.CASINO_WEB_THREADS),
        Staffed(Lane("streams", capacity=5000, longest_wait=20), 1, tables.in_groups_giving_way),
        Staffed(Lane("passwords", capacity=100, longest_wait=20, longest_lag=10), 1),
        Staffed(Lane("downloads", capacity=50, longest_wait=20, share=10), 2),
        Staffed(Lane("probes", capacity=100, longest_wait=4), 1),
    ]


# The first that matches "METHOD path" decides.
_ROUTES = {
    "private": r"POST (/api/v1)?/tables/[^/]+/play/",
    "shared": r"POST (/tables|/api/v1/rounds)/[^/]+/(bets|take-back|squeeze)/",
    "results": r"GET /tables/[^/]+/(own|pulse)/",
    # A long statement must not hold up transfers.
    "partners": r"\w+ /api/v1/partner/(?!statement/).*",
    "streams": r"GET .*/events/",
    "dealer": r"\w+ /tables/[^/]+/console/.*"
    r"|POST /api/v1/(tables|rounds)/[^/]+/(sign-on|sign-off|new-shoe|open|close|cards|cut-card|void|correct)/",
    "passwords": r"POST /accounts/(login|signup|reauthenticate|password/(change|set|reset/key/[^/]+))/"
    r"|POST /accounts/invitation/[^/]+/"
    r"|POST /admin/(login|accounts/user/(add|[^/]+/password))/",
    "downloads": r"\w+ (/wallet/statement\.csv|.*/reports?/[^/]+/download/|/admin/accounts/auditevent/export/)"
    r"|GET /account/data\.json"
    r"|\w+ /api/v1/partner/statement/"
    r"|POST /admin/accounts/playerimport/.*"
    r"|POST /admin/accounts/wallet/[^/]+/export/",
    "probes": r"\w+ /(healthz|metrics)",
}
_ROUTER = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _ROUTES.items()))


def lane_for(method: str, path: str) -> str:
    found = _ROUTER.fullmatch(f"{method} {path}")
    return (found and found.lastgroup) or "pages"
