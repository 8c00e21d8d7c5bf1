"""Who a player is, as far as the reader's role needs to know."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.html import format_html, format_html_join

from accounts.admin.common.columns import NOTHING, time_text
from accounts.admin.invitations import latest_invitation
from accounts.calendar import days
from accounts.identity import records, signup
from accounts.models import PlayerRecord, User
from accounts.models.players import plain_document

AT_THE_DESK = "accounts.view_identity"
"""Enough to check the person against their document."""
WHOLE_RECORD = "accounts.view_playerrecord"

Fact = tuple[str, Any]
_TONES = {"verified": "good", "pending": "warn", "rejected": "bad"}


def verification(record: PlayerRecord, today: date) -> str:
    tone, words = _TONES.get(record.verification, ""), record.get_verification_display()
    if record.verification == record.Verification.VERIFIED and record.has_expired(today):
        tone, words = "bad", "Document expired"
    return format_html('<span class="tag {}">{}</span>', tone, words)


def context(reader: User, player: User) -> dict[str, Any]:
    record = records.of(player)
    notes = player.notes.select_related("author").order_by("-pk")
    return {
        "identity": [] if record.erased_at else shown(identity(reader, player)),
        "account": shown(_account(reader, player)),
        "warnings": list(_warnings(reader, player)),
        "notes": notes if reader.has_perm("accounts.view_playernote") and not record.erased_at else None,
    }


def shown(facts: Iterator[Fact]) -> list[Fact]:
    return [(label, value or NOTHING) for label, value in facts]


def identity(reader: User, player: User) -> Iterator[Fact]:
    record, born = records.of(player), player.date_of_birth
    sees_all = reader.has_perm(WHOLE_RECORD)
    yield "legal name", record.legal_name
    yield "member number", record.member_number
    yield "verification", verification(record, days.today())
    if reader.has_perm(AT_THE_DESK):
        yield "birth date", born and f"{born} (age {signup.age(born, timezone.localdate())})"
        if sees_all:
            yield "nationality", records.countries().get(record.nationality, record.nationality)
        number = record.document_number if sees_all else _ending(record.document_number)
        yield "document", f"{record.get_document_kind_display()} {number}".strip()
        yield "document expires", record.document_expiry and record.document_expiry.isoformat()


def _ending(number: str) -> str:
    """The last four characters, and never more than half."""
    plain = plain_document(number)
    return plain and f"ending {plain[len(plain) - min(4, len(plain) // 2) :]}"


def _account(reader: User, player: User) -> Iterator[Fact]:
    record = records.of(player)
    yield "opened", time_text(player.date_joined)
    yield "tier", record.tier
    if reader.has_perm(WHOLE_RECORD):
        yield "tags", format_html_join(" ", '<span class="tag">{}</span>', ([tag] for tag in record.tags))
        yield "email", player.email
        if invitation := latest_invitation(player):
            yield "invitation", invitation.removesuffix(".")


def _warnings(reader: User, player: User) -> Iterator[str]:
    if erased_at := records.of(player).erased_at:
        yield f"This player's personal details were erased on {time_text(erased_at)}."
    born = player.date_of_birth
    if born and reader.has_perm(AT_THE_DESK) and not records.is_of_age(born):
        yield f"By their birth date, this player is under the minimum age of {settings.CASINO_MINIMUM_AGE}."
