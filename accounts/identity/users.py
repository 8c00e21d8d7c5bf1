"""An administrator makes and changes logins. Every change is audited, a personal one by its field's name alone."""

from accounts import audit
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.identity import addresses, invitations, records, tokens
from accounts.models import User

NAMES = ("first_name", "last_name")
PERSONAL = (*NAMES, "email")
EDITABLE = (*PERSONAL, "role", "is_active")


@action
def create(administrator: User, user: User) -> User:
    """Someone with no usable password is invited by mail to choose one."""
    rights.require(administrator, "accounts.add_user")
    if user.is_player and user.get_full_name():
        raise Refusal(Code.INVALID, "A player's name goes on their page under Players.", field="first_name")
    user.email = addresses.normalise(user.email)
    user.save()
    addresses.replace(user, verified=True)
    audit.record(administrator, "user_created", user, after=_summary(user))
    if not user.has_usable_password() and invitations.invite(user):
        audit.record(administrator, "invited", user)
    return user


@action
def change(administrator: User, user: User, reason: str = "") -> User:
    """Store the `EDITABLE` fields of this user."""
    rights.require(administrator, "accounts.change_user")
    stored = User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if refusal := records.why_erased(stored):
        raise refusal
    if user.is_player != stored.is_player:
        raise Refusal(Code.INVALID, "A player never becomes staff, nor staff a player.", field="role")
    if user == administrator and (user.role != stored.role or not user.is_active):
        raise Refusal(Code.OWN_REQUEST, "Only another administrator can change your role or shut you out.")
    if user.email != stored.email:  # An address that an administrator enters needs no link.
        if refusal := why_no_login(stored):
            raise refusal
        user.email = addresses.normalise(user.email)
        addresses.replace(user, verified=True)
    if user.role != stored.role or not user.is_active:  # The database would, but with no audit event.
        tokens.revoke_all(administrator, user, "The role changed" if user.is_active else "Deactivated")
    user.save(update_fields=[*EDITABLE, "is_staff", "is_superuser"])
    user.refresh_from_db(fields=["session_generation"])
    fields = [name for name in PERSONAL if getattr(stored, name) != getattr(user, name)]
    after = _summary(user) | ({"fields": fields} if fields else {})
    if after != _summary(stored):
        audit.record(administrator, "user_changed", user, reason, _summary(stored), after)
    return user


@action
def set_password(administrator: User, user: User, password: str) -> None:
    rights.require(administrator, "accounts.change_user")
    stored = User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if refusal := records.why_erased(stored) or why_no_login(stored):
        raise refusal
    user.set_password(password)
    user.save(update_fields=["password"])
    audit.record(administrator, "password_set", user)


def why_no_login(user: User) -> Refusal | None:
    if user.partner_id is None:
        return None
    message = "{player} signs in through a partner, and can have no password or email address."
    return Refusal(Code.WRONG_STATE, message, player=user)


def _summary(user: User) -> dict[str, object]:
    return {"role": user.role, "is_active": user.is_active}


def record_superuser(user: User, **_: object) -> None:
    audit.record(None, "user_created", user, "From the command line", after={"role": user.role})
