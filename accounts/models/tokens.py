from django.db import models
from knox.models import AbstractAuthToken
from knox.settings import CONSTANTS


class ApiToken(AbstractAuthToken):
    """Knox's hashed token, with a name, and a number that is safe to put in an address or a log."""

    id = models.BigAutoField(primary_key=True)
    digest = models.CharField(max_length=CONSTANTS.DIGEST_LENGTH, unique=True)
    user = models.ForeignKey("accounts.User", models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=40)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"API token {self.pk}"


class ApiUsage(models.Model):
    """Where earlier releases count API requests, which they still do during an upgrade. See `BucketLevel`."""

    user = models.OneToOneField(
        "accounts.User", models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="+"
    )
    level = models.FloatField()
    measured_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"API usage of user {self.pk}"
