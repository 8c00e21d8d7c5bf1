from datetime import timedelta

import pytest
from django.db import transaction

from accounts import cashier
from accounts.core.sql import ids
from casino.risk import job, lease
from casino.risk.models import Evidence, Progress
from tests.support.detecting import kinds_of
from tests.support.races import race


def pay_in(cast, player, desk=None):
    return cashier.deposit(desk or cast.cashier, player.pk, 11_000_00, "Buy-in", f"R{player.pk}", "cash")


@pytest.mark.parametrize("waits", [True, False], ids=["guarded", "control"])
def test_a_deposit_that_commits_after_a_later_one_is_not_skipped(cast, transactional_db, monkeypatch, waits):
    slow, quick, other_desk = cast.player, cast.rival, cast.admin
    job.run()
    monkeypatch.setattr(ids, "PATIENCE_SECONDS", 0)
    if not waits:
        monkeypatch.setattr(ids, "_drawing", lambda model: set())
    with transaction.atomic():
        pay_in(cast, slow)
        assert race(lambda: pay_in(cast, quick, other_desk) and job.run()) == [True]
        assert kinds_of(quick) == ["cash_total"]
    job.run()
    assert kinds_of(slow) == ["cash_total"] * waits


def test_two_workers_raise_one_alert_and_a_frozen_one_is_taken_over(cast, transactional_db, clock):
    pay_in(cast, cast.player)
    assert True in race(job.run, job.run)
    assert Evidence.objects.count() == 1

    pay_in(cast, cast.rival)
    with lease.take() as frozen:
        assert not job.run()
        clock.advance(lease.TERM + timedelta(seconds=1))
        assert job.run()
        with pytest.raises(lease.LeaseLostError):
            lease.renew(frozen, last_movement=0)
    assert kinds_of(cast.rival) == ["cash_total"]
    assert Progress.objects.get().last_movement > 0
