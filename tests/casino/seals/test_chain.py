"""The chain and its keys, against someone who owns the database but not the key or the file storage."""

import json
import shutil
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from unittest import mock

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import transaction

from accounts.calendar import days
from accounts.models import AuditEvent
from casino.books import closing
from casino.dashboard import attention
from casino.seals import copies, format, keys, sealing
from casino.seals.format import Malformed, Signed
from casino.seals.models import Seal
from tests.casino.books.history import tamper
from tests.casino.seals.support import FIRST, FOURTH, SECOND, THIRD, begin, chain, found, next_day
from tests.support import sql
from tests.support.admin import office
from tests.support.cast import play

DELETED = "was sealed, but its seal is no longer in the database"


@pytest.fixture
def sealed(cast, clock):
    begin(cast, clock)
    next_day(clock), next_day(clock)
    return chain()


def told(user):
    return " ".join(
        item.text for item in attention.items(user, [], days.now()) if item.kind == "Days not sealed"
    )


def store(day, seal):
    columns = "statement = %s, signature = %s, countersignature = %s"
    tamper(
        f"UPDATE seals_seal SET {columns} WHERE day = %s",
        seal.text,
        seal.signature,
        seal.countersignature,
        day,
    )


def test_a_released_seal_still_verifies_and_has_one_spelling():
    released = json.loads(Path(__file__).with_name("format_1.json").read_text())
    seal = Signed.from_json(json.dumps(released["seal"]).encode())
    assert (list(format.faults(seal, None)), seal.digest) == ([], released["digest"])
    assert (
        format.line({"b": 'é"\n\x01/', "a": [None, True, -1]})
        == '{"a":[null,true,-1],"b":"é\\"\\n\\u0001/"}\n'.encode()
    )
    assert not replace(seal, text=seal.text.replace("USD", "EUR")).is_genuine
    assert not replace(seal, countersignature=seal.signature).is_countersigned_by(seal.statement.key)
    for old, new in [(":", ": "), ("{", '{"day":"2000-01-01",'), ('"format":1', '"format":99'), ("{", "[")]:
        with pytest.raises(Malformed):
            format.Statement.parse(seal.text.replace(old, new, 1))


def test_forged_seals_are_named(sealed, subtests):
    first, second = sealed
    assert (second.statement.previous, first.statement.origin, found()) == (first.digest, "close", [])
    assert keys.path().stat().st_mode & 0o777 == 0o600
    own = Ed25519PrivateKey.generate()
    theirs = replace(second.statement, key=format.public_key(own))
    differs = "its seal differs from the copy in the file storage"
    for forged, problem in [
        (format.sign(theirs, own), differs),
        (format.sign(theirs, own, own), "its seal's countersignature is false"),
        (replace(second, text=second.text.replace('"close"', '"upgrade"')), "its seal's signature is false"),
        (
            format.sign(replace(theirs, origin="upgrade"), own),
            "its seal is marked as made on upgrade, though sealing had begun",
        ),
        (first, f"its seal is that of {FIRST}"),
        (replace(second, text="{}"), "its seal is unreadable"),
    ]:
        with subtests.test(problem), transaction.atomic():
            store(SECOND, forged)
            named = found()
            transaction.set_rollback(True)
            assert {f"Day {SECOND}: {problem}", f"Day {SECOND}: {differs}"} <= set(named)
    sql.check_guards(
        subtests,
        apps.get_app_config("seals"),
        [*sql.undeletable("seals_seal"), *sql.frozen("seals_seal", "no_update", signature="''")],
    )


def test_a_seal_added_with_a_strange_key_is_never_built_on(sealed, clock, settings):
    with mock.patch.object(sealing, "seal_due"):
        next_day(clock)
    own = Ed25519PrivateKey.generate()
    theirs = replace(sealed[1].statement, day=THIRD, previous=sealed[1].digest, key=format.public_key(own))
    forged = format.sign(theirs, own)
    Seal.objects.create(day=THIRD, statement=forged.text, signature=forged.signature, salt=b"")
    assert next_day(clock) == [FOURTH]
    assert (len(chain()), copies.days()) == (3, [FIRST, SECOND])
    assert f"Day {THIRD}: its seal is signed by a key that this casino does not know" in found()


@pytest.mark.parametrize("first_gone", [FIRST, SECOND])
def test_deleted_days_are_not_sealed_anew_until_an_operator_accepts(sealed, cast, clock, first_gone, capsys):
    tamper("DELETE FROM seals_seal WHERE day >= %s", first_gone)
    tamper("DELETE FROM accounts_closedday WHERE day >= %s", first_gone)
    tamper("UPDATE accounts_auditevent SET reason = 'Rewritten' WHERE gaming_day >= %s", first_gone)
    gone = [day for day in (FIRST, SECOND) if day >= first_gone]
    with mock.patch("casino.books.closing.reports"):
        assert closing.close_due() == gone
    assert found() == [f"Day {day}: {DELETED}" for day in gone]
    clock.advance(timedelta(minutes=20))
    assert "not sealed. Ask the operator" in office(cast.finance).get("/admin/").text
    with pytest.raises(CommandError, match=f"no longer has the seal that was made of {SECOND}"):
        call_command("seals")

    call_command("seals", accept="Recovered to a point in time")
    call_command("seals")
    assert (len(chain()), found()) == (2, [])
    assert chain()[1].digest in capsys.readouterr().out
    assert AuditEvent.objects.get(action="seals_accepted").before[str(SECOND)] == sealed[1].digest


def test_a_rotation_is_countersigned_and_a_loss_is_not(sealed, clock):
    call_command("seals", rotate=True)
    next_day(clock)
    keys.path().unlink()
    next_day(clock)
    _, old, rotated, after_loss = chain()
    assert len({seal.statement.key for seal in chain()}) == 3
    assert (rotated.is_countersigned_by(old.statement.key), after_loss.countersignature) == (True, "")
    changes = AuditEvent.objects.filter(action="seal_key_changed").order_by("pk")
    assert [event.after["key"] for event in changes] == [rotated.statement.key, after_loss.statement.key]
    keys.path().unlink()
    assert found() == []


def test_with_no_key_play_and_closing_go_on_and_staff_are_told(cast, clock, settings, caplog):
    settings.CASINO_LOCAL = False
    begin(cast, clock)
    assert told(cast.finance) == ""  # A web server has no key even when all is well.
    sealing.warn_if_keyless()
    assert "cannot seal days or sign packs: no key is set in CASINO_SEAL_KEY" in caplog.text
    assert next_day(clock) == [FIRST]
    play(cast.player, cast.signature, banker="1.00")
    assert (chain(), found(), keys.path().exists()) == ([], [], False)

    key = settings.CASINO_SEAL_KEY = keys.generate()
    next_day(clock)
    caplog.clear()
    sealing.warn_if_keyless()
    assert (told(cast.finance), caplog.text) == ("", "")
    settings.CASINO_SEAL_KEY = key[1:]
    next_day(clock)
    clock.advance(timedelta(hours=2))
    assert told(cast.finance).startswith("1 closed day is not sealed. Ask the operator")
    assert ("CASINO_SEAL_KEY must hold" in caplog.text, key[1:] in caplog.text) == (True, False)
    settings.CASINO_SEAL_KEY = key
    closing.close_due()
    assert [seal.statement.origin for seal in chain()] == ["upgrade", "close", "late"]
    settings.CASINO_LOCAL = True
    assert "On upgrade" in office(cast.auditor).get(f"/admin/accounts/closedday/{FIRST}/change/").text


def test_a_crash_between_the_first_closing_and_its_seal_is_no_upgrade(cast, clock):
    begin(cast, clock)
    with mock.patch.object(sealing, "seal_due"):
        next_day(clock)
    closing.close_due()
    assert chain()[0].statement.origin == "close"


def test_a_storage_that_is_down_or_lost_stops_no_closing_and_is_mended(sealed, clock, settings):
    with mock.patch.object(copies, "days", side_effect=OSError):
        assert next_day(clock) == [THIRD]
        assert found() == ["The seals: cannot be checked, since the file storage does not answer"]
    shutil.rmtree(settings.MEDIA_ROOT)
    assert found() == []
    closing.close_due()
    assert [copies.read(day) for day in (FIRST, SECOND, THIRD)] == [seal.to_json() for seal in chain()]
