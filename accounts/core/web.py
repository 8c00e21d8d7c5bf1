"""What the views of the site and the back office share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.core import rights
from accounts.core.keys import idempotency
from accounts.core.refusals import Refusal
from accounts.models import User

T = TypeVar("T")
View = Callable[..., HttpResponse]


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def signed_in_player(request: HttpRequest) -> User:
    player = signed_in(request)
    rights.require_player(player)
    return player


def posted_from(page: str) -> Callable[[View], View]:
    """For a view that takes only POST. A GET, as after signing in, is redirected to the page with the form."""

    def decorate(view: View) -> View:
        post = require_POST(view)

        @wraps(view)
        def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
            return redirect(page) if request.method in ("GET", "HEAD") else post(request, **arguments)

        return answer

    return decorate


def arrival_of(request: HttpRequest) -> float | None:
    """When the server had all of the request, by `time.monotonic()`. No header can set this."""
    arrived: float | None = request.META.get("casino.arrived")
    return arrived


def mark_wait(page: HttpResponse, refusal: Refusal) -> HttpResponse:
    """Give a page that shows a refusal its status and Retry-After, if waiting will help."""
    if wait := refusal.facts.get("retry_after"):
        page.status_code, page["Retry-After"] = refusal.status, str(wait)
    return page


def key_of(request: HttpRequest) -> idempotency.Key:
    """The idempotency key of a form that has a `key` field."""
    fields = {name: values for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"}
    return idempotency.key_for(signed_in(request), request.POST.get("key"), request.path, fields)


def submit_once(request: HttpRequest, work: Callable[[], T]) -> T:
    """Do a form's work once, however often the form arrives."""
    return idempotency.run_once(key_of(request), work)
