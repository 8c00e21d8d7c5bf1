from django.contrib.postgres.constraints import ExclusionConstraint
from django.contrib.postgres.fields import DateRangeField, RangeBoundary, RangeOperators
from django.db import models
from django.db.models import F, Func, Q

from accounts.models import guards


class SignOff(models.Model):
    """Finance's word that a closed period's books are right, and a second person's answer."""

    class Status(models.TextChoices):
        PENDING = "pending", "Waiting for a second person"
        SIGNED = "signed", "Signed off"
        DECLINED = "declined"

    first_day = models.DateField()
    last_day = models.DateField()
    seal = models.CharField(max_length=64, help_text="The last day's, which stands for every day up to it.")
    reconciliation = models.ForeignKey(
        "accounts.Reconciliation", models.PROTECT, related_name="+", db_index=False
    )
    note = models.CharField(max_length=200)
    requested_by = models.ForeignKey("accounts.User", models.PROTECT, related_name="+", db_index=False)
    requested_at = models.DateTimeField()
    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)
    decided_by = models.ForeignKey(
        "accounts.User", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    decided_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = "sign-off"
        default_permissions = ("add", "view")
        constraints = [
            models.CheckConstraint(name="sign_off_days_in_order", condition=Q(first_day__lte=F("last_day"))),
            models.CheckConstraint(
                name="sign_off_takes_two_people",
                condition=~Q(status="signed")
                | Q(decided_by__isnull=False) & ~Q(decided_by=F("requested_by")),
            ),
            ExclusionConstraint(
                name="a_day_is_signed_off_once",
                expressions=[
                    (
                        Func(
                            "first_day",
                            "last_day",
                            RangeBoundary(inclusive_upper=True),
                            function="daterange",
                            output_field=DateRangeField(),
                        ),
                        RangeOperators.OVERLAPS,
                    )
                ],
                condition=~Q(status="declined"),
            ),
        ]
        triggers = [
            *guards.undeletable(),
            guards.frozen(
                "request_is_fixed",
                "first_day last_day seal reconciliation_id note requested_by_id requested_at",
            ),
            guards.refuse_update("decision_is_final", "OLD.status <> 'pending'"),
        ]

    def __str__(self) -> str:
        return f"Sign-off of {self.period}"

    @property
    def period(self) -> str:
        if self.first_day == self.last_day:
            return str(self.first_day)
        return f"{self.first_day} to {self.last_day}"
