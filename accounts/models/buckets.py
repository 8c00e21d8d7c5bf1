from django.db import models


class BucketLevel(models.Model):
    """How full one of a user's leaky buckets is. `accounts.core.rates.buckets` makes the table unlogged."""

    pk = models.CompositePrimaryKey("user_id", "name")
    user = models.ForeignKey(
        "accounts.User", models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+"
    )
    name = models.TextField()
    level = models.FloatField()
    measured_at = models.DateTimeField()
    # Only the statement that counts needs these: an upsert reads its input from a row, and answers with one.
    size = models.IntegerField()
    seconds = models.IntegerField()
    last_admitted = models.IntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Bucket {self.name} of user {self.user_id}"
