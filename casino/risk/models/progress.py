"""The job's working state. It is all derived: delete `Progress`, and the job starts afresh."""

from django.db import models
from django.db.models.functions import Now


class Progress(models.Model):
    """How far the job has read, and which run may move it on."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    holder = models.UUIDField(null=True)
    held_until = models.DateTimeField(null=True)
    ran_at = models.DateTimeField(db_default=Now())
    """When a run last ended without a fault."""
    last_round = models.BigIntegerField(null=True)
    left_out = models.JSONField(default=list)
    """Rounds up to the last that were still in play."""
    last_movement = models.BigIntegerField(default=0)
    day = models.DateField(null=True)
    changes = models.JSONField(default=list)
    """The changes to old rows that were seen, from the day before `day` on."""
    thresholds = models.JSONField(default=dict)
    """Those under which the past was last looked at."""

    class Meta:
        default_permissions = ()
        constraints = [models.CheckConstraint(name="one_row_of_progress", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return f"Alerts to round {self.last_round}"


class Tally(models.Model):
    """Running figures of a player's play, by detector. They only say when to look: evidence comes from the bets."""

    player = models.OneToOneField("accounts.User", models.PROTECT, primary_key=True, related_name="+")
    figures = models.JSONField(default=dict)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Tally of player {self.pk}"


class Look(models.Model):
    """A player whose record is waiting to be examined."""

    class Topic(models.TextChoices):
        MONEY = "money"
        WINS = "wins"
        SIDE_BETS = "side_bets"

    player = models.ForeignKey("accounts.User", models.PROTECT, related_name="+", db_index=False)
    topic = models.CharField(max_length=16, choices=Topic)
    can_wait = models.BooleanField()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(name="look_in_turn", fields=["can_wait", "id"])]
        constraints = [models.UniqueConstraint(name="one_look_per_topic", fields=["player", "topic"])]

    def __str__(self) -> str:
        return f"Look at the {self.topic} of player {self.player_id}"
