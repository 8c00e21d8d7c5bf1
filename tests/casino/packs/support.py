"""Making packs, altering them as a forger would, and checking them."""

import io
import json
import zipfile
from contextlib import suppress
from datetime import UTC, date, datetime
from hashlib import sha256

from django.conf import settings
from django.core.management import CommandError, call_command

from casino.books import closing
from casino.packs import manifest
from casino.reports import actions, jobs
from casino.seals import format, keys

FIRST, SECOND, THIRD, FOURTH = (date(2026, 7, day) for day in (10, 11, 12, 13))


def go_to(clock, day):
    clock.set(datetime(day.year, day.month, day.day, 12, tzinfo=UTC))
    closing.close_due()


def make(user, first, last):
    report = actions.request(user, "pack", first, last, "zip")
    jobs.run(report.pk)
    report.refresh_from_db()
    assert report.status == "done", report.error
    with report.file.open() as file:
        return file.read()


def unzip(data):
    with zipfile.ZipFile(io.BytesIO(data)) as pack:
        return {name: pack.read(name) for name in pack.namelist()}


def zip_up(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as pack:
        for name, contents in members.items() if isinstance(members, dict) else members:
            pack.writestr(name, contents)
    return data.getvalue()


def verify(data, *options):
    """Whether it passed, and what was printed."""
    path, output = settings.CASINO_HOME / "pack.zip", io.StringIO()
    path.write_bytes(data)
    with suppress(CommandError):
        call_command("verify_pack", str(path), *options, stdout=output)
        return True, output.getvalue()
    return False, output.getvalue()


def replaced(files, name, old, new):
    assert old in files[name], files[name]
    return files | {name: files[name].replace(old, new, 1)}


def refitted(files, key=None):
    """With the manifest's hashes made to fit. Given a key, everything but the seals is signed again too."""
    listed = json.loads(files["manifest.json"])
    for name, file in listed["files"].items():
        file.update(bytes=len(files[name]), sha256=sha256(files[name]).hexdigest())
        if key:
            file["signature"] = key.sign(manifest.file_message(listed["id"], name, file["sha256"])).hex()
    data = json.dumps(listed | ({"key": format.public_key(key)} if key else {})).encode()
    signature = {"manifest.sig": key.sign(manifest.manifest_message(data)).hex()} if key else {}
    return zip_up(files | {"manifest.json": data} | signature)


def public_key():
    return format.public_key(keys.current())
