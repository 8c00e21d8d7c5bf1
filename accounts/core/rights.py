"""Rights. Each role's are listed in the ROLE_PERMISSIONS setting, and hold alike for pages, admin and API."""

from django.utils.translation import pgettext_lazy

from accounts.core.refusals import Code, Refusal
from accounts.models import Role, User

_ROLES = {
    Role.PLAYER: pgettext_lazy("role", "player"),
    Role.DEALER: pgettext_lazy("role", "dealer"),
    Role.CASHIER: pgettext_lazy("role", "cashier"),
    Role.MANAGER: pgettext_lazy("role", "manager"),
    Role.FINANCE: pgettext_lazy("role", "finance"),
    Role.AUDITOR: pgettext_lazy("role", "auditor"),
    Role.COMPLIANCE: pgettext_lazy("role", "compliance"),
    Role.ADMIN: pgettext_lazy("role", "administrator"),
}


def require(user: User, *any_of: str) -> None:
    if not any(user.has_perm(permission) for permission in any_of):
        message = "The {role} role does not allow that."
        raise Refusal(Code.FORBIDDEN, message, role=_ROLES[Role(user.role)])


def require_player(user: User) -> None:
    """This checks the role rather than a permission, because a superuser has every permission."""
    if not user.is_player:
        raise not_a_player()


def not_a_player() -> Refusal:
    return Refusal(Code.FORBIDDEN, "That is for players; staff accounts cannot play.")
