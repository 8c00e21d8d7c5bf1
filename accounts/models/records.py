from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from accounts.models import guards


class Operation(models.Model):
    """A used idempotency key with its answer. It commits with the work it stands for."""

    user = models.ForeignKey("accounts.User", models.PROTECT, related_name="+", db_index=False)
    key = models.TextField()
    created_at = models.DateTimeField()
    packed = models.BinaryField(null=True)
    """The request's fingerprint and its answer, as `accounts.core.keys.used_keys` stores them."""
    # Earlier releases wrote these two instead. If one of them meets nulls here during an upgrade, it fails with an
    # error and the client tries again. Given empty values, it would tell the client that nothing had been done.
    fingerprint = models.BinaryField(null=True)
    answer = models.TextField(null=True)  # noqa: DJ001

    class Meta:
        constraints = [models.UniqueConstraint(name="one_use_per_key", fields=["user", "key"])]

    def __str__(self) -> str:
        return self.key


class AuditEvent(models.Model):
    """Who did what, when and why. No actor means the system, or someone not signed in."""

    at = models.DateTimeField()
    gaming_day = models.DateField(db_index=True)
    actor = models.ForeignKey("accounts.User", models.PROTECT, null=True, blank=True, related_name="+")
    action = models.CharField(max_length=40)
    subject_type = models.CharField(max_length=40, blank=True)
    subject_id = models.CharField(max_length=40, blank=True)
    subject = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    before = models.JSONField(default=dict, blank=True, encoder=DjangoJSONEncoder)
    after = models.JSONField(default=dict, blank=True, encoder=DjangoJSONEncoder)

    class Meta:
        indexes = [
            models.Index(name="audit_action_day", fields=["action", "gaming_day"]),
            models.Index(name="audit_subject", fields=["subject_type", "subject_id"]),
        ]
        triggers = guards.append_only()

    def __str__(self) -> str:
        return f"{self.action.replace('_', ' ')}: {self.subject}"
