"""Inviting someone by mail to choose the first password of an account that staff made for them."""

from accounts.mail import outbox
from accounts.models import User

KIND = "invitation"


def invite(*users: User) -> int:
    """Queue a mail, in the caller's transaction, for each of these who has an address. Returns how many."""
    return outbox.queue(KIND, (user for user in users if user.email))
