"""Log lines, and the request id that ties them together."""

import asyncio
import json
import logging
import re
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from queue import SimpleQueue
from unittest import mock

import httpx
import pytest
from celery import signals
from celery.app.trace import build_tracer

from casino.celery import app
from casino.http.lanes.app import InLanes
from casino.monitoring import log_formats, request_ids
from casino.reports import tasks

logger = logging.getLogger(__name__)


@pytest.fixture
def lines(caplog):
    caplog.handler.setFormatter(log_formats.Json())
    yield lambda: [json.loads(line) for line in caplog.text.splitlines()]
    caplog.handler.setFormatter(None)


def visit(headers):
    def site(environ, start_response):
        logger.warning("Two\nlines")
        start_response("200 OK", [])
        return [b""]

    async def get():
        transport = httpx.ASGITransport(request_ids.WithRequestIds(InLanes(site)))
        async with httpx.AsyncClient(transport=transport) as client:
            return await client.get("http://testserver/", headers=headers)

    with ThreadPoolExecutor() as thread:  # Playwright may be running a loop on this one.
        return thread.submit(asyncio.run, get()).result().headers["X-Request-ID"]


def test_a_sane_id_is_returned_and_logged(lines):
    assert visit({"X-Request-ID": "edge-7.a_B"}) == "edge-7.a_B"
    (line,) = lines()
    assert (line["request_id"], line["level"], line["message"]) == ("edge-7.a_B", "warning", "Two\nlines")


@pytest.mark.parametrize("given", [None, b"", b"a b", b'"', b"x" * 65, b"\xff"])
def test_any_other_request_gets_a_new_one(lines, given):
    request_id = visit({} if given is None else {"X-Request-ID": given})
    assert re.fullmatch("[0-9a-f]{32}", request_id)
    assert lines()[0]["request_id"] == request_id


def test_a_failing_job_logs_its_requests_id_and_no_secret(lines):
    sent, seed = SimpleQueue(), secrets.token_hex(32)

    def keep(headers, **_):
        sent.put(headers)

    def request():
        request_ids.current.set("asked-here")
        tasks.send_soon(1)

    signals.after_task_publish.connect(keep)
    copy_context().run(request)
    headers = sent.get(timeout=60)
    signals.after_task_publish.disconnect(keep)
    run_job = build_tracer(tasks.make_report.name, app.tasks[tasks.make_report.name], app=app)
    with (
        mock.patch("casino.reports.jobs.run", side_effect=ValueError(seed)),
        mock.patch("celery.fixups.django.DjangoWorkerFixup.close_database"),
    ):
        run_job(headers["id"], [1], {}, headers)

    (line,) = [line for line in lines() if line["level"] == "error"]
    assert line["request_id"] == "asked-here"
    assert line["exception"].endswith("ValueError: [hidden]")
    assert seed not in json.dumps(line)
    assert request_ids.current.get() == ""


def test_an_access_line_has_fields_and_no_mailed_key():
    parts = ("10.0.0.7:1", "GET", "/accounts/password/reset/key/1-SECRET/?next=SECRET", "1.1", 302)
    record = logger.makeRecord("uvicorn.access", 20, "", 0, '%s - "%s %s HTTP/%s" %d', parts, None)
    line = log_formats.Json().format(record)

    assert (json.loads(line)["client"], json.loads(line)["status"]) == ("10.0.0.7:1", 302)
    assert "SECRET" not in line + log_formats.Text().format(record)
