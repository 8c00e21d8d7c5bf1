"""Record this checkout as a release, in the folder that RELEASE names. See docs/contributors/contributing.md."""

import json
import os
from datetime import UTC, date, datetime, timedelta
from hashlib import sha256
from pathlib import Path
from unittest import mock

from allauth.account.models import EmailAddress
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client

from accounts import cashier
from accounts.controls import approvals
from accounts.identity import players, tokens
from accounts.models import Approval, User, Wallet
from accounts.protection import breaks, limits, playtime
from baccarat import tables
from baccarat.betting import sessions
from baccarat.models import Table
from baccarat.play import dealer, shared, voiding
from casino.books import closing, runs
from casino.ops.backups.backup import back_up
from casino.reports import actions
from casino.reports.models import Report
from casino.reports.tasks import make_report
from tests.accounts.identity.login.support import SECRET, enrol, sign_up
from tests.casino.reports.support import TABULAR
from tests.release import reading, surface
from tests.support.cast import PASSWORD, play, play_to
from tests.support.floor import bet, finish, in_play

FIRST_DAY, LAST_CLOSED_DAY = date(2026, 1, 30), date(2026, 1, 31)
PERIOD = "from=2026-01-01&to=2026-02-01"
USED_KEY = {
    "path": "tables/signature/play/",
    "body": {"bets": {"tie": "2.50"}},
    "key": "a key of the release",
}


def test_record(transactional_db, cast, clock, settings, tmp_path):
    folder = Path(os.environ["RELEASE"])
    settings.MEDIA_ROOT = tmp_path
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    clock.set(datetime(2026, 1, 30, 12, tzinfo=UTC))
    with mock.patch("casino.reports.tasks.send_soon"):
        stored = _play_three_days(cast, clock)
        stored["reports"] = {kind: reading.report_rows(kind, FIRST_DAY, LAST_CLOSED_DAY) for kind in TABULAR}
    stored["commands"] = {line: reading.command_output(line, tmp_path) for line in reading.COMMANDS}
    with connection.cursor() as cursor:
        cursor.execute("DROP SCHEMA test_clock CASCADE")
    back_up(folder / "backup.zip", print)
    with connection.cursor() as cursor:
        cursor.execute("CREATE SCHEMA test_clock; CREATE TABLE test_clock.shift (amount interval)")

    lines = (folder / "names.txt").read_text().splitlines()
    names = [line.partition("(")[0] for line in lines if not line.startswith("#")]
    files = {"stored": stored, "surface": surface.describe(names), "openapi": surface.openapi()}
    assert list(files["surface"]["python"]) == names
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content, ensure_ascii=False, default=str) + "\n")


def _play_three_days(cast, clock):
    token = tokens.make(cast.player, "A program")
    won = _first_day(cast)
    used_key = USED_KEY | {"answer": _send(token, **USED_KEY)}
    clock.advance(timedelta(days=1))
    closing.close_due()
    approvals.approve(cast.finance, voiding.void(cast.manager, won.pk, "A fault")[1].pk)
    play(cast.rival, cast.super_six, player="15")
    bet(cast.rival, cast.studio, banker="9")  # It is still open at the cut-off.
    clock.advance(timedelta(days=1))
    closing.close_due()
    for report in Report.objects.filter(kind="sessions"):
        make_report(report.pk)
    report = actions.request(cast.finance, "wallets", FIRST_DAY, LAST_CLOSED_DAY, "csv")
    make_report(report.pk)
    runs.run_now(print)
    _leave_things_open(cast)
    _give_logins(cast)

    browser = Client()
    browser.force_login(cast.rival)
    paths = ["wallet/", f"statement/?{PERIOD}", "rounds/", "withdrawals/", "exclusions/", f"rounds/{won.pk}/"]
    paths += [f"shoes/{won.shoe_id}/", f"shoes/{won.shoe_id}/proof/"]
    exports = {
        "player1": f"/wallet/statement.csv?{PERIOD}",
        "auditor": f"/admin/accounts/auditevent/export/?q={FIRST_DAY}",
    }
    assert cast.auditor
    return {
        "closed_days": [FIRST_DAY, LAST_CLOSED_DAY],
        "password": PASSWORD,
        "two_factor_secret": SECRET,
        "token": token,
        "login": Session.objects.values("session_key", "session_data").get(pk=browser.session.session_key),
        "used_key": used_key,
        "balances": dict(Wallet.objects.values_list("player__username", "balance")),
        "report": {
            "id": report.pk,
            "sha256": sha256(actions.download(cast.finance, report.pk).getvalue()).hexdigest(),
        },
        "answers": reading.answers(token, paths),
        "exports": [[name, path, reading.page_rows(name, path)] for name, path in exports.items()],
    }


def _first_day(cast):
    """Every kind of table and of cash movement. Gives the round that is voided the next day."""
    won = play_to("banker", cast.player, cast.signature, banker="100", tie="5").round
    for stake in ("10", "25.19", "5"):
        play(cast.rival, cast.super_six, banker=stake, super_six="1", player_pair="2")
    sessions.leave(cast.rival, cast.super_six)

    tester = cast.new_player("Zoë", "0")
    players.flag_test(cast.manager, tester.pk, "Testing")
    cashier.deposit(cast.cashier, tester.pk, 500_00, "Test money", "T-1")
    bet(cast.player, cast.main_floor, banker="20", tie="3")
    shared.take_back(cast.player, in_play(cast.main_floor).pk, ["tie"])
    bet(cast.rival, cast.main_floor, player="30")
    bet(tester, cast.main_floor, player="40")
    finish(cast.main_floor)

    whale = cast.new_player("whale", "9000")
    approvals.approve(
        cast.finance, _approval_of(cashier.deposit(cast.cashier, whale.pk, 20_000_00, "Wire", "W-1"))
    )
    bet(whale, cast.studio, tie="500")
    bet(cast.player, cast.studio, banker="7")
    round = dealer.close_betting(cast.dealer, in_play(cast.studio).pk)
    with connection.cursor() as cursor:
        cursor.execute("UPDATE accounts_house SET large_win_threshold = 100000")
    dealer.submit_cards(cast.dealer, round.pk, ["4s", "4d", "5h", "5c"])

    large = cashier.pay(cast.cashier, cashier.request_withdrawal(whale, 15_000_00).pk, "P-1")
    approvals.approve(cast.manager, _approval_of(large))
    cashier.pay(cast.cashier, cashier.request_withdrawal(cast.player, 40_00).pk, "P-2")
    cashier.cancel_withdrawal(cast.player, cashier.request_withdrawal(cast.player, 11_00).pk)
    approvals.approve(
        cast.finance, _approval_of(cashier.adjust(cast.cashier, cast.rival.pk, -3_33, "Fee", "A-1"))
    )
    return won


def _leave_things_open(cast):
    table = Table.objects.get(slug="super-six")
    table.slug = "lucky-six"
    tables.configure(cast.manager, table, table.rule_set.terms, reason="A new address")
    bet(cast.player, cast.main_floor, player="12")
    cashier.request_withdrawal(cast.player, 25_00)
    cashier.deposit(cast.cashier, cast.rival.pk, 12_000_00, "Wire", "W-2")
    limits.choose(cast.player, {"daily_wager": 50_00, "weekly_deposit": 200_00})
    limits.choose(cast.player, {"weekly_deposit": 300_00})
    limits.impose(cast.manager, cast.rival.pk, {"daily_loss": 75_00}, "Asked by telephone")
    playtime.choose_check(cast.rival, 30)
    breaks.take(cast.new_player("excluded", "60"), 36_000)
    players.block(cast.manager, User.objects.get(username="whale").pk, "Source of funds")


def _give_logins(cast):
    """Two accounts on one mailbox, an authenticator app, and a sign-up that was never confirmed."""
    for user, email in [(cast.player, "ann.lee@gmail.com"), (cast.rival, "annlee+2@gmail.com")]:
        User.objects.filter(pk=user.pk).update(email=email)
        EmailAddress.objects.create(user=user, email=email, verified=True, primary=True)
    enrol(cast.finance)
    sign_up(Client(), "newcomer", "newcomer@example.com")


def _approval_of(cash):
    return Approval.objects.get(kind="cash", subject_id=cash.pk).pk


def _send(token, path, body, key):
    response = reading.api(token).post(
        f"/api/v1/{path}", body, "application/json", headers={"Idempotency-Key": key}
    )
    assert response.status_code < 300, response.content
    return response.json()
