from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from accounts import imports
from accounts.calendar import days
from accounts.controls import approvals
from accounts.core.actions import action
from accounts.imports import applying, job
from accounts.models import CashMovement, PlayerImport, User
from tests.support import sql
from tests.support.cast import balance
from tests.support.imports import approved, asked
from tests.support.races import race, someone_waits
from tests.support.stack import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


def test_two_imports_of_one_file_approved_at_once_credit_it_once(cast):
    both = [asked(cast, invite=invite) for invite in (False, True)]
    race(
        *(
            partial(approvals.approve, staff, each.pk)
            for staff in (cast.manager, cast.finance)
            for each in both
        )
    )
    race(imports.run_waiting, imports.run_waiting)
    assert sorted(PlayerImport.objects.values_list("status", flat=True)) == ["done", "failed"]
    assert (balance(User.objects.named("ann")), CashMovement.objects.count()) == ("1200.50", 2)


def test_a_name_taken_while_the_job_runs_is_never_credited(cast, monkeypatch):
    def sign_up_meanwhile(lock, import_id, percent):
        race(partial(User.objects.create, username="Ann"))

    late = approved(cast)
    monkeypatch.setattr(job, "_report", sign_up_meanwhile)
    imports.run_waiting()
    late.refresh_from_db()
    assert (late.status, [clash[:2] for clash in late.clashes]) == ("failed", [[2, "username"]])
    assert (User.objects.named("bob"), CashMovement.objects.count()) == (None, 0)


@pytest.mark.parametrize("gives_way", [True, False], ids=["as built", "control"])
def test_an_import_steps_out_of_the_gate_for_whoever_needs_it_alone(cast, monkeypatch, gives_way):
    """Bets would queue behind that one. It passes before the import has committed only if the import gave way."""

    @action
    def pass_alone():
        sql.run("SET LOCAL lock_timeout = '60s'")
        days.enter_alone()
        return User.objects.filter(username="ann").exists()

    def write_then_meet(*arguments):
        write(*arguments)
        if not passing:
            passing.append(pool.submit(race, pass_alone))
            wait_until(someone_waits)

    write, passing = applying._open_books, []
    approved(cast)
    monkeypatch.setattr(applying, "_open_books", write_then_meet)
    if not gives_way:
        monkeypatch.setattr(days, "someone_waits_alone", lambda: False)
    with ThreadPoolExecutor(1) as pool:
        imports.run_waiting()
        assert passing[0].result() == [not gives_way]
    assert (balance(User.objects.named("ann")), CashMovement.objects.count()) == ("1200.50", 2)
