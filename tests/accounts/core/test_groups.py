from functools import partial

import pytest
from django.db import OperationalError, connection, transaction
from django.test.utils import CaptureQueriesContext

from accounts.core import groups
from accounts.core.sql.lookups import lookup
from accounts.models import User

pytestmark = pytest.mark.django_db(transaction=True)


def in_a_group(call, *items):
    results = {}

    def request(item):
        try:
            results[item] = call(item)
        except Exception as error:
            results[item] = type(error)

    groups.Group().run(partial(request, item) for item in items)
    return [results[item] for item in items]


def recording(calls, each):
    def work(items):
        calls.append(list(items))
        return list(map(each, items))

    return work


def test_last_work_waits_for_requests_that_take_a_longer_way_and_keeps_their_order():
    calls = []
    detour, last = groups.gathered(recording(calls, abs)), recording(calls, str)

    def request(number):
        return groups.together(last, detour(number) if number < 0 else number, last=True)

    assert in_a_group(request, 1, -2, 3, -4) == ["1", "2", "3", "4"]
    assert calls == [[-2, -4], [1, 2, 3, 4]]


def test_one_items_failure_is_its_own():
    assert in_a_group(groups.gathered(recording([], lambda n: 6 // n)), 2, 0, 3) == [3, ZeroDivisionError, 2]


def test_an_outage_is_not_waited_out_for_each_item():
    def fail(item):
        raise OperationalError

    calls = []
    assert in_a_group(groups.gathered(recording(calls, fail)), 1, 2, 3) == [OperationalError] * 3
    assert calls == [[1, 2, 3], [1]]


def test_no_request_is_suspended_in_a_transaction():
    calls = []
    in_a_group(transaction.atomic(groups.gathered(recording(calls, str))), 1, 2)
    assert calls == [[1], [2]]


def test_a_lookup_gives_each_request_its_own_row_in_one_statement(cast):
    player, rival, find = cast.player, cast.rival, lookup(User, "username = wanted")
    with CaptureQueriesContext(connection) as queries:
        found = in_a_group(find, rival.username, "nobody", player.username)
    assert (found, len(queries)) == ([rival, None, player], 1)
