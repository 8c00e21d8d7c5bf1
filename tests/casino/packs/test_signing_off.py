from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction

from accounts.controls import approvals
from accounts.core.refusals import Refusal
from casino.books import runs
from casino.packs import signing_off
from casino.packs.models import SignOff
from tests.casino.books.history import tamper
from tests.casino.packs.support import FIRST, SECOND, THIRD, go_to


def test_a_period_is_signed_off_once_by_two_people_for_the_same_books(cast, clock):
    def ask(first=FIRST, last=SECOND, user=None, **more):
        sign_off = signing_off.ask(user or cast.finance, first, last, "Checked", **more)
        return approvals.pending("sign_off", sign_off.pk).pk

    def refused(words):
        return pytest.raises(Refusal, match=words)

    go_to(clock, FIRST)
    assert cast.player
    assert cast.manager
    assert cast.finance
    go_to(clock, THIRD)
    with refused("is not closed yet"), transaction.atomic():
        ask(last=THIRD)
    with refused("have not been reconciled"), transaction.atomic():
        ask()
    runs.run_now(print)
    with pytest.raises(Refusal), transaction.atomic():
        ask(user=cast.manager)
    waiting = ask()
    assert ask() == waiting
    with refused("only once"), transaction.atomic():
        ask(SECOND)
    with refused("Someone else must approve"), transaction.atomic():
        approvals.approve(cast.finance, waiting)

    tamper("UPDATE accounts_entry SET memo = 'Altered'")
    clock.advance(timedelta(minutes=1))
    runs.run_now(print)
    with refused("have changed since"), transaction.atomic():
        approvals.approve(cast.manager, waiting)
    approvals.decline(cast.manager, waiting, "The books changed")
    with refused("found differences"), transaction.atomic():
        ask()
    approvals.approve(cast.manager, ask(despite_differences=True))

    assert list(SignOff.objects.order_by("pk").values_list("status", flat=True)) == ["declined", "signed"]
    with pytest.raises(IntegrityError), transaction.atomic():
        SignOff.objects.filter(status="signed").update(status="pending")
