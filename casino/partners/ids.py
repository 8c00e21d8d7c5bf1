"""The ids that a partner gives to its players and transfers. They are its own, so they are kept exactly as sent."""

from django.db import connection

from accounts.core.refusals import Code, Refusal
from casino.partners.models import Partner
from casino.partners.models.players import MAX_ID_LENGTH


def is_valid(text: str) -> bool:
    """Each must be able to stand in an address, where a slash or dots alone would mean something else.

    >>> [is_valid(each) for each in ("auth0|17", "陈 大文", "a/b", "..", " a", "")]
    [True, True, False, False, False, False]
    """
    fits = 0 < len(text) <= MAX_ID_LENGTH and text.isprintable() and text == text.strip()
    return fits and "/" not in text and text not in (".", "..")


def require(text: str, field: str) -> None:
    if not is_valid(text):
        message = "An id has 1 to {most} printable characters, with no slash, and no space at either end."
        raise Refusal(Code.INVALID, message, field=field, most=MAX_ID_LENGTH)


def lock(partner: Partner, kind: str, text: str) -> None:
    """The second of two requests with one id waits here, and then finds what the first did. Take it first."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_advisory_xact_lock(hashtext(%s), hashtext(%s))", [f"partner {partner.pk} {kind}", text]
        )
