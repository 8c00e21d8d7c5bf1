from django.db import models

from accounts.models import guards
from casino.partners.models.partners import Partner
from casino.partners.models.players import MAX_ID_LENGTH, PartnerPlayer


class Transfer(models.Model):
    """Money that a partner moved into or out of a wallet. In the books it is its deposit or withdrawal."""

    class Direction(models.TextChoices):
        IN = "in"
        OUT = "out"

    partner = models.ForeignKey(Partner, models.PROTECT, related_name="transfers", db_index=False)
    external_id = models.CharField("partner's id", max_length=MAX_ID_LENGTH)
    player = models.ForeignKey(PartnerPlayer, models.PROTECT, related_name="transfers")
    cash = models.OneToOneField("accounts.CashMovement", models.PROTECT, related_name="transfer")
    direction = models.CharField(max_length=3, choices=Direction)
    amount = models.BigIntegerField()
    balance_after = models.BigIntegerField()
    is_test = models.BooleanField()
    created_at = models.DateTimeField()
    gaming_day = models.DateField()

    class Meta:
        default_permissions = ("view",)
        indexes = [
            models.Index(name="transfer_partner_day", fields=["partner", "gaming_day"]),
            models.Index(name="transfer_partner_order", fields=["partner", "id"]),
        ]
        constraints = [
            models.UniqueConstraint(name="one_transfer_per_id", fields=["partner", "external_id"]),
            models.CheckConstraint(name="transfer_is_above_zero", condition=models.Q(amount__gt=0)),
        ]
        triggers = guards.append_only()

    def __str__(self) -> str:
        return f"Transfer {self.pk}"


class PartnerDay(models.Model):
    """A partner's real transfers in a gaming day, in less out. Its lock is what holds the cap under races."""

    partner = models.ForeignKey(Partner, models.PROTECT, related_name="days", db_index=False)
    gaming_day = models.DateField()
    net = models.BigIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="one_row_per_partner_day", fields=["partner", "gaming_day"])
        ]

    def __str__(self) -> str:
        return f"Partner {self.partner_id} on {self.gaming_day}"
