"""What a load balancer or a container's supervisor asks a web server."""

from collections.abc import Callable

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from casino.http.errors import unavailable
from casino.monitoring import metrics
from casino.ops.database.upgrades import migrations_are_waiting

View = Callable[[HttpRequest], HttpResponse]


@never_cache
def alive(request: HttpRequest) -> HttpResponse:
    """Leaves the database out, since restarting the web server would not bring that back."""
    return HttpResponse("ok\n", content_type="text/plain")


@never_cache
def ready(request: HttpRequest) -> HttpResponse:
    """The database answers and has this release's migrations. It may have a later release's too."""
    try:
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
