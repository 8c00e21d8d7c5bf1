from django.db import models

from accounts.models import guards
from casino.partners.models.partners import Partner

MAX_ID_LENGTH = 128


class PartnerPlayer(models.Model):
    """What a partner calls one of its players. Its id is the player's, and so the wallet's."""

    user = models.OneToOneField(
        "accounts.User", models.PROTECT, primary_key=True, related_name="partner_player"
    )
    partner = models.ForeignKey(Partner, models.PROTECT, related_name="players", db_index=False)
    external_id = models.CharField(max_length=MAX_ID_LENGTH)
    """Compared exactly, letter case included. Keep it out of whatever cannot be erased."""

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="one_player_per_external_id", fields=["partner", "external_id"])
        ]
        triggers = [*guards.undeletable(), guards.frozen("partner_is_fixed", "user_id partner_id")]

    def __str__(self) -> str:
        return f"Partner's player {self.pk}"
