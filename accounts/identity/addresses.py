"""Email addresses. Only a confirmed one gives power over an account, and one mailbox is one account."""

from collections.abc import Collection
from contextlib import suppress

from allauth.account.models import EmailAddress
from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.expressions import RawSQL

from accounts.calendar import days
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import HashKey, PlayerRecord, User
from accounts.models.mailboxes import mailbox_of


def normalise(email: str) -> str:
    """The domain as mail is sent to it, since a full-width spelling of gmail.com is still Gmail.

    >>> normalise("Ann@\\uff27mail.com")
    'ann@gmail.com'
    """
    name, at, domain = email.lower().rpartition("@")
    with suppress(UnicodeError):
        domain = domain.encode("idna").decode("idna")
    return name + at + domain


def confirmed_users() -> QuerySet[User]:
    """Users whose `email` is known to be theirs. Staff never come from the sign-up form."""
    opened_link = EmailAddress.objects.filter(
        user=OuterRef("pk"), email__iexact=OuterRef("email"), verified=True
    )
    return User.objects.exclude(email="").filter(Q(is_staff=True) | Exists(opened_link))


def owners(email: str) -> QuerySet[User]:
    """The users who have confirmed an address of this mailbox. Only accounts of early releases can share one."""
    spellings = [mailbox_of(Value(spelling)) for spelling in {email, normalise(email)}]
    return confirmed_users().alias(mailbox=mailbox_of(F("email"))).filter(mailbox__in=spellings)


def is_taken(email: str, user: User) -> bool:
    return owners(email).exclude(pk=user.pk).exists() or bool(barred([email]))


def mailboxes(emails: Collection[str]) -> dict[str, str]:
    """The mailbox of each address, in one query."""
    compiler = User.objects.all().query.get_compiler(connection=connection)
    mailbox, parameters = compiler.compile(mailbox_of(RawSQL("address", (), TextField())))
    with connection.cursor() as cursor:
        query = f"SELECT {mailbox} FROM unnest(%s::text[]) WITH ORDINALITY AS given(address, place) ORDER BY place"
        cursor.execute(query, [*parameters, [normalise(email) for email in emails]])
        return {email: found for email, (found,) in zip(emails, cursor.fetchall(), strict=True)}


def barred(emails: Collection[str]) -> set[str]:
    """Those of these addresses that reach the mailbox of an erased player whose exclusion has not ended."""
    excluded = PlayerRecord.objects.filter(mailbox_hash__gt="", user__wallet__break_until__gt=days.now())
    if not (hashes := set(excluded.values_list("mailbox_hash", flat=True))):
        return set()
    key = HashKey.load()
    return {email for email, mailbox in mailboxes(emails).items() if key.of_mailbox(mailbox) in hashes}


def replace(user: User, *, verified: bool) -> None:
    """Make `user.email` their only address. Links that were mailed to the others stop working."""
    EmailAddress.objects.filter(user=user).delete()
    if user.email:
        if verified:
            _claim_mailbox(user.email, user)
        EmailAddress.objects.create(user=user, email=user.email.lower(), verified=verified, primary=True)


@action
def confirm(address: EmailAddress) -> None:
    user = User.objects.select_for_update(no_key=True).get(pk=address.user_id)
    if not EmailAddress.objects.filter(pk=address.pk).exists():
        raise Refusal(Code.WRONG_STATE, "That link is out of date, because the address has changed.")
    _claim_mailbox(address.email, user)
    address.verified = True
    address.set_as_primary()


def lock_mailboxes() -> None:
    """A lock, because a unique index would refuse the accounts that already share a mailbox."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('mailboxes'), 0)")


def _claim_mailbox(email: str, user: User) -> None:
    lock_mailboxes()
    if is_taken(email, user):
        raise Refusal(Code.INVALID, "Another account has that address.", field="email")
