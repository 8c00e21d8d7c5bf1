"""Every API error, as `application/problem+json` with a stable code and a sentence."""

from datetime import datetime
from http import HTTPStatus
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from rest_framework import exceptions, serializers

from accounts.core import counters
from accounts.core.api.json import time_text
from accounts.core.refusals import Code, Refusal

CONTENT_TYPE = "application/problem+json"


class ProblemSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField(help_text="Stable, such as insufficient_funds. More may be added.")
    detail = serializers.CharField(help_text="A sentence for people.")
    field = serializers.CharField(required=False, help_text="The input or betting spot at fault.")
    limit = serializers.CharField(required=False, help_text="With limit_reached: the limit's name.")
    resets_at = serializers.DateTimeField(required=False, help_text="With limit_reached.")
    confirm_from = serializers.DateTimeField(required=False, help_text="With cooling_off.")
    until = serializers.DateTimeField(required=False, help_text="With player_blocked: the end of the break.")
    retry_after = serializers.IntegerField(required=False, help_text="Seconds to wait, as in Retry-After.")
    table = serializers.CharField(required=False, help_text="With at_another_table: its slug.")


def problem(status: int, code: str, detail: str, field: str = "", **facts: object) -> HttpResponse:
    facts = {name: time_text(fact) if isinstance(fact, datetime) else fact for name, fact in facts.items()}
    counters.count("refusals", str(code))
    body = facts | {"title": HTTPStatus(status).phrase, "status": int(status), "code": code, "detail": detail}
    response = JsonResponse(
        body | ({"field": field} if field else {}), status=status, content_type=CONTENT_TYPE
    )
    if wait := facts.get("retry_after", 1 if code == Code.BUSY else 0):
        response["Retry-After"] = str(wait)
    return response


def refused(refusal: Refusal) -> HttpResponse:
    return problem(refusal.status, refusal.code, refusal.detail, refusal.field, **refusal.facts)


def handle(error: Exception, context: object) -> HttpResponse | None:
    if isinstance(error, Refusal):
        return refused(error)
    if isinstance(error, Http404):
        return problem(404, Code.NOT_FOUND, _("There is nothing of yours at this address."))
    if isinstance(error, RequestDataTooBig):
        return problem(413, "too_large", _("The request body is too large."))
    if isinstance(error, exceptions.ValidationError):
        field, message = _first_message(error.detail)
        return problem(400, Code.INVALID, f"{field}: {message}" if field else message, field)
    if isinstance(error, exceptions.APIException):
        code = Code.FORBIDDEN if error.status_code == HTTPStatus.FORBIDDEN else error.default_code
        response = problem(error.status_code, code, _detail_of(error))
        if challenge := getattr(error, "auth_header", None):
            response["WWW-Authenticate"] = challenge
        if wait := getattr(error, "wait", None):
            response["Retry-After"] = str(wait)
        return response
    return None


def _detail_of(error: exceptions.APIException) -> str:
    # DRF fills in the wait before it looks its own sentence up, so that one can never be translated.
    if wait := getattr(error, "wait", None):
        return _("Too many requests. Try again in {seconds} s.").format(seconds=wait)
    return str(error.detail)


def _first_message(detail: Any, field: str = "") -> tuple[str, str]:
    if isinstance(detail, dict):
        name, inner = next(iter(detail.items()))
        return _first_message(inner, field or ("" if name == "non_field_errors" else str(name)))
    if isinstance(detail, list):
        return _first_message(detail[0], field)
    return field, str(detail)
