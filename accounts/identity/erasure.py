"""Erasing the personal details of a closed account. No row of the books or the audit log changes."""

from collections.abc import Callable

from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.models import Authenticator
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.identity import addresses, closing, records
from accounts.identity.login.sessions import SessionStore
from accounts.models import HashKey, PlayerRecord, User, Wallet

PERMISSION = "accounts.erase_player"
REASON_ERASED = "The reason is in the audit log"  # not translated

Step = Callable[[User], None]

_steps: list[Step] = []


def register(step: Step) -> None:
    """For an app that stores personal values. Its step runs first, in the same transaction, and may refuse."""
    _steps.append(step)


def why_not(player: User) -> Refusal | None:
    if player.is_active:
        return Refusal(Code.WRONG_STATE, "The account of {player} is not closed.", player=player)
    return records.why_erased(player)


@action
def erase(staff: User, player_id: int, reason: str) -> None:
    rights.require(staff, PERMISSION)
    player, reason = records.lock(player_id), audit.require_reason(reason)
    if refusal := why_not(player) or closing.why_unsettled(player.wallet):
        raise refusal
    _delete_sessions(player)
    for step in _steps:
        step(player)
    record = _empty_record(player)
    record.save()
    for rows in (player.notes, player.sign_ins, player.mails, player.api_tokens):
        rows.all().delete()
    EmailAddress.objects.filter(user=player).delete()
    Authenticator.objects.filter(user=player).delete()
    _empty_user(player)
    # Cashiers see the reason on the player's page, and an empty one would lift the block.
    if player.wallet.blocked_reason:
        Wallet.objects.filter(pk=player.pk).update(blocked_reason=REASON_ERASED)
    kept = {"hashes_kept": bool(record.mailbox_hash or record.document_hash)}
    audit.record(staff, "player_erased", player.wallet, reason, after=kept)


def _empty_record(player: User) -> PlayerRecord:
    """While a break is on, the hashes stay, or asking to be forgotten would be a way to end it."""
    now, until = days.now(), player.wallet.break_until
    record = PlayerRecord(user_id=player.pk, erased_at=now)
    if until and now < until:
        record.document_hash = records.of(player).document_hash
        if player.email:
            (mailbox,) = addresses.mailboxes([player.email]).values()
            record.mailbox_hash = HashKey.load().of_mailbox(mailbox)
    return record


def _empty_user(player: User) -> None:
    player.email = player.first_name = player.last_name = player.language = player.browser_language = ""
    player.date_of_birth = player.last_login = player.previous_login = None
    player.preferences = {}
    player.set_unusable_password()
    player.save()


def _delete_sessions(player: User) -> None:
    """They can no longer be used, but may hold an address or a half-filled form. No column says whose each is."""
    decode, theirs = SessionStore().decode, []
    for key, stored in Session.objects.values_list("pk", "session_data").iterator():
        session = decode(stored)
        half_way_in = (session.get("account_login") or {}).get("user_pk")
        if session.get(SESSION_KEY) == str(player.pk) or half_way_in == user_pk_to_url_str(player):
            theirs.append(key)
    Session.objects.filter(pk__in=theirs).delete()
