"""Writes and signs each file of a pack in turn, for the ZIP's writer."""

import csv
import hashlib
import itertools
import secrets
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from copy import copy
from datetime import date, datetime
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.conf import settings
from django.template.loader import render_to_string
from django.utils.timezone import localtime

from accounts.admin.common.columns import time_text
from accounts.calendar import days
from accounts.core import money
from accounts.models import ClosedDay, Reconciliation
from casino.books import closing as day_closing
from casino.books.reconciliation import differences
from casino.packs import contents, figures, manifest, signing_off
from casino.packs.making import tables
from casino.packs.manifest import File, Manifest
from casino.packs.models import SignOff
from casino.reports import jobs
from casino.reports.kinds import KINDS, journal
from casino.reports.layout import Row, Totals
from casino.reports.models import Report
from casino.reports.writers import WRITERS
from casino.seals import copies, format, keys, records, sealing, status
from casino.seals.models import Seal

SEAL_WAIT_SECONDS = 5

_TABLES: list[tuple[str, str, Callable[[date, date], tables.Rows]]] = [
    (contents.ENTRIES, "The ledger's entries", tables.entries),
    (contents.PLAYERS, "Each player's id and name, and what they were owed at the start", tables.players),
    (contents.RULES, "The tables' rule versions", tables.rules),
    (contents.STAFF, "Who held which role, and when", tables.staff),
    (contents.RIGHTS, "What each role may do", tables.rights),
]


def prepare(report: Report) -> None:
    """A day that has only just closed, or closed before an upgrade, may not be sealed yet."""
    if not ClosedDay.objects.filter(day=report.last_day).exists():
        day_closing.close_due()
    deadline = time.monotonic() + SEAL_WAIT_SECONDS
    while not Seal.objects.filter(day=report.last_day).exists():
        _signing_key()
        if time.monotonic() > deadline:
            advice = "Retry in a minute. If that fails too, ask the operator to run casino seals."
            raise jobs.CannotBeMadeError(f"{report.last_day} is not sealed yet. {advice}")
        if not sealing.seal_due():
            time.sleep(0.2)  # Another worker may be sealing it.


def write(report: Report) -> Generator[Row, None, None]:
    draft = _Draft(report)
    for kind in KINDS.values():
        if Report.Format.CSV in kind.formats:
            part = copy(report)
            part.kind, part.format, part.csv_style = kind.name, Report.Format.CSV, Report.CsvStyle.COMMA
            part.group_by = next(iter(kind.groupings), "")
            with closing(kind.rows(part)) as rows:
                WRITERS[part.format](draft.path, part, kind, rows, Totals(kind, part))
            yield draft.add(contents.report(kind.name), kind.title)
    for name, holds, table in _TABLES:
        with draft.path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table(report.first_day, report.last_day))
        yield draft.add(name, holds)
    chain = [seal.signed for seal in Seal.objects.order_by("day")]
    draft.path.write_bytes(b"".join(seal.to_json() for seal in chain))
    yield draft.add(contents.SEALS, "Every seal, from the casino's first to its latest")
    sealed = [seal for seal in chain if report.first_day <= seal.statement.day <= report.last_day]
    for statement in (seal.statement for seal in sealed):
        with draft.path.open("wb") as lines:
            for name in sorted(statement.sections):
                lines.writelines(records.lines(statement, name))
        yield draft.add(contents.records(statement.day), f"The sealed records of {statement.day}")
    found = _reconcile(draft.path, report, chain[-1].statement.day)
    yield draft.add(
        contents.RECONCILIATION, "A full check of the books, and the checks made since the period began"
    )
    made = draft.manifest(found, [seal.statement.day for seal in sealed])
    draft.path.write_text(_summary(made, sealed, draft.holds), encoding="utf-8")
    yield draft.add(contents.SUMMARY, "The summary: open this first")
    data = made.to_json()
    draft.path.write_bytes(data)
    yield draft.row(contents.MANIFEST, "Each file's hash and signature")
    draft.path.write_text(draft.key.sign(manifest.manifest_message(data)).hex() + "\n")
    yield draft.row(contents.SIGNATURE, "The manifest's signature")


class _Draft:
    """The next file is written to `path`, and then added."""

    def __init__(self, report: Report) -> None:
        self.report, self.key, self.id = report, _signing_key(), secrets.token_hex(16)
        self._paths = (jobs.scratch(report) / f"file-{number}" for number in itertools.count())
        self.path = next(self._paths)
        self.files: dict[str, File] = {}
        self.holds: dict[str, str] = {}

    def row(self, name: str, holds: str) -> Row:
        with self.path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        facts = {"bytes": self.path.stat().st_size, "sha256": sha256, "test_player": False}
        written, self.path = self.path, next(self._paths)
        return {"file": name, "holds": holds, "path": written, **facts}

    def add(self, name: str, holds: str) -> Row:
        row = self.row(name, holds)
        signature = self.key.sign(manifest.file_message(self.id, name, row["sha256"])).hex()
        self.files[name], self.holds[name] = File(row["bytes"], row["sha256"], signature), holds
        return row

    def manifest(self, differences: int, sealed_days: list[date]) -> Manifest:
        """It shares `files`, so it also lists those added later."""
        report = self.report
        sign_offs = list(_sign_offs(report))
        return Manifest(
            format=manifest.FORMAT,
            id=self.id,
            casino=settings.CASINO_NAME,
            first_day=report.first_day,
            last_day=report.last_day,
            currency=settings.CASINO_CURRENCY,
            decimals=money.places(),
            made_at=_time(report.made_at),
            made_by=report.requester,
            key=format.public_key(self.key),
            differences=differences,
            signed_off=not manifest.unsigned_days(sealed_days, sign_offs),
            sign_offs=sign_offs,
            files=self.files,
        )


def _signing_key() -> Ed25519PrivateKey:
    """That of the latest seal if it is still held, because the chain does not vouch for a new key until it seals."""
    try:
        head = sealing.latest()
        held = {format.public_key(key): key for key in keys.held()}
        return held.get(head.signed.statement.key if head else "") or keys.current()
    except keys.Unusable as error:
        raise jobs.CannotBeMadeError(f"The pack cannot be signed: {error}. Ask the operator.") from None


def _time(instant: datetime | None) -> str:
    return localtime(instant).isoformat(timespec="seconds")


def _sign_offs(report: Report) -> Iterator[manifest.SignOff]:
    # No seal would ever catch a forged one that has no time, or one far ahead.
    signed = signing_off.touching(report.first_day, report.last_day).filter(
        status=SignOff.Status.SIGNED, decided_at__lte=report.made_at
    )
    for each in signed.select_related("requested_by", "decided_by", "reconciliation"):
        people = (
            str(each.requested_by),
            _time(each.requested_at),
            str(each.decided_by),
            _time(each.decided_at),
        )
        yield manifest.SignOff(
            each.first_day, each.last_day, each.seal, *people, each.note, each.reconciliation.difference_count
        )


def _reconcile(path: Path, report: Report, sealed_through: date) -> int:
    copied = copies.days_if_readable()
    count = 0
    with path.open("w", encoding="utf-8") as file:
        print(f"A full reconciliation of the books as they stood at {_time(report.made_at)}\n", file=file)
        # A later copy is of a seal that was made since the snapshot began.
        for count, difference in enumerate(
            differences(copied and [d for d in copied if d <= sealed_through]), 1
        ):
            if count <= Reconciliation.MAX_KEPT:
                print(difference, file=file)
        print(f"Differences: {count:,}." if count else "The books balance.", file=file)
        print(f"\nThe reconciliations since {report.first_day}\n", file=file)
        runs = Reconciliation.objects.filter(gaming_day__gte=report.first_day).exclude(finished_at=None)
        for run in runs.order_by("pk").iterator():
            outcome = f"differences {run.difference_count:,}" if run.difference_count else "the books balance"
            heading = f"{run}, {run.get_origin_display()}, {_time(run.finished_at)}: {outcome}. Checked: {run.checked}"
            print(heading, *run.differences, sep="\n  ", file=file)
    return count


def _in_words(manifest_time: str) -> str:
    return time_text(datetime.fromisoformat(manifest_time))


def _summary(made: Manifest, sealed: Sequence[format.Signed], holds: dict[str, str]) -> str:
    period = figures.of_period(made.first_day, made.last_day)
    real, test = figures.identity(period.real), figures.identity(period.test)
    context = {
        "pack": made,
        "start": time_text(days.start_of(made.first_day)),
        "end": time_text(days.end_of(made.last_day)),
        "made_at": _in_words(made.made_at),
        "sign_offs": [
            (each, _in_words(each.signed_at), _in_words(each.agreed_at)) for each in made.sign_offs
        ],
        "caveats": journal.caveats(made.first_day, made.last_day).values(),
        "figures": [(label, money.display(real[label]), money.display(test[label])) for label in real],
        "seals": [
            (seal.statement.day, status.ORIGINS[seal.statement.origin], seal.digest) for seal in sealed
        ],
        "files": {name: text for name, text in holds.items() if not name.startswith("records/")},
    }
    return render_to_string("admin/packs/summary.html", context)
