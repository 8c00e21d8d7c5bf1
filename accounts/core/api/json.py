"""JSON in and out through orjson, which is quicker and refuses invalid Unicode."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import IO, Any

import orjson
from django.utils.timezone import get_default_timezone
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request


def time_text(instant: datetime | None) -> str | None:
    """A time as DRF's serializers write it, for answers that are built without one."""
    return instant.astimezone(get_default_timezone()).isoformat().replace("+00:00", "Z") if instant else None


class Parser(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        # Reading `body` applies Django's size limit, and reading the stream would not.
        text = parser_context["request"]._request.body if parser_context else stream.read()
        try:
            body = orjson.loads(text)
            orjson.dumps(body)  # Refuses nesting deep enough to overflow whatever walks it later.
        except orjson.JSONDecodeError as error:
            detail = _("The body is not valid JSON, at line {line}, column {column}.")
            raise ParseError(detail.format(line=error.lineno, column=error.colno)) from None
        except orjson.JSONEncodeError:
            raise ParseError(_("The body is nested too deeply.")) from None
        if not isinstance(body, dict):
            raise ParseError(_("The body must be a JSON object."))
        return body


class Renderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else orjson.dumps(data)


class Negotiation(DefaultContentNegotiation):
    """Skips parsing the usual headers, which costs every request as much as a query."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser | None:
        for parser in parsers:
            if parser.media_type == request.content_type:
                return parser
        return super().select_parser(request, parsers)

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        first, accepted = next(iter(renderers)), request.META.get("HTTP_ACCEPT", "*/*")
        if accepted in ("*/*", first.media_type) and not (format_suffix or request.META.get("QUERY_STRING")):
            return first, first.media_type
        return super().select_renderer(request, renderers, format_suffix)
