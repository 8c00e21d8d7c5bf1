"""Encrypted backups, and where their passphrase comes from."""

import io
import random
import zipfile
from datetime import UTC, datetime, time
from unittest import mock

import pyrage
import pytest
from django.core.management import call_command
from django.db import connection

from casino.books.reconciliation import reconcile
from casino.ops.backups import archive, encryption, passphrases
from casino.ops.errors import LaunchError
from tests.support.cast import balance, play
from tests.support.installations import load

PASSPHRASE = "九 lanterns on the quay"
BOOKS = random.Random(1).randbytes(5000)


def members(file):
    with zipfile.ZipFile(file) as contents:
        return {name: contents.read(name) for name in contents.namelist()}


def zipped(contents):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as target:
        for name, data in contents.items():
            target.writestr(name, data)
    return file.getvalue()


@pytest.fixture(autouse=True)
def commands_in_this_process(monkeypatch):
    monkeypatch.delenv(passphrases.VARIABLE, raising=False)
    monkeypatch.setattr("signal.signal", mock.Mock())


def test_an_encrypted_backup_restores_with_its_passphrase_only(
    transactional_db, cast, settings, tmp_path, monkeypatch, empty_installation
):
    settings.CASINO_HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    play(cast.player, cast.signature, banker="10")
    then, file, secret = balance(cast.player), tmp_path / "backups/casino.zip", tmp_path / "secret"
    file.parent.mkdir()
    secret.write_bytes(f"{PASSPHRASE}\r\n".encode())
    monkeypatch.setenv(passphrases.VARIABLE, PASSPHRASE)
    monkeypatch.setenv("DATABASE_URL", "the test database")
    for command in ("backup", "restore"):
        monkeypatch.setattr(f"casino.management.commands.{command}.require_database", mock.Mock())
    monkeypatch.setattr(encryption, "PART_SIZE", 4096)

    call_command("backup", file, stdout=(said := io.StringIO()))

    assert "It is encrypted" in said.getvalue()
    assert list(file.parent.iterdir()) == [file]
    readme, *sealed = members(file).values()
    assert len(sealed) > 5
    assert b"age --decrypt" in readme
    assert all(each.startswith(b"age-encryption.org/v1\n") for each in sealed)
    with empty_installation():
        with pytest.raises(LaunchError, match="needs its passphrase"):
            call_command("restore", file)
        with pytest.raises(LaunchError, match="That passphrase does not open"):
            load(file, PASSPHRASE.upper())
        assert connection.introspection.table_names() == []

        call_command("restore", file, passphrase_file=secret, stdout=said)

        assert (balance(cast.player), reconcile()) == (then, [])


def test_a_spoilt_encrypted_file_is_refused_before_any_database_is_touched(tmp_path, monkeypatch):
    file = tmp_path / "casino.zip"
    monkeypatch.setattr(encryption, "PART_SIZE", 1000)
    for step in ("encrypt", "decrypt"):  # Slow by design, and the test above covers them.
        monkeypatch.setattr(pyrage.passphrase, step, lambda key, _: key)
    with archive.writing(file, PASSPHRASE) as contents:
        contents.writestr(archive.DATABASE, BOOKS)
        manifest = archive.Manifest(datetime.now(UTC), "USD", "UTC", time(6), [], [])
        contents.writestr(archive.MANIFEST, manifest.to_json())
    whole, good = file.read_bytes(), members(file)
    parts = [name for name in good if name.startswith("parts/")]

    # As its README says to open it without the casino.
    identity = pyrage.x25519.Identity.from_str(good["key.age"].decode().strip())
    plain = b"".join(pyrage.decrypt(good[name], [identity]) for name in sorted(parts))
    assert members(io.BytesIO(plain))[archive.DATABASE] == BOOKS

    stranger = pyrage.x25519.Identity.generate().to_public()
    spoilt = [
        whole[: len(whole) // 2],
        whole[:-1],
        *(
            zipped({name: good[name] for name in good if name not in lost})
            for lost in (parts[2:3], parts[-1:], parts)
        ),
        zipped(good | {parts[1]: good[parts[2]], parts[2]: good[parts[1]]}),
        zipped(good | {parts[2]: good[parts[2]][:-20] + bytes(20)}),
        zipped(good | {parts[2]: good[parts[2]][:-20]}),
        zipped(good | {parts[2]: pyrage.encrypt(plain[2000:3000], [stranger])}),
    ]
    with archive.reading(file) as (contents, _):
        assert contents.read(archive.DATABASE) == BOOKS
    for data in spoilt:
        file.write_bytes(data)
        with pytest.raises(LaunchError, match="damaged or cut short"):
            load(file, PASSPHRASE)


@pytest.mark.parametrize(
    ("variable", "arguments", "typed", "message"),
    [
        ("", [], None, "at least 12 characters"),
        ("too short", [], None, "at least 12 characters"),
        ("not text \udcff\udcfe at all", [], None, "not UTF-8"),
        (
            None,
            ["--passphrase", PASSPHRASE],
            None,
            "^Cannot read the passphrase's file: No such file or directory.$",
        ),
        (None, ["--encrypt"], None, "needs its passphrase"),
        (None, ["--encrypt"], [PASSPHRASE, "a slip of the finger"], "differ"),
        (None, ["--encrypt"], [EOFError], "No passphrase"),
    ],
    ids=["empty", "short", "bytes", "on the command line", "no terminal", "mistyped", "Ctrl-D"],
)
def test_a_bad_passphrase_never_gives_a_plain_backup(
    tmp_path, monkeypatch, variable, arguments, typed, message
):
    if variable is not None:
        monkeypatch.setenv(passphrases.VARIABLE, variable)
    monkeypatch.setattr("sys.stdin", mock.Mock(isatty=lambda: bool(typed)))
    monkeypatch.setattr("getpass.getpass", mock.Mock(side_effect=typed))

    with pytest.raises(LaunchError, match=message):
        call_command("backup", tmp_path / "casino.zip", *arguments)
    assert list(tmp_path.iterdir()) == []
