"""Who may be mailed a report: whoever could download it at that moment."""

from collections.abc import Iterable

from accounts.mail.sending import NO_ADDRESS
from accounts.models import User
from casino.reports import access
from casino.reports.kinds import KINDS

SEES_SEALS = "accounts.view_closedday"


def barred(user: User, kinds: Iterable[str]) -> str:
    """Why they may not have these reports and the seal. It is empty if they may."""
    if not user.is_active:
        return "Login deactivated"
    readable = access.kinds(user, access.READ)
    if unread := [KINDS[kind].title for kind in kinds if kind not in readable]:
        return f"Role may not read {unread[0].lower()}"
    return "" if user.has_perm(SEES_SEALS) else "Role may not read the books"


def unreachable(user: User, kinds: Iterable[str]) -> str:
    return barred(user, kinds) or ("" if user.email else NO_ADDRESS)


def candidates(kinds: Iterable[str] = ()) -> list[User]:
    staff, kinds = User.objects.filter(is_staff=True, is_active=True).order_by("username"), list(kinds)
    return [user for user in staff if not barred(user, kinds)]
