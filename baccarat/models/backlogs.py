from django.db import models


class Backlog(models.Model):
    """A web process's word that it has slips still to decide. The runner keeps their round open for them.

    Rows last for seconds, and nothing is lost without them.
    """

    process = models.UUIDField()
    round_id = models.BigIntegerField(null=True, help_text="Null for requests that have not been read yet.")
    since = models.DateTimeField(help_text="When the oldest arrived.")
    reported_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Backlog since {self.since}"
