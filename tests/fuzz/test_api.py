"""Schemathesis against the API. `FUZZ_EFFORT=20 pytest tests/fuzz` tries twenty times as much."""

import random
from collections import Counter

import pytest
from django.db import connection, transaction
from hypothesis import HealthCheck, given, settings

from baccarat.models import Table
from casino import books
from tests.fuzz import requests
from tests.fuzz.contract import Contract
from tests.support import floor
from tests.support.fuzzing import EFFORT

TURNED_AWAY = (401, 403, 404)
STOP_PLAY = ("POST /api/v1/exclusions/", "PUT /api/v1/limits/")


def undone(contract, request):
    with transaction.atomic():
        response = contract.send(request)
        connection.check_constraints()
        transaction.set_rollback(True)
    return response.status_code


def fuzz(contract, operation, names):
    """Each request meets the same test data, so that a failure can be repeated and shrunk."""
    sent = []

    @settings(
        max_examples=(10 if operation.body or operation.query else 4) * EFFORT,
        suppress_health_check=list(HealthCheck),
    )
    @given(requests.varied(operation, names))
    def send(request):
        sent.append((request, undone(contract, request)))

    send()
    return sent


@pytest.mark.django_db(transaction=True)
def test_every_answer_keeps_to_the_schema_and_the_books_balance(cast, names):
    contract, sent = Contract(cast), []
    for operation in contract.operations.values():
        working = requests.working(operation, names)
        assert {undone(contract, request) // 100 for request in working} == {2}, operation.label
        sent += fuzz(contract, operation, names)

    statuses = Counter(status for _, status in sent)
    print(len(sent), "requests:", dict(statuses))  # Shown by -s, and on failure.
    assert sum(statuses[status] for status in TURNED_AWAY) < len(sent) / 2
    assert sum(statuses[status] for status in (200, 201, 202, 204)) > len(sent) / 8

    # Now for good: all that worked alone, one after another, with the shared tables' clocks running.
    accepted = [request for request, status in sent if status < 300]
    random.Random(0).shuffle(accepted)
    accepted.sort(key=lambda request: request.operation in STOP_PLAY)
    for number, request in enumerate(accepted, 1):
        contract.send(request)
        if number % (20 * EFFORT) == 0:
            for table in Table.objects.filter(mode=Table.Mode.SHARED):
                floor.step(table)
    assert books.reconcile() == []
