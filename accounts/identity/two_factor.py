"""Who needs an authenticator app, and taking away a lost one."""

from allauth.mfa.models import Authenticator

from accounts import audit
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.identity import demo, tokens
from accounts.models import User


def is_required(user: User) -> bool:
    """The one rule, for pages and for the API. It takes no query for a player."""
    return user.is_staff and not demo.is_on()


def app_of(user: User) -> int | None:
    """The id of the user's authenticator app. One that is set up again has a new id."""
    apps = Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP)
    found: int | None = apps.values_list("pk", flat=True).first()
    return found


@action
def reset(administrator: User | None, user: User, reason: str) -> None:
    """Remove the app, the recovery codes and the API tokens. There is no administrator at the command line."""
    if administrator:
        rights.require(administrator, "accounts.change_user")
    if user == administrator:
        raise Refusal(Code.OWN_REQUEST, "Only another administrator can reset your two-factor login.")
    reason = audit.require_reason(reason)
    removed, _ = Authenticator.objects.filter(user=user).delete()
    if not removed:
        raise Refusal(Code.WRONG_STATE, "{user} has no two-factor login.", user=user)
    audit.record(administrator, "two_factor_reset", user, reason)
    tokens.revoke_all(administrator, user, "Two-factor login was reset")
