from datetime import UTC, date, datetime, timedelta

import pytest
from django.db import IntegrityError, transaction

from accounts.core.refusals import Refusal
from accounts.models import AuditEvent
from casino.journal import codes
from casino.journal.chart import FIRST_CODES, Account
from casino.journal.models import Chart
from tests.support.admin import form_values, office
from tests.support.races import race

TODAY = date(2026, 7, 10)
PAGE = "/admin/journal/codes/"


@pytest.fixture(autouse=True)
def today(clock):
    clock.set(datetime(2026, 7, 10, 12, tzinfo=UTC))


def change(cast, days_ahead=0, **given):
    return codes.change(cast.finance, FIRST_CODES | given, TODAY + timedelta(days_ahead), "Our chart")


def of_the_bank(*days_ahead):
    return [codes.History().code(Account.BANK, TODAY + timedelta(days)) for days in days_ahead]


def test_codes_hold_from_their_day_and_a_plan_can_be_called_off(cast):
    change(cast, cage=" 1100 ")
    change(cast, 5, **{"cage:bank": "银行 1002"})
    assert of_the_bank(-1, 0, 4, 5) == ["1000", "1100", "1100", "银行 1002"]

    change(cast, cage="1100")

    assert of_the_bank(-1, 0, 5) == ["1000", "1100", "1100"]
    event = AuditEvent.objects.filter(action="account_codes_changed").earliest("pk")
    assert (event.actor, event.before["cage"], event.after["cage"]) == (cast.finance, "1000", "1100")
    for forbidden in (Chart.objects.all().delete, lambda: Chart.objects.update(codes={})):
        with pytest.raises(IntegrityError), transaction.atomic():
            forbidden()


def test_bad_codes_and_days_are_refused_beside_their_field(cast):
    for days_ahead, given, field in [
        (-1, {"cage": "1"}, "first_day"),
        (367, {"cage": "1"}, "first_day"),
        *((0, {"cage": code}, "cage") for code in ("", "=1+1", "-1", "1\n2", "1\0", "1" * 33)),
        (0, {"cage:card": "a;b"}, "cage:card"),
        (0, {}, None),
    ]:
        with pytest.raises(Refusal) as refused:
            change(cast, days_ahead, **given)
        assert (refused.value.field or None) == field
    assert not Chart.objects.exists()


def test_the_form_saves_once_and_not_over_a_colleagues_change(cast):
    client = office(cast.finance)
    mine, theirs = (form_values(client.get(PAGE)) | {"reason": "Our chart"} for _ in range(2))

    assert [client.post(PAGE, theirs | {"cage": "1100"}).status_code for _ in range(2)] == [302, 302]
    assert "changed since you opened it (Cage)" in client.post(PAGE, mine | {"open_stakes": "2500"}).text

    assert Chart.objects.get().codes == FIRST_CODES | {"cage": "1100"}
    shown = office(cast.auditor).get(PAGE).text
    assert "Cage: 1000 → 1100" in shown
    assert "Change codes" not in shown


def test_the_same_change_made_twice_at_once_is_stored_once(transactional_db, cast):
    assert cast.finance
    assert race(*[lambda: change(cast, cage="1100")] * 2).count("invalid") == Chart.objects.count() == 1
