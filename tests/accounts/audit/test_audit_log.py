import csv
import io
import json
from datetime import date
from unittest import mock

import pytest
from django.contrib.auth import authenticate
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import audit, cashier
from accounts.audit import reading
from accounts.calendar import days
from accounts.cashier import thresholds
from accounts.controls import approvals
from accounts.identity import players, users
from accounts.models import AuditEvent
from baccarat import tables
from baccarat.play import voiding
from baccarat.tables import stopping
from casino.reports import actions as reports
from tests.support.admin import listed, office
from tests.support.cast import PASSWORD, play_to

LIST = "/admin/accounts/auditevent/"


@pytest.fixture
def events(cast, clock):
    clock.set(days.start_of(date(2031, 5, 1)))
    cast.dealer.role = "cashier"
    users.change(cast.admin, cast.dealer, "=Moved to the cage, señor")
    clock.advance(days.ONE_DAY)
    before, after = ({"odds": {"tie": tie, "pair": "11"}} for tie in "89")
    audit.record(cast.manager, "table_changed", "Salon", "<b>Promotion</b>", before, after)
    return list(AuditEvent.objects.order_by("pk").values_list("pk", flat=True))


def exported(client, **query):
    response = client.get(f"{LIST}export/", query)
    return list(csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig"))))


def test_each_kind_of_event_says_who_why_and_what_changed(cast):
    manager, finance, player, table = cast.manager, cast.finance, cast.player, cast.signature

    def newest(action):
        event = AuditEvent.objects.filter(action=action).latest("pk")
        return event.actor, event.reason, "; ".join(map(str, reading.changes(event)))

    thresholds.change(finance, 10_000_00, 5_00, "Policy")
    assert newest("thresholds_changed") == (finance, "Policy", "large win threshold: 10000.00 → 5.00")
    table.name = "Salon"
    tables.configure(manager, table, table.rule_set.terms, reason="Rebrand")
    assert newest("table_changed") == (manager, "Rebrand", "name: Signature → Salon")
    call_command("createsuperuser", username="root", email="", interactive=False, verbosity=0)
    assert newest("user_created") == (None, "From the command line", "role: admin")
    players.flag_test(manager, cast.new_player("robot", "0").pk, "QA")
    assert newest("test_player_flagged") == (manager, "QA", "is test: no → yes")

    won = play_to("player", player, table, player="5.00").round
    assert newest("large_win") == (
        None,
        "",
        f"player: {player.pk}; returned: 10.00; stake: 5.00; won on spot: 5.00",
    )
    assert AuditEvent.objects.get(action="large_win").pk in listed(office(finance), LIST, q="Player1")
    approvals.approve(finance, voiding.void(manager, won.pk, "Misdeal")[1].pk)
    undone = "approved by: finance; payouts reversed: 10.00; stakes returned: 5.00; status: settled → void"
    assert newest("round_voided") == (manager, "Misdeal", undone)
    assert newest("approval_approved") == (
        finance,
        "Misdeal",
        "asked by: manager; status: pending → approved",
    )

    cashier.deposit(cast.cashier, player.pk, 1_00, "Cash", "7")
    assert "balance: 1000.00 → 1001.00" in newest("deposit_done")[2]
    players.block(manager, player.pk, "Abuse")
    assert newest("player_blocked") == (manager, "Abuse", "blocked reason: Abuse")
    stopping.stop_all(manager, "Fire")
    assert newest("gaming_stopped") == (manager, "Fire", "stopped: no → yes")
    today = days.today()
    reports.request(finance, "tables", today, today, "csv")
    assert newest("report_requested") == (finance, "", f"days: {today}; format: csv; kind: tables")


def test_search_and_filters(cast, events):
    client, (role, table) = office(cast.auditor), events
    for query, expected in [
        ({}, [table, role]),
        ({"who": "MANAGER", "what": "", "from": ""}, [table]),
        ({"who": "nobody"}, []),
        ({"what": "user_changed"}, [role]),
        ({"what": "unheard_of"}, []),
        ({"about": "salon"}, [table]),
        ({"from": "2031-05-02"}, [table]),
        ({"from": "2031-05-01", "to": "2031-05-01"}, [role]),
        ({"to": "soon"}, []),
        ({"q": "promotion"}, [table]),
        ({"q": "cashier"}, [role]),
        ({"q": "user changed"}, [role]),
        ({"q": "no such words"}, []),
    ]:
        assert listed(client, LIST, **query) == expected, query
    for url in (LIST, f"{LIST}export/"):
        for query in ({"actor__password__startswith": "m"}, {"who": "\0"}):
            assert client.get(url, query).status_code == 400


def test_a_page_shows_only_what_changed(cast, events):
    role, table = (office(cast.admin).get(f"{LIST}{pk}/change/") for pk in events)
    assert role.context["changes"] == [("role", "dealer", "cashier")]
    assert f"/admin/accounts/user/{cast.dealer.pk}/change/" in role.text
    assert table.context["changes"] == [("odds, tie", "8", "9")]
    assert "<b>Promotion" not in table.text


def test_the_export_is_whole_filtered_inert_and_audited(cast, events):
    client = office(cast.finance)
    with mock.patch.object(reading, "ROWS_PER_FETCH", 1):
        assert [int(row["id"]) for row in exported(client)] == events
    (row,) = exported(client, who="admin")
    assert (row["reason"], json.loads(row["after"])) == ("'=Moved to the cage, señor", {"role": "cashier"})
    last = AuditEvent.objects.latest("pk")
    assert (last.action, last.actor, last.after["filters"]) == ("audit_exported", cast.finance, "who=admin")


def test_who_may_read_it_and_that_nobody_may_write(cast):
    for role, status in {
        "auditor": 200,
        "manager": 200,
        "finance": 200,
        "cashier": 403,
        "dealer": 403,
    }.items():
        client = office(getattr(cast, role))
        assert [client.get(url).status_code for url in (LIST, f"{LIST}export/")] == [status, status]
    event = AuditEvent.objects.first()
    for page in ("add", f"{event.pk}/change", f"{event.pk}/delete"):
        assert office(cast.admin).post(f"{LIST}{page}/").status_code == 403


def test_the_list_costs_the_same_however_long(cast, events):
    client = office(cast.auditor)

    def queries():
        with CaptureQueriesContext(connection) as made:
            client.get(LIST)
        return len(made)

    few = queries()
    for number in range(10):
        audit.record(cast.manager, f"action_{number}", cast.dealer)
    assert queries() == few


def test_failed_staff_logins_are_kept_without_what_was_typed(cast, client):
    for page, name in [
        ("/admin/login/", cast.manager.username.upper()),
        ("/accounts/login/", cast.cashier.username),
        ("/admin/login/", "secret in the wrong box"),
        ("/admin/login/", cast.player.username),
        ("/accounts/login/", cast.player.username),
        ("/accounts/login/", "secret in the wrong box"),
    ]:
        client.post(page, {"username": name, "password": "secret guess"})
    authenticate(username=cast.finance.username, password="secret guess")
    assert authenticate(username="finance", password=PASSWORD)
    failures = AuditEvent.objects.filter(action="login_failed").order_by("pk")
    stranger = "Not a staff account"
    assert [event.subject for event in failures] == ["manager", "cashier", stranger, stranger, "finance"]
    assert "secret" not in str(list(failures.values()))
