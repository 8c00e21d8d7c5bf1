from django.db import models
from django.db.models import F, Q

from accounts.models import guards


class Chart(models.Model):
    """The account codes from one gaming day on. A change is a new chart, and never dated in the past."""

    first_day = models.DateField()
    codes = models.JSONField(help_text="By account. A subaccount that is left out has its account's code.")
    reason = models.CharField(max_length=200)
    set_by = models.ForeignKey("accounts.User", models.PROTECT, related_name="+", db_index=False)
    set_at = models.DateTimeField()
    gaming_day = models.DateField()

    class Meta:
        default_permissions = ("view", "add")
        constraints = [
            models.CheckConstraint(name="codes_spare_the_past", condition=Q(first_day__gte=F("gaming_day")))
        ]
        triggers = guards.append_only()

    def __str__(self) -> str:
        return f"Account codes from {self.first_day}"
