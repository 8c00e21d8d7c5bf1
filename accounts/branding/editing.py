"""An administrator changes the branding. Every change is audited."""

import hashlib
from collections.abc import Mapping

from django.db.models import Max
from django.dispatch import Signal

from accounts import audit
from accounts.branding import colours
from accounts.calendar import days
from accounts.core import languages, rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import Brand, LogoImage, Terms, User

PERMISSION = "accounts.change_brand"
LONGEST = {"name": 40, "contact": 200, "helpline": 200}
MAX_TERMS_KILOBYTES = 75
"""For each language."""

changed = Signal()
"""Sent inside the transaction, so that the game can tell its open scoreboards."""


def lock() -> Brand:
    return Brand.objects.select_for_update(no_key=True).get_or_create(pk=1)[0]


def details_of(row: Brand) -> dict[str, str]:
    return {"name": row.name, "accent": row.accent, "contact": row.contact, "helpline": row.helpline}


@action
def change_details(
    administrator: User, name: str, accent: str, contact: str, helpline: str, reason: str
) -> None:
    """An empty value brings back the default."""
    rights.require(administrator, PERMISSION)
    after = {
        "name": _line(name, "name"),
        "accent": accent and colours.read(accent),
        "contact": _line(contact, "contact"),
        "helpline": _line(helpline, "helpline"),
    }
    row = lock()
    _store(administrator, row, "branding_changed", reason, details_of(row), after)
    changed.send(Brand)


@action
def change_logo(administrator: User, images: Mapping[str, bytes], reason: str) -> None:
    """`images` come from `logos.draw`. With none, the default logo comes back."""
    rights.require(administrator, PERMISSION)
    row = lock()
    _store(administrator, row, "logo_changed", reason, {"logo": row.logo}, {"logo": digest_of(images)})
    LogoImage.objects.all().delete()
    LogoImage.objects.bulk_create(LogoImage(name=name, content=content) for name, content in images.items())
    changed.send(Brand)


def digest_of(images: Mapping[str, bytes]) -> str:
    return hashlib.sha256(b"".join(images.values())).hexdigest()[:16] if images else ""


@action
def publish_terms(administrator: User, texts: Mapping[str, str], reason: str) -> int | None:
    """Store the texts, by language, as the next version. With no text, sign-up stops asking for terms."""
    rights.require(administrator, PERMISSION)
    texts = {code: text for code in languages.names() if (text := _paragraphs(texts.get(code, ""), code))}
    row, version = lock(), None
    if texts == (row.terms.texts if row.terms else {}):
        raise _unchanged()
    if texts:
        version = (Terms.objects.aggregate(last=Max("version"))["last"] or 0) + 1
        Terms.objects.create(
            version=version, texts=texts, published_at=days.now(), published_by=administrator
        )
    _store(administrator, row, "terms_changed", reason, {"terms": row.terms_id}, {"terms": version})
    return version


def _store(
    actor: User, row: Brand, what: str, reason: str, before: audit.Values, after: audit.Values
) -> None:
    reason = audit.require_reason(reason)
    if before == after:
        raise _unchanged()
    Brand.objects.update(**after)
    audit.record(actor, what, row, reason, before, after)


def _unchanged() -> Refusal:
    return Refusal(Code.INVALID, "That is already in force, so nothing was saved.")


def _line(typed: str, field: str) -> str:
    text = " ".join(typed.split())
    if len(text) > LONGEST[field] or not text.isprintable():
        raise Refusal(
            Code.INVALID, "Use at most {most} visible characters.", field=field, most=LONGEST[field]
        )
    return text


def _paragraphs(typed: str, field: str) -> str:
    text = "\n".join(typed.splitlines()).strip()
    if "\0" in text or len(text.encode()) > MAX_TERMS_KILOBYTES * 1000:
        raise Refusal(
            Code.INVALID, "Give plain text of at most {most} kB.", field=field, most=MAX_TERMS_KILOBYTES
        )
    return text
