"""Turning a request away. This runs on the event loop when the process is busiest, so it must cost little."""

import logging
import time

from django.http import HttpRequest
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.branding import brand
from accounts.core import counters
from casino.http import language
from casino.http.bodies import Message, Send, bare_request, fields_of, framing_fields
from casino.http.errors import explain, is_api, is_arrival, is_htmx
from casino.http.lanes.job import Answer
from casino.http.lanes.lane import Lane

CODE = "overloaded"
RETRY_SECONDS = 1
LOG_EVERY_SECONDS = 10
REASONS = {
    "full": "its queue is full or too far behind, or one caller has too many in it",  # not translated
    "waited": "they have waited too long",  # not translated
    "left": "their clients have left",  # not translated
}

logger = logging.getLogger(__name__)
_next_log_at: dict[str, float] = {}
_answers: dict[tuple[bool, bool, bool, str, brand.Branding], Answer] = {}


async def shed(lane: Lane, reason: str, scope: Message, send: Send) -> None:
    counters.count(f"shed {reason}", lane.name)
    if reason == "left":
        return
    if (now := time.monotonic()) >= _next_log_at.get(lane.name, 0):
        _next_log_at[lane.name] = now + LOG_EVERY_SECONDS
        logger.warning("The %s lane is turning requests away: %s.", lane.name, REASONS[reason])
    request = bare_request(scope)
    answer = _answer(request)
    fields = answer.headers + framing_fields(request, answer.status)
    await send({"type": "http.response.start", "status": answer.status, "headers": fields})
    await send({"type": "http.response.body", "body": answer.body})


def _answer(request: HttpRequest) -> Answer:
    """Each of its forms is rendered only once for each language and branding."""
    code = language.of_request(request)
    form = is_api(request), is_htmx(request), is_arrival(request), code, brand.last_read()
    if form in _answers:
        counters.count("refusals", CODE)  # As `explain` would.
    else:
        with translation.override(code):
            response = explain(request, 503, CODE, _("The casino is very busy. Try again in a moment."))
        response["Retry-After"] = RETRY_SECONDS
        _answers[form] = Answer(503, fields_of(response), response.content)
    return _answers[form]
