"""A cashier's drawer of notes and coins. Its rows are only ever added, and none of them moves a player's money."""

import pgtrigger
from django.db import models
from django.db.models import F, Q

from accounts.models import guards

_NONE_OPEN = """NOT EXISTS (
    SELECT FROM accounts_drawer drawer WHERE cashier_id = NEW.cashier_id
    AND NOT EXISTS (SELECT FROM accounts_drawercount WHERE drawer_id = drawer.id)
)"""
_NOT_COUNTED = "NOT EXISTS (SELECT FROM accounts_drawercount WHERE drawer_id = NEW.drawer_id)"


class Drawer(models.Model):
    """One cashier's cash, from their float to their count. It is open until it has a count."""

    cashier = models.ForeignKey("accounts.User", models.PROTECT, related_name="+")
    opening_float = models.BigIntegerField()
    opened_at = models.DateTimeField()
    gaming_day = models.DateField(db_index=True)

    class Meta:
        constraints = [
            models.CheckConstraint(name="float_is_not_negative", condition=Q(opening_float__gte=0))
        ]
        triggers = [
            *guards.append_only(),
            guards.refuse("one_open_drawer", pgtrigger.Insert, unless=_NONE_OPEN),
        ]

    def __str__(self) -> str:
        return f"Drawer {self.pk}"

    @property
    def is_open(self) -> bool:
        return not hasattr(self, "count")


class DrawerEntry(models.Model):
    """Cash that went into a drawer or came out of it, dated when it changed hands."""

    class Kind(models.TextChoices):
        DEPOSIT = "deposit"
        PAY_OUT = "pay_out", "Pay-out"
        HAND_BACK = "hand_back", "Deposit handed back"
        FILL = "fill", "Fill from the vault"
        RETURN = "return", "Return to the vault"

    drawer = models.ForeignKey(Drawer, models.PROTECT, related_name="entries")
    kind = models.CharField(max_length=16, choices=Kind)
    amount = models.BigIntegerField(help_text="Below zero when cash leaves the drawer.")
    cash = models.ForeignKey(
        "accounts.CashMovement",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="drawer_entries",
        db_index=False,
    )
    reason = models.CharField(max_length=200, blank=True)
    recorded_by = models.ForeignKey("accounts.User", models.PROTECT, related_name="+", db_index=False)
    recorded_at = models.DateTimeField()
    gaming_day = models.DateField(db_index=True)

    class Meta:
        verbose_name_plural = "drawer entries"
        constraints = [
            models.UniqueConstraint(name="cash_changes_hands_once", fields=["cash", "kind"]),
            models.CheckConstraint(
                name="drawer_entry_has_its_sign",
                condition=Q(kind__in=["deposit", "fill"], amount__gt=0)
                | Q(kind__in=["pay_out", "hand_back", "return"], amount__lt=0),
            ),
        ]
        triggers = [
            *guards.append_only(),
            guards.refuse("counted_drawer_is_shut", pgtrigger.Insert, unless=_NOT_COUNTED),
        ]

    def __str__(self) -> str:
        return f"Drawer entry {self.pk}"


class DrawerCount(models.Model):
    """The count that closed a drawer, beside what its float and entries added up to."""

    drawer = models.OneToOneField(Drawer, models.PROTECT, primary_key=True, related_name="count")
    counted = models.BigIntegerField()
    expected = models.BigIntegerField()
    note = models.CharField(max_length=200, blank=True)
    counted_by = models.ForeignKey("accounts.User", models.PROTECT, related_name="+", db_index=False)
    counted_at = models.DateTimeField()
    gaming_day = models.DateField(db_index=True)

    class Meta:
        constraints = [models.CheckConstraint(name="count_is_not_negative", condition=Q(counted__gte=0))]
        indexes = [
            models.Index(name="counts_that_differ", fields=["drawer"], condition=~Q(counted=F("expected")))
        ]
        triggers = guards.append_only()

    def __str__(self) -> str:
        return f"Count of drawer {self.pk}"

    @property
    def difference(self) -> int:
        """Above zero when the drawer is over, and below when it is short."""
        return self.counted - self.expected


class DrawerSignOff(models.Model):
    """A supervisor's explanation of a count's difference. The difference itself stands."""

    count = models.OneToOneField(DrawerCount, models.PROTECT, primary_key=True, related_name="sign_off")
    reason = models.CharField(max_length=200)
    signed_by = models.ForeignKey("accounts.User", models.PROTECT, related_name="+", db_index=False)
    signed_at = models.DateTimeField()
    gaming_day = models.DateField(db_index=True)

    class Meta:
        triggers = guards.append_only()

    def __str__(self) -> str:
        return f"Sign-off of drawer {self.pk}"
