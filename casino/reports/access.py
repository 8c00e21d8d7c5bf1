"""Which kinds of report a member of staff may ask for, and which they may read."""

from accounts.core import rights
from accounts.models import User
from casino.reports.kinds import KINDS

MAKE = "reports.add_report"
READ = "reports.view_report"


def kinds(user: User, right: str) -> list[str]:
    """`right` is MAKE or READ."""
    if user.has_perm(right):
        return list(KINDS)
    return [name for name, kind in KINDS.items() if kind.also_for and user.has_perm(kind.also_for)]


def require(user: User, right: str, kind: str | None = None) -> None:
    """Without a kind, the right to any one of them will do."""
    allowed = kinds(user, right)
    if not (kind in allowed if kind else allowed):
        rights.require(user, right)
