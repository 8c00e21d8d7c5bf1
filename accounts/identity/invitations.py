"""Inviting someone by mail to choose the first password of an account that staff made for them."""

from datetime import timedelta

from django.core import signing
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts import audit
from accounts.branding import terms
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.identity import addresses
from accounts.mail import letters, outbox
from accounts.models import OutgoingMail, User
from accounts.protection import breaks

KIND = "invitation"
LASTS = timedelta(days=7)
_SALT = "accounts.invitations"


def invite(*users: User) -> int:
    """Queue a mail, in the caller's transaction, for each of these who has an address. Returns how many."""
    return len(outbox.queue(KIND, (user for user in users if user.email)))


@action
def send(staff: User, user: User) -> None:
    """One invitation, or another if the first was lost. One that is still waiting is tried again at once."""
    rights.require(staff, "accounts.invite_player" if user.is_player else "accounts.change_user")
    user = User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if refusal := why_not(user):
        raise refusal
    if not outbox.hurry(KIND, user):
        invite(user)
    audit.record(staff, "invited", user)


def why_not(user: User) -> Refusal | None:
    if refusal := _why_not_accept(user):
        return refusal
    if user.is_player and breaks.current(user.wallet):
        return Refusal(Code.WRONG_STATE, "{user} is on a break, and must not be invited to play.", user=user)
    return None


def _why_not_accept(user: User) -> Refusal | None:
    if not user.is_active:
        message = "The account of {player} is already closed."
    elif user.has_usable_password():
        message = "{player} already has a password."
    elif not user.email:
        message = "{player} has no email address."
    else:
        return None
    return Refusal(Code.WRONG_STATE, message, player=user)


def write(mail: OutgoingMail) -> EmailMessage | None:
    user = mail.recipient
    if why_not(user):
        return None
    token = signing.TimestampSigner(salt=_SALT).sign(f"{user.pk}:{_state(user)}")
    link = letters.link(reverse("account_invitation", args=[token]))
    return letters.write(user, "account/email/invitation", link=link, days=LASTS.days)


def invited_by(token: str) -> User | None:
    """The person whose link this is, while it can be used."""
    try:
        user_id, state = signing.TimestampSigner(salt=_SALT).unsign(token, max_age=LASTS).split(":")
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=user_id).first()
    return user if user and not _why_not_accept(user) and constant_time_compare(state, _state(user)) else None


@action
def accept(token: str, password_hash: str, terms_version: int | None, language: str) -> User:
    """Opening the link also confirms the address that it went to."""
    if user := invited_by(token):
        User.objects.select_for_update(no_key=True).get(pk=user.pk)
        user = invited_by(token)  # Another request may have used it during the wait.
    if user is None:
        raise Refusal(Code.WRONG_STATE, "This link has been used already, or is out of date.")
    user.password = password_hash
    user.save(update_fields=["password"])
    addresses.replace(user, verified=True)
    if user.is_player and (accepted := terms.require_accepted(terms_version)):
        terms.record_acceptance(user, accepted, language)
    audit.record(user, "invitation_accepted", user)
    return user


def _state(user: User) -> str:
    """A link ends when its password is chosen, the address or role changes, or the account is closed."""
    state = f"{user.password}|{user.email}|{user.session_generation}"
    return salted_hmac(_SALT, state, algorithm="sha256").hexdigest()[:20]
