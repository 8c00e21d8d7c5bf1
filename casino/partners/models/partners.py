import base64
import secrets
from datetime import datetime

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Upper

from accounts.models import guards


def new_webhook_secret() -> str:
    """In the form that Standard Webhooks gives."""
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


class Partner(models.Model):
    """Another operator's system, which brings its own players and holds their money outside the game."""

    name = models.CharField(max_length=60)
    """It never changes, because the books and their reports go by it."""
    is_active = models.BooleanField("active", default=True)
    origins = ArrayField(models.CharField(max_length=300), default=list, blank=True)
    """The sites that may frame the game, each as a browser writes an origin."""
    webhook_url = models.CharField("webhook address", max_length=500, blank=True)
    webhook_secret = models.CharField(max_length=80, default=new_webhook_secret, editable=False)
    old_webhook_secret = models.CharField(max_length=80, blank=True, editable=False)
    old_secret_until = models.DateTimeField(null=True, editable=False)
    daily_cap = models.BigIntegerField(null=True, blank=True)
    """The most by which a gaming day's transfers in may exceed its transfers out."""
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ("add", "change", "view")
        constraints = [
            models.UniqueConstraint(Upper("name"), name="one_partner_per_name"),
            models.CheckConstraint(name="cap_is_not_negative", condition=models.Q(daily_cap__gte=0)),
        ]
        triggers = [*guards.undeletable(), guards.frozen("name_is_fixed", "name")]

    def __str__(self) -> str:
        return self.name

    def signing_secrets(self, now: datetime) -> list[str]:
        """For a while after a secret is replaced, webhooks are signed with the old one too."""
        overlaps = self.old_secret_until is not None and now < self.old_secret_until
        return [self.webhook_secret, self.old_webhook_secret] if overlaps else [self.webhook_secret]


class PartnerToken(models.Model):
    """Only a hash is stored. Revoking a token deletes it."""

    partner = models.ForeignKey(Partner, models.PROTECT, related_name="tokens")
    digest = models.CharField(max_length=128, unique=True)
    hint = models.CharField(max_length=4)
    """Its last characters, by which people tell it from the others."""
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)
    """Up to a minute behind, so that few requests have to write it."""

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Token ending in {self.hint}"
