from django.db import models


class MetricTotal(models.Model):
    """A running total for the metrics, summed over every process. It is no part of the books."""

    pk = models.CompositePrimaryKey("name", "label")
    name = models.TextField()
    label = models.TextField()
    total = models.FloatField()

    class Meta:
        db_table = "accounts_tally"  # Its released name, which old code still uses during an upgrade.
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.name} {self.label}"
