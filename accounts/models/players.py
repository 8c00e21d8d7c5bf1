"""What the house knows about a player. Unlike the books, all of it can be changed and erased."""

import hashlib
import hmac
import re
import secrets
import unicodedata
from datetime import date
from typing import Any

import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Upper

from accounts.models import guards

_COPY_TO_HOUSE = """
    UPDATE accounts_house SET tiers = tiers || jsonb_build_object(
        NEW.id, jsonb_build_object('name', NEW.name, 'rank', NEW.rank, 'maximums', NEW.maximums)
    );
    RETURN NULL;
"""
_COPY_TO_WALLET = """
    UPDATE accounts_wallet SET tier_id = NEW.tier_id
    WHERE player_id = coalesce(NEW.user_id, OLD.user_id) AND tier_id IS DISTINCT FROM NEW.tier_id;
    RETURN NULL;
"""


def name_words(name: str) -> list[str]:
    """Without case, accents or punctuation. A Chinese name is one word, however it was spaced.

    >>> name_words("O'Neil-García, JOSÉ"), name_words("陈 大文")
    (['oneil', 'garcia', 'jose'], ['陈大文'])
    """
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name).casefold())
    spaced = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in plain)
    return re.sub(r"(?<=[\u3400-\u9fff]) +(?=[\u3400-\u9fff])", "", spaced).split()


def plain_document(number: str) -> str:
    """
    >>> plain_document("a123 456(7)")
    'A1234567'
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", number).upper()))


class HashKey(models.Model):
    """The key for hashes of mailboxes and documents, made when it is first needed.

    It is stored with them, so that they still match after a restore or a change of the secret key.
    """

    secret = models.BinaryField()

    class Meta:
        default_permissions = ()
        constraints = [models.CheckConstraint(name="one_hash_key", condition=models.Q(id=1))]
        triggers = guards.append_only()

    def __str__(self) -> str:
        return "Hash key"

    @classmethod
    def load(cls) -> "HashKey":
        return cls.objects.get_or_create(pk=1, defaults={"secret": secrets.token_bytes(32)})[0]

    def of_document(self, number: str) -> str:
        """Of the number alone, so that choosing another kind or nationality does not hide a match."""
        return self._hash(f"document:{plain_document(number)}")

    def of_mailbox(self, mailbox: str) -> str:
        return self._hash(f"mailbox:{mailbox}")

    def of_external_id(self, external_id: str) -> str:
        return self._hash(f"external id:{external_id}")

    def _hash(self, text: str) -> str:
        return hmac.new(bytes(self.secret), text.encode(), hashlib.sha256).hexdigest()


class Tier(models.Model):
    name = models.CharField(max_length=40, unique=True)
    rank = models.PositiveSmallIntegerField(unique=True, help_text="A higher number is a higher tier.")
    maximums = models.JSONField(default=dict, db_default={}, editable=False)
    """Its players' maximum stakes, by the game's kinds of bet."""

    class Meta:
        ordering = ["rank"]
        triggers = [guards.copy("copy_to_house", pgtrigger.Insert | pgtrigger.Update, _COPY_TO_HOUSE)]

    def __str__(self) -> str:
        return self.name


class PlayerRecord(models.Model):
    """A player has none until something is entered. It changes only under their wallet's lock.

    The birth date and email address are on the user.
    """

    class Document(models.TextChoices):
        PASSPORT = "passport"
        IDENTITY_CARD = "identity_card", "Identity card"
        DRIVING_LICENCE = "driving_licence", "Driving licence"
        PERMIT = "permit", "Residence or travel permit"
        OTHER = "other", "Other document"

    class Verification(models.TextChoices):
        UNVERIFIED = "unverified", "Not verified"
        PENDING = "pending", "Being checked"
        VERIFIED = "verified"
        REJECTED = "rejected"

    user = models.OneToOneField("accounts.User", models.PROTECT, primary_key=True, related_name="record")
    legal_name = models.CharField(max_length=150, blank=True)
    member_number = models.CharField(max_length=40, blank=True)
    nationality = models.CharField(max_length=2, blank=True)
    """A code of ISO 3166."""
    document_kind = models.CharField(max_length=16, choices=Document, blank=True)
    document_number = models.CharField(max_length=40, blank=True)
    document_expiry = models.DateField(null=True, blank=True)
    verification = models.CharField(max_length=16, choices=Verification, default=Verification.UNVERIFIED)
    tier = models.ForeignKey(Tier, models.PROTECT, null=True, blank=True, related_name="records")
    tags = ArrayField(models.CharField(max_length=30), default=list, blank=True)
    name_key = models.TextField(blank=True, editable=False, db_index=True)
    """The legal name's words in alphabetical order, so that the family name may come first or last."""
    document_hash = models.CharField(max_length=64, blank=True, editable=False, db_index=True)
    """It outlasts the erasure of an excluded player."""
    mailbox_hash = models.CharField(max_length=64, blank=True, editable=False, db_index=True)
    """Set only when an excluded player is erased."""
    changed_at = models.DateTimeField(auto_now=True, db_index=True)
    erased_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Upper("member_number"),
                name="one_player_per_member_number",
                condition=~models.Q(member_number=""),
            )
        ]
        triggers = [
            guards.copy(
                "copy_tier_to_wallet", pgtrigger.Insert | pgtrigger.Update | pgtrigger.Delete, _COPY_TO_WALLET
            )
        ]

    def __str__(self) -> str:
        return f"Record of player {self.pk}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.derive()
        super().save(*args, **kwargs)

    def derive(self) -> None:
        """Work out the columns by which records are matched. Call it before `bulk_create`."""
        self.name_key = " ".join(sorted(name_words(self.legal_name)))
        if not self.erased_at:
            self.document_hash = self.document_number and HashKey.load().of_document(self.document_number)

    def has_expired(self, today: date) -> bool:
        return self.document_expiry is not None and self.document_expiry < today

    def is_verified(self, today: date) -> bool:
        """A verification lasts only as long as its document."""
        return self.verification == self.Verification.VERIFIED and not self.has_expired(today)


class PlayerNote(models.Model):
    """Never edited. Only erasing the player removes it."""

    player = models.ForeignKey("accounts.User", models.PROTECT, related_name="notes")
    author = models.ForeignKey("accounts.User", models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField()
    text = models.TextField()

    class Meta:
        verbose_name = "note"
        triggers = [guards.refuse_update("no_update", "")]

    def __str__(self) -> str:
        return f"Note {self.pk}"


class SignIn(models.Model):
    player = models.ForeignKey("accounts.User", models.PROTECT, related_name="sign_ins")
    at = models.DateTimeField(db_index=True)
    address = models.CharField(max_length=64, blank=True)
    browser = models.CharField(max_length=200, blank=True)

    class Meta:
        verbose_name = "sign-in"

    def __str__(self) -> str:
        return f"Sign-in {self.pk}"
