from functools import partial

import pytest

from accounts.models import AuditEvent
from baccarat.staffing import sign_ons
from baccarat.terms import Terms
from casino.risk.cases import actions
from tests.support.alerts import raise_alert
from tests.support.races import race

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_case_is_decided_once(cast):
    alert, verdicts = (
        raise_alert("cash_total", cast.player),
        {cast.compliance: "cleared", cast.admin: "reported"},
    )
    outcomes = race(*[partial(actions.decide, who, alert.pk, what, "Seen") for who, what in verdicts.items()])
    assert set(outcomes) == {None, "wrong_state"}
    alert.refresh_from_db()
    event = AuditEvent.objects.get(action="alert_decided")
    assert alert.decision == event.after["decision"] == verdicts[event.actor]


def test_dealers_who_cross_between_tables_are_each_at_one(cast):
    tables = [cast.studio, cast.new_table("other", Terms.preset("commission"), mode="dealer")]
    spells = race(
        *[partial(sign_ons.sign_on, who, table) for who in (cast.dealer, cast.admin) for table in tables]
    )
    assert len({spell.pk for spell in spells}) == 4
    left = list(sign_ons.current())
    assert 1 <= len(left) == len({each.table for each in left}) == len({each.dealer for each in left})
    assert AuditEvent.objects.filter(action="dealer_signed_off").count() == 4 - len(left)
