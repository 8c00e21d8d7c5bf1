from django.contrib.postgres.fields import ArrayField
from django.db import models

from casino.partners.models.players import PartnerPlayer

MAX_URL_LENGTH = 2000


class Launch(models.Model):
    """An address that signs a partner's player in once, and then the login that it made."""

    player = models.ForeignKey(PartnerPlayer, models.PROTECT, related_name="launches")
    digest = models.CharField(max_length=64, unique=True)
    """The hash of the address's secret, which is not stored."""
    table = models.CharField(max_length=100, blank=True)
    """A slug. Without one, the address leads to the lobby."""
    language = models.CharField(max_length=16, blank=True)
    lobby_url = models.CharField(max_length=MAX_URL_LENGTH, blank=True)
    expires_at = models.DateTimeField(db_index=True)
    used_at = models.DateTimeField(null=True)
    session_key = models.CharField(max_length=40, blank=True, db_index=True)
    origins = ArrayField(models.CharField(max_length=300), default=list)
    """The partner's sites when it was used. Taking one off the list ends the login, which may be framed there."""

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Launch {self.pk}"
