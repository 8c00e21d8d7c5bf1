"""An administrator makes and changes logins. Every change is audited."""

from accounts import audit
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.identity import addresses, tokens
from accounts.models import User

EDITABLE = ("email", "role", "is_active")


@action
def create(administrator: User, user: User) -> User:
    rights.require(administrator, "accounts.add_user")
    user.email = addresses.normalise(user.email)
    user.save()
    addresses.replace(user, verified=True)
    audit.record(administrator, "user_created", user, after=_summary(user))
    return user


@action
def change(administrator: User, user: User, reason: str = "") -> User:
    """Store the `EDITABLE` fields of this user."""
    rights.require(administrator, "accounts.change_user")
    stored = User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if user.is_player != stored.is_player:
        raise Refusal(Code.INVALID, "A player never becomes staff, nor staff a player.", field="role")
    if user == administrator and (user.role != stored.role or not user.is_active):
        raise Refusal(Code.OWN_REQUEST, "Only another administrator can change your role or shut you out.")
    if user.email != stored.email:  # An address that an administrator enters needs no link.
        user.email = addresses.normalise(user.email)
        addresses.replace(user, verified=True)
    if user.role != stored.role or not user.is_active:  # The database would, but with no audit event.
        tokens.revoke_all(administrator, user, "The role changed" if user.is_active else "Deactivated")
    user.save(update_fields=[*EDITABLE, "is_staff", "is_superuser"])
    user.refresh_from_db(fields=["session_generation"])
    if _summary(stored) != _summary(user):
        audit.record(administrator, "user_changed", user, reason, _summary(stored), _summary(user))
    return user


@action
def set_password(administrator: User, user: User, password: str) -> None:
    rights.require(administrator, "accounts.change_user")
    user.set_password(password)
    user.save(update_fields=["password"])
    audit.record(administrator, "password_set", user)


def _summary(user: User) -> dict[str, object]:
    return {name: getattr(user, name) for name in EDITABLE}


def record_superuser(user: User, **_: object) -> None:
    audit.record(None, "user_created", user, "From the command line", after={"role": user.role})
