"""An import from its upload to its outcome."""

import io
import json
from datetime import date, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from accounts import imports
from accounts.calendar import days
from accounts.controls import approvals
from accounts.core.refusals import Refusal
from accounts.core.sql import databases
from accounts.identity import addresses, signup
from accounts.imports import applying, drafts, job
from accounts.models import (
    Approval,
    AuditEvent,
    CashMovement,
    ImportUpload,
    OutgoingMail,
    PlayerImport,
    PlayerRecord,
    User,
)
from casino import books
from tests.support.admin import office
from tests.support.cast import balance, play
from tests.support.imports import PLAYERS, approved, asked


def players():
    return {user.username: user for user in User.objects.filter(role="player")}


def test_two_people_and_a_job_bring_players_in_once(cast, client, mailoutbox):
    approval = asked(cast, invite=True)
    assert asked(cast, invite=True) == approval
    with pytest.raises(Refusal, match="Someone else must approve"):
        approvals.approve(cast.admin, approval.pk)
    imports.run_waiting()
    assert players() == {}
    page = office(cast.finance).get(f"/admin/accounts/playerimport/{approval.subject_id}/change/").text
    assert "$1,200.50" in page
    assert not [value for value in ("Muñoz", "example.com", "00123", "Jan 1980") if value in page]

    approvals.approve(cast.finance, approval.pk)
    imports.run_waiting()
    imports.run_waiting()

    done = PlayerImport.objects.get(approval=approval)
    assert (done.status, done.player_count, done.total, done.gaming_day) == ("done", 3, 1230_50, days.today())
    ann, bob, cy = map(players().get, ("ann", "bob", "cy"))
    assert list(map(balance, (ann, bob, cy))) == ["1200.50", "30.00", "0.00"]
    assert (ann.date_of_birth, ann.record.member_number, ann.record.name_key) == (
        date(1980, 1, 31),
        "00123",
        "jose munoz",
    )
    assert not ann.has_usable_password()
    assert list(addresses.owners("ann@example.com")) == [ann]
    assert not signup.unconfirmed().exists()
    movements = CashMovement.objects.filter(opening_balance__player_import=done)
    assert list(movements.values_list("kind", "requested_by", "decided_by")) == 2 * [
        ("adjustment", cast.admin.pk, cast.finance.pk)
    ]
    assert [mail.recipient for mail in OutgoingMail.objects.all()] == [ann]
    client.post("/accounts/password/reset/", {"email": "ann@example.com"})
    assert "/password/reset/key/" in mailoutbox[-1].body
    play(ann, cast.signature, banker="10")
    with pytest.raises(Refusal, match="Self-exclusion until 23:59 UTC on 30 June 2099"):
        play(bob, cast.signature, banker="10")
    assert cy.wallet.break_until is None
    assert books.reconcile() == []

    assert not ImportUpload.objects.exists()
    kept = str([list(model.objects.values()) for model in (AuditEvent, Approval, CashMovement, PlayerImport)])
    assert not [value for value in ("Muñoz", "example.com", "1980-01", "'00123'") if value in kept]
    assert AuditEvent.objects.filter(action="player_imported").count() == 3

    with pytest.raises(Refusal, match=r"It has 3, starting with: row 2\. The username ann already exists"):
        asked(cast)


def test_rows_clash_with_existing_accounts_and_each_other(cast):
    old = User.objects.create(username="Old", email="old.one@gmail.com")
    addresses.replace(old, verified=True)
    PlayerRecord.objects.create(user=old, member_number="M1")
    data = b"username,email,member_number\nOLD,,\na,oldone+2@gmail.com,\nb,,m1\nc,c@x.org,\nd,c+d@x.org,\n"
    reading = imports.check(data, imports.Choices())
    assert [each[:2] for each in reading.errors] == [
        (2, "username"),
        (3, "email"),
        (4, "member_number"),
        (6, "email"),
    ]
    assert [player.username for player in reading.players] == ["c"]


def test_a_name_taken_after_the_preview_stops_everything(cast):
    waiting, late = asked(cast, invite=True), approved(cast)
    bob = User.objects.create(username="BOB")
    with pytest.raises(Refusal, match=r"row 3\. The username BOB already exists"):
        approvals.approve(cast.finance, waiting.pk)
    approvals.decline(cast.finance, waiting.pk, "Out of date")
    imports.run_waiting()

    late.refresh_from_db()
    taken = "The username BOB already exists. Remove the row if this is the same person, or else give them another."
    assert (late.status, late.clashes) == ("failed", [[3, "username", taken]])
    assert (list(players()), balance(bob)) == (["BOB"], "0.00")
    assert not ImportUpload.objects.exists()
    assert f"{late} was approved, but nobody was imported" in office(cast.admin).get("/admin/").text


def test_an_interrupted_job_leaves_nothing_and_is_redone(cast, monkeypatch):
    def die_after_writing(*arguments):
        write(*arguments)
        raise SystemExit

    write, doomed = applying._open_books, approved(cast)
    with monkeypatch.context() as patch:
        patch.setattr(applying, "_open_books", die_after_writing)
        for _ in range(job.MAX_ATTEMPTS):
            with pytest.raises(SystemExit):
                imports.run_waiting()
        imports.run_waiting()
        doomed.refresh_from_db()
        assert "interrupted 3 times" in doomed.failure
        approved(cast)
        with pytest.raises(SystemExit):
            imports.run_waiting()
    with databases.holding(job.LOCK):
        imports.run_waiting()
    assert (players(), CashMovement.objects.count()) == ({}, 0)
    imports.run_waiting()
    assert balance(players()["ann"]) == "1200.50"


def test_a_draft_is_asked_for_as_it_was_seen_or_is_forgotten(cast, clock):
    draft = imports.upload(cast.admin, "players.csv", PLAYERS)
    seen = draft.upload.fingerprint
    imports.choose(cast.admin, draft.pk, imports.Choices(columns={"excluded_until": ""}))
    with pytest.raises(Refusal, match="changed meanwhile"):
        imports.ask(cast.admin, draft.pk, "Go", seen=seen)
    drafts.discard_forgotten()
    assert ImportUpload.objects.exists()
    clock.set(days.now() + timedelta(hours=25))
    drafts.discard_forgotten()
    assert not ImportUpload.objects.exists()
    with pytest.raises(Refusal, match="no longer a draft"):
        imports.ask(cast.admin, draft.pk, "Go")


def test_the_command(cast, tmp_path):
    file = tmp_path / "players.csv"
    file.write_text("Login,Born,Saldo\nann,03/04/1980,1200.5\n")

    def run(*options, fails=None):
        printed = io.StringIO()
        if fails:
            with pytest.raises(CommandError, match=fails):
                call_command("import_players", file, *options, stdout=printed)
        else:
            call_command("import_players", file, *options, stdout=printed)
        return json.loads(printed.getvalue() or "null")

    for mode in (["--check"], ["--by", cast.admin.username]):
        errors = run(*mode, fails="2 errors.*--date-order or --map")["errors"]
        assert [(each["row"], each["column"]) for each in errors] == [(1, "Saldo"), (2, "date_of_birth")]
    answers = ["--map", "saldo=balance", "--date-order", "dmy"]
    checked = run("--check", *answers)
    assert (checked["total"], checked["errors"]) == ("1200.50", [])
    wanted = {"row": 2, "username": "ann", "email": "", "date_of_birth": "1980-04-03", "balance": "1200.50"}
    assert checked["players"][0].items() >= wanted.items()
    run("--by", cast.manager.username, *answers, fails="does not allow")
    run("--by", "admin", "--reason", " ", *answers, fails="Give a reason")
    assert not PlayerImport.objects.exists()
    assert run("--by", "admin", *answers) == {"approval": Approval.objects.get(status="pending").pk}


def test_a_file_with_nothing_to_ask_leads_straight_to_its_preview(cast):
    file = SimpleUploadedFile("players.csv", PLAYERS)
    page = office(cast.admin).post("/admin/accounts/playerimport/add/", {"file": file}, follow=True)
    assert ("31 Jan 1980" in page.text, "Ask for approval" in page.text) == (True, True)
