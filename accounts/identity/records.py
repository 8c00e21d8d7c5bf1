"""Keeping a player's record. The audit log cannot be erased, so it gets a field's name and never its value."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from babel import Locale
from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone

from accounts import audit, ledger
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.typed import numerals
from accounts.core.typed.text import require_line
from accounts.identity import signup
from accounts.models import PlayerNote, PlayerRecord, Tier, User
from accounts.models.players import plain_document

CHANGE = "accounts.change_playerrecord"
SET_TIER = "accounts.change_wallet"
ADD_NOTE = "accounts.add_playernote"

DOCUMENT = ("document_kind", "document_number", "document_expiry")
CHECKED = ("legal_name", "date_of_birth", "nationality", *DOCUMENT)
"""What a verification vouches for."""
DETAILS = (*CHECKED, "member_number")
MAX_TAGS = 20
MAX_TAG_LENGTH = 30
MAX_NOTE_LENGTH = 2000

_NOT_COUNTRIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}
_LONGEST = {"legal_name": 150, "member_number": 40, "document_number": 40}
Verification = PlayerRecord.Verification


def countries() -> dict[str, str]:
    """Names by code, in alphabetical order."""
    named = sorted(Locale("en").territories.items(), key=lambda each: each[1])
    return {code: name for code, name in named if code.isalpha() and code not in _NOT_COUNTRIES}


def of(player: User) -> PlayerRecord:
    """An empty, unsaved record if they have none."""
    return getattr(player, "record", None) or PlayerRecord(user=player)


def details(player: User) -> dict[str, Any]:
    return {name: getattr(player if name == "date_of_birth" else of(player), name) for name in DETAILS}


def lock(player_id: int) -> User:
    """The player as they are now, with their wallet. Sign-up takes these two locks in the same order."""
    player = User.objects.select_for_update(no_key=True).filter(pk=player_id).first()
    if player is None or not player.is_player:
        raise Refusal(Code.NOT_FOUND, "There is no such player.")
    player.wallet = ledger.lock(player_id)
    return player


def why_erased(user: User) -> Refusal | None:
    if user.is_player and of(user).erased_at:
        return Refusal(Code.WRONG_STATE, "The personal details of {player} have been erased.", player=user)
    return None


def is_of_age(born: date) -> bool:
    return bool(signup.age(born, timezone.localdate()) >= settings.CASINO_MINIMUM_AGE)


@action
def change_details(staff: User, player_id: int, values: Mapping[str, Any]) -> list[str]:
    """Store any of the `DETAILS`, and return the names of those that changed."""
    player = _authorise_and_lock(staff, CHANGE, player_id)
    record, before = of(player), details(player)
    after = before | {name: _cleaned(name, values[name]) for name in DETAILS if name in values}
    _require_sense(after)
    changed = [name for name in DETAILS if before[name] != after[name]]
    if not changed:
        return []
    for name in changed:
        setattr(player if name == "date_of_birth" else record, name, after[name])
    was = record.verification
    if was == Verification.VERIFIED and set(changed) & set(CHECKED):
        record.verification = Verification.PENDING
    player.save(update_fields=["date_of_birth"])
    try:
        with transaction.atomic():
            record.save()
    except IntegrityError:
        raise Refusal(Code.INVALID, "Another player has that member number.", field="member_number") from None
    now = {"fields": changed, "verification": record.verification}
    audit.record(staff, "record_changed", player.wallet, before={"verification": was}, after=now)
    return changed


@action
def set_verification(staff: User, player_id: int, verification: str) -> None:
    player = _authorise_and_lock(staff, CHANGE, player_id)
    record = of(player)
    if verification not in Verification.values:
        raise Refusal(Code.INVALID, "There is no such verification status.", field="verification")
    if verification == Verification.VERIFIED and (refusal := why_not_verifiable(player)):
        raise refusal
    was, record.verification = record.verification, verification
    if was != verification:
        record.save()
        change = {"verification": was}, {"verification": verification}
        audit.record(staff, "verification_changed", player.wallet, "", *change)


def why_not_verifiable(player: User) -> Refusal | None:
    record = of(player)
    if not (record.legal_name and player.date_of_birth and record.document_number):
        message = "To verify {player}, first enter their legal name, birth date and document."
    elif record.has_expired(days.today()):
        message = "The document of {player} has expired."
    elif not is_of_age(player.date_of_birth):
        message = "{player} is under the minimum age."
    else:
        return None
    return Refusal(Code.WRONG_STATE, message, player=player)


@action
def set_tier(manager: User, player_id: int, tier: Tier | None) -> None:
    player = _authorise_and_lock(manager, SET_TIER, player_id)
    record = of(player)
    was, record.tier = record.tier, tier
    if was != tier:
        record.save()
        before, after = ({"tier": each and each.name} for each in (was, tier))
        audit.record(manager, "tier_assigned", player.wallet, before=before, after=after)


@action
def set_tags(staff: User, player_id: int, tags: Iterable[str]) -> None:
    player = _authorise_and_lock(staff, CHANGE, player_id)
    record, wanted = of(player), plain_tags(tags)
    for tag in wanted:
        require_line(tag, "tags", MAX_TAG_LENGTH, "A tag is one line of at most {most} characters.")
    if len(wanted) > MAX_TAGS:
        raise Refusal(Code.INVALID, "A player may have {most} tags.", field="tags", most=MAX_TAGS)
    if wanted != record.tags:
        record.tags = wanted
        record.save()
        audit.record(staff, "record_changed", player.wallet, after={"fields": ["tags"]})


def plain_tags(tags: Iterable[str]) -> list[str]:
    """
    >>> plain_tags(["VIP ", "", "high  roller", "vip"])
    ['high roller', 'vip']
    """
    return sorted({" ".join(tag.lower().split()) for tag in tags} - {""})


@action
def add_note(staff: User, player_id: int, text: str) -> PlayerNote:
    player = _authorise_and_lock(staff, ADD_NOTE, player_id)
    lines = [" ".join(line.split()) for line in text.strip().splitlines()]
    require_line(" ".join(lines), "text", MAX_NOTE_LENGTH, "Write a note of at most {most} characters.")
    note = PlayerNote.objects.create(player=player, author=staff, at=days.now(), text="\n".join(lines))
    audit.record(staff, "note_added", player.wallet, after={"note": note.pk})
    return note


def _authorise_and_lock(staff: User, permission: str, player_id: int) -> User:
    rights.require(staff, permission)
    player = lock(player_id)
    if refusal := why_erased(player):
        raise refusal
    return player


def _cleaned(name: str, value: Any) -> Any:
    if name not in _LONGEST:
        return value
    text = value if name == "legal_name" else numerals.plain(value)
    return text.strip() and require_line(
        text, name, _LONGEST[name], "Use one line of at most {most} characters."
    )


def _require_sense(values: Mapping[str, Any]) -> None:
    """A birth date under the minimum age is accepted, because the record must be able to say what was found."""
    born, kind, number = values["date_of_birth"], values["document_kind"], values["document_number"]
    if born and not 0 <= signup.age(born, timezone.localdate()) <= signup.OLDEST:
        raise Refusal(Code.INVALID, "Check the year of the birth date.", field="date_of_birth")
    if values["nationality"] and values["nationality"] not in countries():
        raise Refusal(Code.INVALID, "There is no such country.", field="nationality")
    if any(values[name] for name in DOCUMENT):
        if kind not in PlayerRecord.Document.values:
            raise Refusal(Code.INVALID, "Choose the kind of document.", field="document_kind")
        if not plain_document(number):
            raise Refusal(Code.INVALID, "Give the document's number.", field="document_number")
