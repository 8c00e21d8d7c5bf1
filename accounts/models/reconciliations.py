from django.db import models
from django.db.models import Q

from accounts.models import guards


class Reconciliation(models.Model):
    """One check of the books. Until it has finished, the row is also the record of its job."""

    MAX_KEPT = 200

    class Origin(models.TextChoices):
        DAILY = "daily", "Daily schedule"
        STAFF = "staff", "Back office"
        COMMAND = "command", "Command line"

    origin = models.CharField(max_length=8, choices=Origin)
    requested_by = models.ForeignKey("accounts.User", models.PROTECT, null=True, blank=True, related_name="+")
    requested_at = models.DateTimeField()
    gaming_day = models.DateField()
    since = models.DateField(
        null=True, blank=True, help_text="The first day checked. Empty for a full check."
    )
    finished_at = models.DateTimeField(null=True, blank=True)
    checked = models.TextField(blank=True)
    difference_count = models.BigIntegerField(default=0)
    # The first MAX_KEPT, as sentences. A check that could not be completed counts as one.
    differences = models.JSONField(default=list, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_daily_reconciliation", fields=["gaming_day"], condition=Q(origin="daily")
            )
        ]
        triggers = [
            *guards.undeletable(),
            guards.refuse_update("result_is_final", "OLD.finished_at IS NOT NULL"),
        ]

    def __str__(self) -> str:
        return f"Reconciliation {self.pk}"

    @classmethod
    def latest_finished(cls) -> "Reconciliation | None":
        return cls.objects.exclude(finished_at=None).order_by("-finished_at").first()
