"""What a release stored opens whole, whether its backup is restored or its database is upgraded in place."""

import io
import json
from datetime import date, timedelta
from hashlib import sha256
from unittest import mock

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from accounts import cashier
from accounts.controls import approvals
from accounts.ledger import descriptions
from accounts.models import Approval, AuditEvent, CashMovement, ClosedDay, Entry, User, Wallet
from baccarat.engine.proof import read_proof
from baccarat.engine.verify import verify
from baccarat.models import Bet, Table
from casino.books.reconciliation import reconcile
from casino.ops.backups import archive, sql
from casino.ops.backups.backup import back_up
from casino.reports import actions
from casino.seals import sealing
from tests.accounts.identity.login.support import code, is_signed_in, sign_in
from tests.casino.packs import support as packs
from tests.casino.reports.support import PLAYER_WINS, deal
from tests.release import breaks, reading
from tests.support.floor import finish
from tests.support.installations import load

BOOKS = """accounts_entry accounts_auditevent accounts_closedday accounts_cashmovement accounts_approval
    accounts_wallet accounts_limit baccarat_ruleset baccarat_shoeseed baccarat_shoe baccarat_round baccarat_bet
    baccarat_session""".split()  # noqa: SIM905


@pytest.fixture(autouse=True)
def as_released(settings):
    settings.PASSWORD_HASHERS = [
        *settings.PASSWORD_HASHERS,
        "django.contrib.auth.hashers.PBKDF2PasswordHasher",
    ]
    with mock.patch("casino.reports.tasks.send_soon"):
        yield


@pytest.fixture
def empty(empty_installation):
    with empty_installation():
        yield


@pytest.fixture(scope="module")
def upgrades():
    return {}


@pytest.fixture
def upgraded(release, empty_installation, upgrades):
    """A copy of the release's database, which is upgraded in place only once. Gives what it held before that."""
    if release.backup not in upgrades:
        with empty_installation() as name:
            load_unmigrated(release)
            Session.objects.create(**release.stored["login"], expire_date=timezone.now() + timedelta(days=1))
            before = books(), required_columns(), connection.introspection.table_names()
            call_command("migrate", verbosity=0)
        upgrades[release.backup] = name, before
    name, before = upgrades[release.backup]
    with empty_installation(copy_of=name):
        yield before


def query(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else None


def load_unmigrated(release):
    with archive.reading(release.backup) as (contents, _), transaction.atomic():
        sql.load(io.BufferedReader(contents.open(archive.DATABASE)))


def books():
    return {
        table: [
            json.loads(row) for (row,) in query(f"SELECT to_json(row)::text FROM {table} row ORDER BY row")
        ]
        for table in BOOKS
    }


def required_columns():
    return set(
        query(
            "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'public' "
            "AND is_nullable = 'NO' AND column_default IS NULL AND is_identity = 'NO' AND is_generated = 'NEVER'"
        )
    )


def changes_to_closed_days(release):
    first, last = map(date.fromisoformat, release.stored["closed_days"])
    return [
        change
        for kind, rows in release.stored["reports"].items()
        for change in breaks.in_rows(rows, reading.report_rows(kind, first, last), kind)
    ]


def balances():
    return dict(Wallet.objects.values_list("player__username", "balance"))


def user(name):
    return User.objects.get(username=name)


def test_a_backup_restores_reconciles_and_gives_the_same_closed_days(release, empty):
    assert load(release.backup).bets == 1

    assert reconcile() == []
    assert changes_to_closed_days(release) == []
    entries = list(Entry.objects.all())
    descriptions.describe(entries)
    assert [entry.description for entry in entries] == [entry.memo for entry in entries]
    refunded = release.stored["balances"]["player1"] + 12_00
    assert balances() == release.stored["balances"] | {"player1": refunded}
    report = release.stored["report"]
    assert sha256(actions.download(user("finance"), report["id"]).getvalue()).hexdigest() == report["sha256"]
    for name, path, rows in release.stored["exports"]:
        assert list(breaks.in_rows(rows, reading.page_rows(name, path)[: len(rows)], path)) == []
    finance = Client()
    finance.force_login(user("finance"))
    assert finance.get(f"/admin/reports/report/{report['id']}/change/").status_code == 200


def test_the_checks_notice_books_that_have_changed(release, upgraded):
    before, required = books(), required_columns()
    query(
        "SET session_replication_role = replica; "
        "UPDATE baccarat_bet SET stake = stake + 1 WHERE result = 'no_win'; "
        "RESET session_replication_role; "
        "ALTER TABLE accounts_house ALTER decimals DROP DEFAULT"
    )

    assert reconcile()
    assert list(breaks.in_values(before, books(), "books"))
    assert required_columns() - required == {("accounts_house", "decimals")}
    assert changes_to_closed_days(release)


def test_a_database_upgrades_in_place_and_keeps_every_row(release, upgraded):
    before, required, tables = upgraded

    assert list(breaks.in_values(before, books(), "books")) == []
    # During an upgrade the release's code still inserts rows, and it knows no newer column.
    assert {(table, column) for table, column in required_columns() - required if table in tables} == set()
    stored = release.stored
    assert (
        list(breaks.in_values(stored["answers"], reading.answers(stored["token"], stored["answers"]), "GET"))
        == []
    )
    proof = next(answer for path, answer in stored["answers"].items() if path.endswith("/proof/"))
    assert verify(read_proof(json.dumps(proof).encode())).faults == []


def test_a_database_that_is_not_yet_upgraded_can_be_backed_up(release, empty, empty_installation, tmp_path):
    load_unmigrated(release)
    back_up(tmp_path / "before upgrading.zip", warn=lambda lost_report_file: None)

    with empty_installation():
        load(tmp_path / "before upgrading.zip")
        assert AuditEvent.objects.filter(action="backup_started", subject="before upgrading.zip").exists()
        assert reconcile() == []


def test_logins_tokens_and_keys_survive_an_upgrade(release, upgraded, settings):
    settings.CASINO_IDLE_MINUTES = 10**9  # The login was last used when the release was recorded.
    stored = release.stored

    browser = Client()
    browser.cookies["sessionid"] = stored["login"]["session_key"]
    assert is_signed_in(browser)
    for name in ("player1", "player2"):  # They share a mailbox.
        sign_in(browser := Client(), name, stored["password"])
        assert is_signed_in(browser)
    step = sign_in(browser := Client(), "finance", stored["password"]).url
    assert not is_signed_in(browser)
    browser.post(step, {"code": code(stored["two_factor_secret"])})
    assert browser.get("/admin/").status_code == 200

    used, entries = stored["used_key"], Entry.objects.count()
    assert post(stored["token"], used["path"], used["body"], used["key"]).json() == used["answer"]
    assert (
        post(stored["token"], used["path"], {"bets": {"tie": "1"}}, used["key"]).json()["code"]
        == "key_reused"
    )
    assert Entry.objects.count() == entries


def test_what_was_left_open_carries_on_after_an_upgrade(release, upgraded, api):
    staff = mock.Mock(dealer=user("dealer"), studio=Table.objects.get(slug="studio"))

    finish(Table.objects.get(slug="main-floor"))
    deal(staff, PLAYER_WINS)
    approvals.approve(user("finance"), Approval.objects.get(status="pending").pk)
    cashier.pay(user("cashier"), CashMovement.objects.get(status="pending").pk, "P-3")

    assert not Bet.objects.filter(settled_day=None, voided_day=None).exists()
    assert balances()["player2"] == release.stored["balances"]["player2"] + 12_000_00
    refusals = {
        name: api(user(name)).post("tables/lucky-six/play/", {"bets": {"banker": "51"}}).json().get("code")
        for name in ("player1", "excluded", "whale", "Zoë")
    }
    assert refusals == {
        "player1": "limit_reached",
        "excluded": "player_blocked",
        "whale": "player_blocked",
        "Zoë": None,
    }
    assert reconcile() == []
    assert changes_to_closed_days(release) == []


def post(token, path, body, key):
    return reading.api(token).post(
        f"/api/v1/{path}", body, "application/json", headers={"Idempotency-Key": key}
    )


def test_days_that_had_closed_are_sealed_and_marked(release, upgraded):
    sealed = sealing.seal_due()
    assert [str(sealed[0]), str(sealed[-1])] == release.stored["closed_days"]
    assert (sealing.latest().signed.statement.origin, reconcile()) == ("upgrade", [])


def test_a_pack_of_the_released_days_verifies_straight_after_the_upgrade(upgraded):
    closed = ClosedDay.objects.order_by("day")
    finance = User.objects.filter(role="finance").first()
    passed, said = packs.verify(packs.make(finance, closed.first().day, closed.last().day))
    assert passed, said
    assert "Days sealed on upgrade" in said
