import re
import unicodedata
from collections.abc import Iterator
from typing import Any, ClassVar

import pgtrigger
from django.contrib.auth import models as auth
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.dispatch import Signal
from django.utils.translation import gettext

from accounts.models import guards
from accounts.models.ledger import Wallet
from accounts.models.mailboxes import mailbox_of

# A trigger, so that it holds however the row is changed, and a stale copy of the user cannot undo it.
_END_LOGINS = """
    NEW.session_generation = OLD.session_generation;
    IF OLD.is_active AND NOT NEW.is_active OR OLD.role <> NEW.role THEN
        NEW.session_generation = OLD.session_generation + 1;
        DELETE FROM accounts_apitoken WHERE user_id = OLD.id;
    END IF;
    RETURN NEW;
"""


class Role(models.TextChoices):
    PLAYER = "player"
    DEALER = "dealer"
    CASHIER = "cashier"
    MANAGER = "manager"
    FINANCE = "finance"
    AUDITOR = "auditor"
    COMPLIANCE = "compliance"
    ADMIN = "admin", "Administrator"


def name_key(username: str) -> str:
    """The same for names that differ only by letter case, in any script and whatever the database's locale."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", username).casefold())


def validate_name(username: str) -> None:
    """Django's own rule refuses combining marks, without which Hindi or Thai cannot be written."""
    if unicodedata.category(username[0]).startswith("M") or not all(map(_may_be_in_name, username)):
        raise ValidationError(gettext("Use only letters, digits and @ . + - _ in a name."))


def _may_be_in_name(character: str) -> bool:
    is_invisible = re.search("VARIATION SELECTOR|FILLER|JOINER|INHERENT", unicodedata.name(character, ""))
    return character in "@.+-_" or (unicodedata.category(character)[0] in "LMN" and not is_invisible)


superuser_created = Signal()
"""Sent inside the transaction, so that the audit log can record it."""


class UserManager(auth.UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username_key=name_key(username or ""))

    def named(self, username: str) -> "User | None":
        return self.filter(username_key=name_key(username)).first()

    def create_superuser(
        self, username: str, email: str | None = None, password: str | None = None, **fields: Any
    ) -> "User":
        with transaction.atomic():
            user = super().create_superuser(username, email, password, **fields | {"role": Role.ADMIN})
            superuser_created.send(User, user=user)
        return user


class User(auth.AbstractUser):
    """A player or a member of staff, never both. Rights follow from the role alone."""

    username = models.CharField(max_length=150, unique=True, validators=[validate_name])
    username_key = models.TextField(unique=True, editable=False)
    role = models.CharField(max_length=16, choices=Role, default=Role.PLAYER)
    date_of_birth = models.DateField(null=True, blank=True)
    is_demo = models.BooleanField(default=False, editable=False)
    preferences = models.JSONField(default=dict, blank=True, editable=False)
    language = models.CharField(max_length=16, blank=True, default="", db_default="", editable=False)
    """The person's own choice. It is empty until they make one."""
    browser_language = models.CharField(max_length=16, blank=True, default="", db_default="", editable=False)
    """What their browser asked for at a sign-in, for writing to someone who has made no choice."""
    previous_login = models.DateTimeField(null=True, blank=True, editable=False)
    session_generation = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    """Goes up at each deactivation and change of role, which ends the sessions from before."""
    partner_id = models.BigIntegerField(null=True, editable=False)
    """Set for good if another operator's system made this player, signs them in and moves their money."""

    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="staff_flag_follows_role",
                condition=models.Q(role=Role.PLAYER, is_staff=False)
                | ~models.Q(role=Role.PLAYER) & models.Q(is_staff=True),
            ),
            models.CheckConstraint(
                name="only_admins_are_superusers",
                condition=models.Q(role=Role.ADMIN) | models.Q(is_superuser=False),
            ),
        ]
        indexes = [models.Index(mailbox_of(models.F("email")), name="user_mailbox")]
        triggers = [
            guards.Trigger(
                name="end_logins", when=pgtrigger.Before, operation=pgtrigger.Update, func=_END_LOGINS
            ),
            guards.frozen("partner_is_fixed", "partner_id"),
        ]

    @property
    def is_player(self) -> bool:
        return self.role == Role.PLAYER

    def get_session_auth_hash(self) -> str:
        return self._in_this_generation(super().get_session_auth_hash())

    def get_session_auth_fallback_hash(self) -> Iterator[str]:
        return map(self._in_this_generation, super().get_session_auth_fallback_hash())

    def _in_this_generation(self, auth_hash: str) -> str:
        """Generation 0 keeps Django's own hash, so that sessions stored by earlier releases stay valid."""
        return f"{auth_hash}:{self.session_generation}" if self.session_generation else auth_hash

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.username_key = name_key(self.username)
        self.is_staff = not self.is_player
        self.is_superuser = self.role == Role.ADMIN
        needs_wallet = self._state.adding and self.is_player
        with transaction.atomic():
            super().save(*args, **kwargs)
            if needs_wallet:
                Wallet.objects.create(player=self, partner_id=self.partner_id)
