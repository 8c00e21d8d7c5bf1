from django.db import models
from django.db.models import Q

from casino.partners.models.events import Event
from casino.partners.models.partners import Partner


class WebhookDelivery(models.Model):
    """The sending of one event to its partner's address, with the log of its attempts."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        FAILED = "failed"

    # As with events, there is one of these for every bet, and no parent can be deleted.
    event = models.OneToOneField(
        Event, models.PROTECT, primary_key=True, related_name="delivery", db_constraint=False
    )
    partner = models.ForeignKey(
        Partner, models.PROTECT, related_name="+", db_index=False, db_constraint=False
    )
    status = models.CharField(max_length=9, choices=Status)
    queued_at = models.DateTimeField()
    """When it was first queued, or last sent again. Its three days of retries count from then."""
    due_at = models.DateTimeField(null=True)
    failures = models.PositiveSmallIntegerField(db_default=0)
    """Since it was queued."""
    attempts = models.JSONField(db_default=[])
    """Oldest first. Each has `at` in Unix time, `url`, `ms`, the answer's `status` and any `problem`."""

    class Meta:
        verbose_name = "webhook"
        default_permissions = ("change", "view")
        indexes = [
            models.Index(
                name="webhook_due", fields=["partner", "due_at", "event"], condition=Q(status="waiting")
            ),
            models.Index(
                name="webhook_first_retry",
                fields=["partner", "due_at"],
                condition=Q(status="waiting", failures=1),
            ),
            models.Index(name="webhook_failed", fields=["partner", "event"], condition=Q(status="failed")),
        ]
        constraints = [
            models.CheckConstraint(
                name="waiting_webhook_is_due",
                condition=Q(status="waiting", due_at__isnull=False) | ~Q(status="waiting") & Q(due_at=None),
            )
        ]

    def __str__(self) -> str:
        return f"Webhook {self.pk}"


class WebhookEndpoint(models.Model):
    """Which worker is sending a partner's webhooks, and how its receiver has been answering."""

    partner = models.OneToOneField(Partner, models.PROTECT, primary_key=True, related_name="endpoint")
    holder = models.UUIDField(null=True)
    held_until = models.DateTimeField(null=True)
    """A lease, so that another worker takes over from one that is dead or frozen."""
    settings_hash = models.CharField(max_length=64, blank=True)
    """Of the address and secret that were last used, to notice a change."""
    failing_since = models.DateTimeField(null=True)
    """Empty if the latest attempt succeeded."""
    problem = models.TextField(blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Webhook endpoint of partner {self.pk}"
