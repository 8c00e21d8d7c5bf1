"""Django runs on two sets of threads: a small one for bets, and one for everything else.

Downloads and password checks then never hold up a bet. Bets also go faster on few threads, since one that holds
a table's lock must compete for the GIL after each statement.
"""

from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings

BET_PATHS = ("/play/", "/bets/")


class InLanes:
    def __init__(self, django: Any) -> None:
        self._bets = WSGIMiddleware(django, workers=settings.CASINO_BET_THREADS)
        self._rest = WSGIMiddleware(django, workers=settings.CASINO_WEB_THREADS)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        is_bet = scope["method"] == "POST" and scope["path"].endswith(BET_PATHS)
        await (self._bets if is_bet else self._rest)(scope, receive, send)
