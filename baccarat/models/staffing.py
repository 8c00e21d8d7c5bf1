"""Who works the floor, and when."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q

from accounts.models import guards
from baccarat.models.tables import Table


class ShiftPlan(models.Model):
    """The shifts from one gaming day on. A change is a new plan for a later day, so no past figure moves."""

    first_day = models.DateField()
    names = ArrayField(models.CharField(max_length=24))
    starts = ArrayField(models.TimeField(), help_text="One for each name, on the casino's wall clock.")
    set_by = models.ForeignKey("accounts.User", models.PROTECT, related_name="+")
    set_at = models.DateTimeField()
    gaming_day = models.DateField()

    class Meta:
        default_permissions = ("view", "add")
        constraints = [
            models.CheckConstraint(name="shifts_change_ahead", condition=Q(first_day__gt=F("gaming_day")))
        ]
        triggers = guards.append_only()

    def __str__(self) -> str:
        return f"Shifts from {self.first_day}"


class SignOn(models.Model):
    """A dealer's spell at a table. Each round still names whoever really dealt it."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="+")
    dealer = models.ForeignKey("accounts.User", models.PROTECT, related_name="+")
    shift = models.CharField(max_length=24, help_text="The shift in which it began.")
    started_at = models.DateTimeField()
    gaming_day = models.DateField(db_index=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    ended_day = models.DateField(null=True, blank=True)
    ended_by = models.ForeignKey("accounts.User", models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        verbose_name = "sign-on"
        default_permissions = ("view", "change")
        constraints = [
            models.UniqueConstraint(
                name="one_dealer_at_a_table", fields=["table"], condition=Q(ended_at=None)
            ),
            models.UniqueConstraint(
                name="one_table_for_a_dealer", fields=["dealer"], condition=Q(ended_at=None)
            ),
        ]
        triggers = [
            *guards.undeletable(),
            guards.frozen("start_is_fixed", "table_id dealer_id shift started_at gaming_day"),
            guards.refuse_update("end_is_final", "OLD.ended_at IS NOT NULL"),
        ]

    def __str__(self) -> str:
        return f"{self.dealer} at {self.table}"

    @property
    def dealer_name(self) -> str:
        return self.dealer.get_full_name() or self.dealer.username
