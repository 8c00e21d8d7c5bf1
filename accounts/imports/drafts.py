"""An import until it is decided. Its row is locked after its approval's, and before the day gate."""

import hashlib
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.template.defaultfilters import pluralize
from django.utils import timezone

from accounts import audit
from accounts.calendar import days
from accounts.controls import approvals
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import stalls
from accounts.imports import clashes
from accounts.imports.reading import players
from accounts.imports.reading.results import Choices, Reading
from accounts.models import Approval, ImportUpload, PlayerImport, User

APPROVAL_KIND = "import"
PERMISSION = "accounts.add_playerimport"
DRAFT_KEPT_FOR = timedelta(days=1)
WORKING_SECONDS = 60.0
"""How much longer than others an import's transaction may sit idle, while it holds nothing that play needs."""

Status = PlayerImport.Status


def check(data: bytes, choices: Choices) -> Reading:
    """What importing the file now would find. It changes nothing."""
    return _with_clashes(_read(data, choices))


def preview(stored: ImportUpload) -> Reading:
    """What was read, checked against the accounts that exist now."""
    return _with_clashes(Reading.from_json(stored.reading))


@action
def upload(administrator: User, name: str, data: bytes, choices: Choices | None = None) -> PlayerImport:
    """Keep the file as a draft, whatever is wrong with it, so that its errors can be read."""
    rights.require(administrator, PERMISSION)
    stalls.allow(WORKING_SECONDS)
    choices = choices or Choices()
    reading = _read(data, choices)
    draft = PlayerImport.objects.create(
        uploaded_by=administrator,
        uploaded_at=days.now(),
        file_hash=hashlib.sha256(data).hexdigest(),
        **_figures(reading),
    )
    name = "".join(filter(str.isprintable, name))[:255]
    ImportUpload.objects.create(player_import=draft, name=name, content=data, **_stored(choices, reading))
    audit.record(administrator, "import_uploaded", draft)
    return draft


@action
def choose(administrator: User, import_id: int, choices: Choices) -> None:
    """Read a draft's file again, with these answers to what it leaves open."""
    rights.require(administrator, PERMISSION)
    stalls.allow(WORKING_SECONDS)
    draft = _lock_draft(import_id)
    reading = _read(bytes(draft.upload.content), choices)
    ImportUpload.objects.filter(pk=draft.pk).update(**_stored(choices, reading))
    PlayerImport.objects.filter(pk=draft.pk).update(**_figures(reading))


@action
def ask(
    administrator: User, import_id: int, reason: str, *, invite: bool = False, seen: str = ""
) -> Approval:
    """Asking again for the same players gives the request that is already under way.

    `seen` is the fingerprint of the preview that the administrator looked at.
    """
    rights.require(administrator, PERMISSION)
    reason = audit.require_reason(reason)
    stalls.allow(WORKING_SECONDS)
    draft = _lock_draft(import_id)
    if seen and seen != draft.upload.fingerprint:
        raise Refusal(Code.WRONG_STATE, "The columns were changed meanwhile. Look at the preview again.")
    require_no_errors(draft)
    under_way = PlayerImport.objects.filter(status__in=[Status.PENDING, Status.APPROVED], invite=invite)
    twin = under_way.filter(upload__fingerprint=draft.upload.fingerprint).first()
    if twin and twin.approval:
        _discard(administrator, draft, f"{twin} has the same players")
        return twin.approval
    count, total = draft.player_count, money.display(draft.total)
    summary = f"{draft}: {count:,} player{pluralize(count)}, with opening balances of {total}"
    approval = approvals.ask(administrator, APPROVAL_KIND, draft.pk, summary, reason)
    draft.status, draft.invite, draft.approval = Status.PENDING, invite, approval
    draft.save()
    return approval


@action
def discard(administrator: User, import_id: int) -> None:
    rights.require(administrator, PERMISSION)
    _discard(administrator, _lock_draft(import_id), "")


@action
def discard_forgotten() -> None:
    old = PlayerImport.objects.filter(status=Status.DRAFT, uploaded_at__lt=days.now() - DRAFT_KEPT_FOR)
    for draft in list(old.select_for_update(no_key=True, skip_locked=True)):
        _discard(None, draft, "Nobody asked for it within a day")


def decide(approval: Approval, decider: User, approved: bool) -> None:
    """Approving only hands the import to the job, which checks it once more."""
    waiting = lock(approval.subject_id)
    if approved:
        stalls.allow(WORKING_SECONDS)
        require_no_errors(waiting)
        waiting.status = Status.APPROVED
        waiting.save()
    else:
        finish(waiting, Status.DECLINED)


def lock(import_id: int) -> PlayerImport:
    found = PlayerImport.objects.select_for_update(no_key=True).filter(pk=import_id).first()
    if found is None:
        raise Refusal(Code.NOT_FOUND, "There is no such import.")
    return found


def finish(locked: PlayerImport, status: PlayerImport.Status) -> None:
    ImportUpload.objects.filter(pk=locked.pk).delete()
    locked.status, locked.finished_at = status, days.now()
    locked.save()


def not_a_draft() -> Refusal:
    return Refusal(Code.WRONG_STATE, "That import is no longer a draft.")


def require_no_errors(unfinished: PlayerImport) -> None:
    if errors := preview(unfinished.upload).errors:
        first = errors[0]
        raise Refusal(
            Code.WRONG_STATE,
            "Nothing can be imported while the file has errors. It has {count}, starting with: {first}",
            count=len(errors),
            first=f"row {first.row}. {first.message}" if first.row else first.message,
        )


def _lock_draft(import_id: int) -> PlayerImport:
    draft = lock(import_id)
    if draft.status != Status.DRAFT:
        raise not_a_draft()
    return draft


def _discard(actor: User | None, draft: PlayerImport, reason: str) -> None:
    finish(draft, Status.DISCARDED)
    audit.record(actor, "import_discarded", draft, reason)


def _read(data: bytes, choices: Choices) -> Reading:
    return players.read(data, choices, timezone.localdate())


def _with_clashes(reading: Reading) -> Reading:
    reading.refuse(clashes.among(reading.players))
    return reading


def _figures(reading: Reading) -> dict[str, int]:
    return {
        "player_count": len(reading.players),
        "excluded_count": reading.excluded_count,
        "total": reading.total,
    }


def _stored(choices: Choices, reading: Reading) -> dict[str, Any]:
    fingerprint = hashlib.sha256(repr(reading.players).encode()).hexdigest()
    return {"choices": asdict(choices), "reading": reading.as_json(), "fingerprint": fingerprint}
