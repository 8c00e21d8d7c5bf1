from functools import cached_property

from django.db import models

from accounts.models import guards
from casino.seals.format import Signed


class Seal(models.Model):
    """A closed day's signed statement. All that is known of the seal is read from that, so none of it is unsigned."""

    day = models.DateField(primary_key=True)
    statement = models.TextField()
    signature = models.CharField(max_length=128)
    countersignature = models.CharField(max_length=128, blank=True)
    salt = models.BinaryField(max_length=32)
    """Blinds the hash of the withheld events. Whoever saw it could tell whether there were any."""

    class Meta:
        default_permissions = ()
        triggers = guards.append_only()

    def __str__(self) -> str:
        return f"Seal of {self.day}"

    @cached_property
    def signed(self) -> Signed:
        return Signed(self.statement, self.signature, self.countersignature)
