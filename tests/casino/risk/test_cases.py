"""Working a case, and who may know of it."""

import re
from datetime import timedelta

import pytest

from accounts.calendar import days
from accounts.core.refusals import Refusal
from accounts.models import AuditEvent, User
from casino.risk import job, numbers, raising
from casino.risk.cases import actions, thresholds
from casino.risk.detectors.finding import Finding, subject_of
from casino.risk.models import Kind, Thresholds
from tests.support.admin import form_values, listed, office, submit
from tests.support.alerts import add_evidence, raise_alert

ALERTS, LOG = "/admin/risk/alert/", "/admin/accounts/auditevent/"
CHANGING = re.compile(r"\b(\w{64}|[0-9a-f]{32})\b|\d\d:\d\d:\d\d")
"""CSRF tokens, idempotency keys and the clock."""


def trail(alert):
    events = AuditEvent.objects.filter(subject_type="risk.alert", subject_id=alert.pk).order_by("pk")
    return [event.action for event in events]


def test_a_case_is_owned_noted_and_decided_on_the_evidence_that_was_seen(cast):
    alert, officer = raise_alert("structuring", cast.player), office(cast.compliance)
    page = f"{ALERTS}{alert.pk}/"
    assert "$9,500.00" in officer.get(f"{page}change/").text

    late = form_values(officer.get(f"{page}take/"))
    submit(officer, f"{page}assign/", owner=cast.admin.pk)
    assert "has changed since you opened it" in officer.post(f"{page}take/", late).text
    assert listed(officer, ALERTS, queue="mine") == listed(officer, ALERTS, queue="unowned") == []
    User.objects.filter(pk=cast.admin.pk).update(is_active=False)
    assert listed(officer, ALERTS, queue="unowned") == [alert.pk]
    submit(officer, f"{page}take/")
    assert listed(officer, ALERTS, queue="mine") == [alert.pk]

    note = form_values(officer.get(f"{page}note/")) | {"text": "Passport K1234567 seen"}
    for _ in range(2):
        officer.post(f"{page}note/", note)

    verdict = {"decision": "reported", "reason": "No source of funds"}
    unseen = form_values(officer.get(f"{page}decide/")) | verdict
    add_evidence(alert)
    with pytest.raises(Refusal, match="still open"):
        actions.erase_notes(cast.player)
    assert "(its evidence)" in officer.post(f"{page}decide/", unseen).text
    second = form_values(officer.get(f"{page}decide/")) | verdict | {"decision": "cleared"}
    submit(officer, f"{page}decide/", **verdict)
    assert "compliance has already decided this case" in officer.post(f"{page}decide/", second).text

    alert.refresh_from_db()
    assert (alert.status, alert.decision, alert.owner) == ("closed", "reported", cast.compliance)
    assert trail(alert) == ["alert_raised", *["alert_assigned"] * 2, "alert_note_added", "alert_decided"]
    assert "K1234567" not in str(list(AuditEvent.objects.values()))
    assert "K1234567" in officer.get(f"{page}change/").text
    actions.erase_notes(cast.player)
    assert "K1234567" not in officer.get(f"{page}change/").text


def test_the_wrong_person_cannot_work_a_case(cast):
    own = raise_alert("unusual_win", cast.player, dealer=cast.admin)
    money = raise_alert("cash_total", cast.player)
    for code, work in [
        ("forbidden", lambda: actions.decide(cast.admin, own.pk, "cleared", "Luck")),
        ("forbidden", lambda: actions.assign(cast.compliance, own.pk, cast.admin)),
        ("forbidden", lambda: actions.decide(cast.manager, own.pk, "cleared", "Luck")),
        ("not_found", lambda: actions.add_note(cast.manager, money.pk, "A guess")),
        ("invalid", lambda: actions.assign(cast.compliance, money.pk, cast.manager)),
        ("invalid", lambda: actions.decide(cast.compliance, money.pk, "perhaps", "Unsure")),
        ("invalid", lambda: actions.add_note(cast.compliance, money.pk, " ")),
    ]:
        with pytest.raises(Refusal) as refused:
            work()
        assert refused.value.code == code
    assert trail(own) == trail(money) == ["alert_raised"]


def test_a_dealer_whom_only_later_evidence_names_cannot_work_the_case(cast):
    for rounds, dealer_id in ([1], None), ([1, 2], cast.admin.pk):
        about = Kind.UNUSUAL_WIN, subject_of(cast.player.pk), [cast.player.pk]
        alert = raising.report(Finding(*about, "Won", [], {}, rounds=rounds, dealer_id=dealer_id))
    with pytest.raises(Refusal, match="their own dealing"):
        actions.decide(cast.admin, alert.pk, "cleared", "Luck")
    with pytest.raises(Refusal, match="their own dealing"):
        actions.assign(cast.compliance, alert.pk, cast.admin)


def test_a_money_case_changes_nothing_that_others_can_see(cast, api, clock):
    """Each page is compared whole, before and after, so a count or a filter's choice would show too."""
    clock.set(now := days.start_of(days.today()) + timedelta(minutes=70))  # Far from a new hour or shift.
    play = raise_alert("opposite_betting", cast.player, cast.rival)
    money_id = numbers.for_alert("structuring", now)
    pages = [
        "/admin/floor/refresh/",
        f"/admin/accounts/wallet/{cast.player.pk}/change/",
        f"{ALERTS}?queue=open",
        f"{ALERTS}?q={money_id}",
        f"{ALERTS}{play.pk}/change/",
        f"{ALERTS}{money_id}/change/",
        f"{ALERTS}{money_id}/history/",
        f"{LOG}?q=player1",
        f"{LOG}?who=compliance",
    ]
    visits = {"manager": pages, "auditor": [*pages[:3], *pages[-2:]], "cashier": pages[:3]}
    browsers = {role: office(getattr(cast, role)) for role in [*visits, "compliance"]}
    floor_api = api(cast.manager)
    thresholds.change(cast.compliance, {"structuring_days": 9}, "Wider")
    assert listed(browsers["manager"], LOG, who="compliance") == []

    def seen():
        answers = {(role, page): browsers[role].get(page) for role, own in visits.items() for page in own}
        texts = {where: (each.status_code, CHANGING.sub("", each.text)) for where, each in answers.items()}
        return texts | {"api": floor_api.get("alerts/").json()}

    before = seen()
    money = raise_alert("structuring", cast.player, at=now, is_urgent=True)
    assert money.pk == money_id
    actions.assign(cast.compliance, money.pk, cast.compliance)
    actions.add_note(cast.compliance, money.pk, "Looking")
    assert seen() == before
    assert [(each["kind"], each["players"]) for each in before["api"]["results"]] == [
        ("opposite_betting", ["player1", "player2"])
    ]
    for page in pages[:3]:
        assert "Opposite betting" in before["manager", page][1]
        assert "Opposite betting" not in before["auditor", page][1] + before["cashier", page][1]
        assert "Structuring" in browsers["compliance"].get(page).text
    assert [
        each["id"] for each in api(cast.compliance).get("alerts/?kind=structuring").json()["results"]
    ] == [money.pk]

    def exported(role, query=""):
        return browsers[role].get(f"{LOG}export/{query}").getvalue().decode()

    assert exported("compliance", "?what=alert_note_added&about=player1").count(f"Alert {money.pk}") == 1
    for role, alert_rows in [("manager", 1), ("auditor", 0)]:
        text = exported(role)
        assert (text.count("alert_"), text.count("compliance,audit_exported")) == (alert_rows, 1)
    assert "about=player1" in exported("compliance")
    hidden = AuditEvent.objects.get(action="alert_note_added")
    assert browsers["manager"].get(f"{LOG}{hidden.pk}/change/").status_code == 404


def test_the_dashboard_is_not_all_clear_while_the_job_is_stopped(cast, clock):
    def is_warned(user):
        return "Alerts stopped" in office(user).get("/admin/floor/refresh/").text

    job.run()
    clock.set(days.now() + timedelta(minutes=6))
    assert (is_warned(cast.compliance), is_warned(cast.cashier)) == (True, False)
    job.run()
    assert not is_warned(cast.compliance)


def test_ids_do_not_count_what_is_hidden(cast):
    now = days.now()
    first = raise_alert("unusual_win", cast.player, at=now)
    money = [raise_alert(kind, cast.player, at=now).pk for kind in ("cash_total", "structuring")]
    assert (numbers.for_alert("advantage_play", now), money) == (first.pk + 2, [first.pk - 1, first.pk + 1])
    assert numbers.for_alert("advantage_play", now + timedelta(seconds=10)) == first.pk + 20 > max(money)

    last = AuditEvent.objects.latest("pk").pk
    for _ in range(40):
        numbers.skip_audit_ids()
    actions.add_note(cast.manager, first.pk, "Watched")
    assert AuditEvent.objects.latest("pk").pk > last + 1


def test_thresholds_are_checked_audited_and_not_overwritten_unseen(cast):
    officer, page = office(cast.compliance), f"{ALERTS}thresholds/"
    opened = form_values(officer.get(page)) | {"reason": "Policy"}
    assert {field.name for field in thresholds.FIELDS} <= set(opened)
    bad = submit(officer, page, cash_total="0", structuring_count="1", reason="Policy")
    assert set(bad.context["form"].errors) == {"cash_total", "structuring_count"}
    assert submit(officer, page, cash_total="3,000", reason="Policy").status_code == 302
    assert "has changed since" in officer.post(page, opened | {"structuring_days": "3"}).text
    assert (Thresholds.current().cash_total, Thresholds.current().structuring_days) == (3000_00, 7)
    event = AuditEvent.objects.get(action="alert_thresholds_changed")
    assert (event.before, event.after) == ({"cash_total": "10000.00"}, {"cash_total": "3000.00"})
