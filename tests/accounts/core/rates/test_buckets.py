from datetime import timedelta
from functools import partial

import pytest

from accounts.core.rates.buckets import Bucket, admit, admit_all
from tests.support.races import race

THREE, OTHER = Bucket("three", 3, 3000), Bucket("other", 1, 3000)


def test_each_request_of_a_group_is_counted_in_its_own_bucket_and_the_earliest_fit(db):
    assert admit(1, THREE)
    group = [(2, THREE), (1, THREE), (1, OTHER), (1, THREE), (1, THREE), (1, OTHER), (2, THREE)]
    assert admit_all(group) == [True, True, True, True, False, False, True]
    assert admit_all([(2, THREE), (2, THREE), (1, THREE)]) == [True, False, False]
    assert admit_all([]) == []


def test_a_bucket_drains_evenly_and_what_it_turned_away_does_not_count(clock):
    assert sum(admit_all([(1, THREE)] * 50)) == 3
    clock.advance(timedelta(seconds=THREE.wait))
    assert sum(admit_all([(1, THREE)] * 50)) == 1
    clock.advance(timedelta(days=9))
    assert sum(admit_all([(1, THREE)] * 50)) == 3


@pytest.mark.django_db(transaction=True)
def test_groups_in_opposite_orders_neither_deadlock_nor_admit_too_many():
    group = [(user, THREE) for user in range(400)]
    outcomes = race(*[partial(admit_all, each) for each in (group, group[::-1]) * 3])
    assert sum(map(sum, outcomes)) == 3 * 400
