import csv
import io
import os
import re
import subprocess
import sys
import zipfile
from datetime import date
from decimal import Decimal
from unittest import mock

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from accounts import audit, cashier
from accounts.controls import approvals
from accounts.identity import users
from casino.books import runs
from casino.packs import signing_off
from casino.reports import actions, jobs
from casino.seals import keys
from casino.seals.models import Seal
from tests.casino.books.history import tamper
from tests.casino.packs import independent
from tests.casino.packs.support import (
    FIRST,
    FOURTH,
    SECOND,
    THIRD,
    go_to,
    make,
    public_key,
    refitted,
    replaced,
    unzip,
    verify,
    zip_up,
)
from tests.support import corrections, floor
from tests.support.cast import play
from tests.support.corrections import BANKER_WINS, PLAYER_WINS, TIE

pytestmark = pytest.mark.django_db(transaction=True)

ONE_CENT = {
    "entries.csv": "amount",
    "players.csv": "opening_balance",
    "sessions.csv": "house_win",
    "bets.csv": "returned",
    "tables.csv": "turnover",
    "revenue.csv": "commission",
    "cash.csv": "paid_withdrawals",
    "exceptions.csv": "voided_returns",
    "wallets.csv": "closing",
    "liability.csv": "balance",
    "journal.csv": "debit",
    "trial_balance.csv": "credit",
}


def rows(files, name):
    return list(csv.DictReader(io.StringIO(files[name].decode("utf-8-sig"), newline="")))


def a_cent_more(files, name, column):
    changed, text = rows(files, name), io.StringIO()
    changed[0][column] = Decimal(changed[0][column]) + Decimal("0.01")
    csv.writer(text).writerows([changed[0].keys(), *(row.values() for row in changed)])
    return files | {name: text.getvalue().encode()}


def play_three_days(cast, clock):
    """The second and third days settle, void, correct and pay what the first began."""
    go_to(clock, FIRST)
    cast.new_player("-idle")
    assert cast.auditor
    rounds = []
    for cards in (PLAYER_WINS, BANKER_WINS):
        floor.bet(cast.player, cast.studio, banker="11.19", tie="2")
        rounds.append(corrections.settled(cast, cards))
    floor.bet(cast.rival, cast.studio, player="30")
    withdrawal = cashier.request_withdrawal(cast.player, 5000)

    go_to(clock, SECOND)
    carried = corrections.settled(cast, PLAYER_WINS)
    corrections.correct(cast, rounds[0], TIE)
    corrections.void(cast, rounds[1])
    cashier.pay(cast.cashier, withdrawal.pk, "W1")
    audit.record(cast.compliance, "alert_closed", "A secret suspicion")
    cast.auditor.role = "compliance"
    users.change(cast.admin, cast.auditor)

    go_to(clock, THIRD)
    corrections.correct(cast, carried, BANKER_WINS)
    corrections.void(cast, carried)
    floor.bet(cast.player, cast.studio, banker="20")
    corrections.settled(cast, BANKER_WINS)
    floor.bet(cast.rival, cast.studio, banker="7")
    cashier.request_withdrawal(cast.new_player("玩家"), 100)
    go_to(clock, FOURTH)


def test_a_pack_from_mid_chain_verifies_and_any_change_is_named(cast, clock, tmp_path):
    play_three_days(cast, clock)
    runs.run_now(print)
    sign_off = signing_off.ask(cast.finance, SECOND, THIRD, "Agreed to the bank")
    approvals.approve(cast.manager, approvals.pending("sign_off", sign_off.pk).pk)
    data = make(cast.finance, SECOND, THIRD)
    files, key = unzip(data), keys.current()

    passed, said = verify(data, "--key", public_key())
    assert passed, said
    assert "signed off by finance and manager" in said
    # Corrected to a tie, -29.19; a Banker win voided, +8.63; a Banker win, -19.00.
    assert "house win -39.56" in said
    assert independent.house_win(data, public_key()) == -3956
    summary = files["summary.html"].decode()
    assert "Agreed to the bank" in summary
    assert re.findall(r"<time>(.{11,}?)</time>", summary)[:2] == [
        "2026-07-11 06:00:00 UTC",
        "2026-07-13 06:00:00 UTC",
    ]
    assert not re.search(r"\dT\d\d:", summary)
    assert not any(b"secret suspicion" in contents for contents in files.values())
    roles = [
        (row["role"], row["from"][:13]) for row in rows(files, "staff.csv") if row["username"] == "auditor"
    ]
    assert roles == [("auditor", "2026-07-11T06"), ("compliance", "2026-07-11T12")]

    for name in files.keys() - {"manifest.json", "manifest.sig"}:
        passed, said = verify(refitted(files | {name: files[name] + b" "}))
        assert not passed
        assert f"{name}: was changed" in said
    # Even the key's holder cannot make a report disagree with the seals.
    for name, column in ONE_CENT.items():
        passed, said = verify(refitted(a_cent_more(files, name, column), key))
        assert not passed, said
        assert name in said, said
        assert "was changed" not in said, said
    day = f"records/{THIRD}.jsonl"
    for name, old, new, named in [
        (day, b'"returned":3900', b'"returned":3901', "returning 39.01 with commission 1.00, but the cards"),
        (day, b'"amount":3900', b'"amount":3901', "its entries move 19.01, but should move 19.00"),
        (
            day,
            b'8d","commitment"',
            b'Ad","commitment"',
            "outcome is not that of its cards",
        ),
        (day, b"Misdeal", b"Mislaid", f"not those that were sealed for {THIRD}"),
        (day, b'"previous_returned":6000', b'"previous_returned":6001', "correction took back another sum"),
        (day, b'"commission":"0.05"', b'"commission":"0.04"', "is not the same on every day"),
        (day, b'"stake":2000', b'"stake":"2000"', "is not a well-formed record"),
        (day, b"{", b"[" * 2**20, "line 1: is longer than 1 MB"),
        ("entries.csv", files["entries.csv"].splitlines(keepends=True)[1], b"", "entries.csv: lacks entry"),
        (
            "seals.jsonl",
            files["seals.jsonl"].splitlines(keepends=True)[0],
            b"",
            "seal before its own is missing",
        ),
    ]:
        passed, said = verify(refitted(replaced(files, name, old, new), key))
        assert not passed, said
        assert named in said, said
    endless = {name: text.replace(b'"0.05"', b'"1e999999999"') for name, text in files.items()}
    assert "rule version is missing or unreadable" in verify(refitted(endless, key))[1]
    forged = refitted(replaced(files, "staff.csv", b"compliance", b"dealer"), Ed25519PrivateKey.generate())
    assert "nothing you kept vouches for" in verify(forged, "--key", public_key())[1]
    assert "extra.txt: is not listed" in verify(zip_up(files | {"extra.txt": b""}))[1]
    tamper("UPDATE packs_signoff SET decided_at = NULL")
    assert "NOT SIGNED OFF" in verify(make(cast.finance, SECOND, THIRD))[1]

    rezipped = {"July/": b"", "__MACOSX/July/._entries.csv": b"x", "July/.DS_Store": b"x"}
    rezipped |= {f"July\\{name}": contents for name, contents in reversed(files.items())}
    (tmp_path / "again.zip").write_bytes(zip_up(rezipped, zipfile.ZIP_STORED))
    bare = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("CASINO", "DJANGO", "DATABASE"))
    }
    done = subprocess.run(
        [sys.executable, "-m", "casino", "verify_pack", tmp_path / "again.zip"],
        env=bare | {"CASINO_HOME": str(tmp_path / "nowhere"), "CASINO_CURRENCY": "JPY"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "house win -39.56" in done.stdout
    assert not (tmp_path / "nowhere").exists()


def test_what_the_auditor_kept_vouches_across_a_rotation_but_not_a_loss(cast, clock, settings, tmp_path):
    old, new, after_loss = (keys.generate() for _ in range(3))
    settings.CASINO_SEAL_KEY = old
    go_to(clock, FIRST)
    play(cast.player, cast.signature, banker="10")
    go_to(clock, SECOND)
    kept, seal = public_key(), Seal.objects.get().signed
    (tmp_path / "seal.json").write_bytes(seal.to_json())
    settings.CASINO_SEAL_KEY = f"{new},{old}"
    go_to(clock, THIRD)

    data = make(cast.finance, date(2026, 7, 1), SECOND)
    for option in (["--key", kept], ["--seal", str(tmp_path / "seal.json")], ["--seal", seal.digest.upper()]):
        passed, said = verify(data, *option)
        assert passed, said
        assert "the old key signed the change" in said, said
        assert "NOT SIGNED OFF" in said, said
        assert f"days from {SECOND if option[0] == '--seal' else '2026-07-01'} rest on the key alone" in said
    assert b"Not signed off" in unzip(data)["summary.html"]
    assert not verify(data, "--key", "0" * 64)[0]
    assert not verify(data, "--seal", "0" * 64)[0]

    settings.CASINO_SEAL_KEY = after_loss
    go_to(clock, FOURTH)
    assert "The period is as it was" in verify(data, "--seal", Seal.objects.get(day=SECOND).signed.digest)[1]
    (tmp_path / "later.json").write_bytes(Seal.objects.get(day=THIRD).signed.to_json())
    later = verify(data, "--key", kept, "--seal", str(tmp_path / "later.json"))[1]
    assert f"ends before your seal of {THIRD}" in later
    data = make(cast.finance, SECOND, THIRD)
    passed, said = verify(data, "--key", kept)
    assert not passed
    assert f"{THIRD}: is sealed with a key that nothing you kept vouches for" in said
    assert verify(data, "--key", kept, "--key", public_key())[0]


def test_a_pack_seals_a_day_that_waits_and_shows_books_that_were_altered(cast, clock, api, settings):
    go_to(clock, FIRST)
    assert cast.player
    body = {"kind": "pack", "format": "zip", "from": str(FIRST), "to": str(FIRST)}
    assert "is not closed yet" in api(cast.finance).post("reports/", body).json()["detail"]
    with mock.patch("casino.seals.sealing.seal_due"):
        go_to(clock, SECOND)

    settings.CASINO_LOCAL = False
    report = actions.request(cast.finance, "pack", FIRST, FIRST, "zip")
    jobs.run(report.pk)
    report.refresh_from_db()
    assert "cannot be signed" in report.error
    settings.CASINO_LOCAL = True
    passed, said = verify(make(cast.finance, FIRST, FIRST))
    assert passed, said
    assert "Days sealed on upgrade" in said, said

    tamper("UPDATE accounts_entry SET memo = 'Nothing to see'")
    data = make(cast.finance, FIRST, FIRST)
    assert b"The books do not balance" in unzip(data)["summary.html"]
    assert f"its entry records are not those that were sealed for {FIRST}" in verify(data)[1]
