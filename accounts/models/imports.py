from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from accounts.models import guards


class PlayerImport(models.Model):
    """A file of players, from its upload to its outcome. It holds nothing personal: see `ImportUpload`."""

    class Status(models.TextChoices):
        DRAFT = "draft"
        PENDING = "pending", "Waiting for approval"
        APPROVED = "approved", "Importing"
        DONE = "done"
        FAILED = "failed"
        DECLINED = "declined"
        DISCARDED = "discarded"

    status = models.CharField(max_length=16, choices=Status, default=Status.DRAFT)
    uploaded_by = models.ForeignKey("accounts.User", models.PROTECT, related_name="+")
    uploaded_at = models.DateTimeField()
    file_hash = models.CharField("SHA-256 of the file", max_length=64)
    player_count = models.PositiveIntegerField("players", default=0)
    excluded_count = models.PositiveIntegerField("excluded players", default=0)
    total = models.BigIntegerField(default=0, help_text="Of the opening balances.")
    invite = models.BooleanField("invite by mail", default=False)
    approval = models.OneToOneField("accounts.Approval", models.PROTECT, null=True, related_name="+")
    progress = models.PositiveSmallIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    failure = models.TextField(blank=True)
    clashes = models.JSONField(default=list, blank=True)
    """The row, column and cause of each error that made it fail."""
    finished_at = models.DateTimeField(null=True, blank=True)
    gaming_day = models.DateField(null=True, blank=True)
    """The day on which its balances were posted."""

    class Meta:
        verbose_name = "import"
        triggers = [
            *guards.undeletable(),
            guards.frozen(
                "request_is_fixed",
                "uploaded_by_id file_hash player_count excluded_count total invite approval_id",
                once="OLD.status <> 'draft'",
            ),
            guards.refuse_update("outcome_is_final", "OLD.finished_at IS NOT NULL"),
        ]

    def __str__(self) -> str:
        return f"Import {self.pk}"


class ImportUpload(models.Model):
    """An import's file, and what was read from it. It is personal data, so it is deleted when the import ends."""

    player_import = models.OneToOneField(
        PlayerImport, models.PROTECT, primary_key=True, related_name="upload"
    )
    name = models.CharField(max_length=255)
    content = models.BinaryField()
    choices = models.JSONField()
    reading = models.JSONField(encoder=DjangoJSONEncoder)
    fingerprint = models.CharField(max_length=64)
    """Of the players that were read, so that nobody asks for other rows than they saw."""

    def __str__(self) -> str:
        return f"File of import {self.pk}"


class OpeningBalance(models.Model):
    """Marks an adjustment as a balance that an import brought in."""

    cash = models.OneToOneField(
        "accounts.CashMovement", models.PROTECT, primary_key=True, related_name="opening_balance"
    )
    player_import = models.ForeignKey(PlayerImport, models.PROTECT, related_name="opening_balances")

    class Meta:
        triggers = guards.append_only()

    def __str__(self) -> str:
        return f"Opening balance {self.pk}"
