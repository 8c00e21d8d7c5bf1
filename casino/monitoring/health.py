"""What a load balancer or a container's supervisor asks a web server."""

from collections.abc import Awaitable, Callable
from typing import Any

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from casino.http.bodies import Message, Receive, Send, fields_of
from casino.http.errors import unavailable
from casino.monitoring import metrics
from casino.ops.database.upgrades import migrations_are_waiting
from casino.ops.database.writable import require_writable

View = Callable[[HttpRequest], HttpResponse]


class WithLiveness:
    """Answers `/livez` on the event loop. A process whose threads are all busy or waiting needs no restart."""

    def __init__(self, site: Callable[[Any, Any, Any], Awaitable[None]]) -> None:
        self.site = site

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope.get("path") != "/livez":
            return await self.site(scope, receive, send)
        response = alive(HttpRequest())
        await send({"type": "http.response.start", "status": 200, "headers": fields_of(response)})
        return await send({"type": "http.response.body", "body": response.content})


@never_cache
def alive(request: HttpRequest) -> HttpResponse:
    """Leaves the database out, since restarting the web server would not bring that back."""
    return HttpResponse("ok\n", content_type="text/plain")


@never_cache
def ready(request: HttpRequest) -> HttpResponse:
    """The database can be written to, and has this release's migrations. It may have a later release's too."""
    try:
        require_writable()
        is_behind = migrations_are_waiting()
    except (OperationalError, InterfaceError) as error:
        return unavailable(request, error)
    if is_behind:
        return HttpResponse("Migrations are waiting: run `casino prepare`.\n", "text/plain", status=503)
    return alive(request)


def answer_probes(get_response: View) -> View:
    """This must be the first middleware, since probes use plain HTTP and a host outside ALLOWED_HOSTS."""
    probes: dict[str, View] = {"/healthz": ready, "/livez": alive, "/metrics": metrics.scrape}
    return lambda request: probes.get(request.path_info, get_response)(request)
