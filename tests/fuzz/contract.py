"""Sends requests through WSGI, and holds each answer to the OpenAPI schema and to docs/contributors/api.md."""

import re
import uuid
from contextlib import contextmanager
from pathlib import Path

import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from django.test import Client
from schemathesis.checks import not_a_server_error
from schemathesis.core import NOT_SET
from schemathesis.specs.openapi import checks

from accounts.models import ApiToken
from casino.partners import tokens
from tests.fuzz.requests import FRESH_KEY, KEY
from tests.roles.who_may import SIGNED_IN

MANUAL = (Path(__file__).parents[2] / "docs/contributors/api.md").read_text()
STATUS_OF = {
    code: int(status)
    for status, codes in re.findall(r"^\| (4\d\d) \|(.*)", MANUAL, re.MULTILINE)
    for code in re.findall(r"`([a-z_]+)`", codes)
}
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def description():
    return Client().get("/api/v1/schema/?format=json").json()


class Contract:
    def __init__(self, cast):
        described = description()
        # Clients must allow for new fields. Here, one that the schema leaves out is a fault.
        for name, component in described["components"]["schemas"].items():
            if "properties" in component and not name.endswith("Request"):
                component["additionalProperties"] = False
        schema = schemathesis.openapi.from_dict(described)
        schema.app = WSGIHandler()
        schema.config.generation.update(with_security_parameters=False)
        self.operations = {found.ok().label: found.ok() for found in schema.get_all_operations()}
        self._tokens = {role: ApiToken.objects.create(getattr(cast, role))[1] for role in sorted(SIGNED_IN)}
        self._tokens["partner"] = tokens.issue(None, cast.partner.pk)

    def send(self, request):
        key = uuid.uuid4().hex if request.key is FRESH_KEY else request.key
        case = self.operations[request.operation].Case(
            path_parameters=request.path,
            query=request.query,
            body=request.body,
            media_type=None if request.body is NOT_SET else "application/json",
            headers={"Authorization": f"Token {self._tokens[request.role]}"}
            | ({} if key is None else {KEY: key}),
        )
        with _keeping_the_connection():
            response = case.call()
        case.validate_response(response, checks=CHECKS)
        if response.status_code >= 400:
            problem = response.json()
            assert STATUS_OF[problem["code"]] == problem["status"] == response.status_code
        return response


@contextmanager
def _keeping_the_connection():
    """As Django's own test client does, so that a request can run inside a test's transaction."""
    ends = (signals.request_started, signals.request_finished)
    for signal in ends:
        signal.disconnect(close_old_connections)
    try:
        yield
    finally:
        for signal in ends:
            signal.connect(close_old_connections)
