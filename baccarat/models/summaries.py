"""Sums of settled bets, so that a page need not read the bets. They are derived: see `baccarat.summaries`."""

from datetime import date

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Coalesce

from baccarat.models.tables import RuleSet


class Summary(models.Model):
    """As in the reports, a bet counts on the day it settled. A later day's void or correction counts on that day.

    Theoretical win is not stored. It follows exactly from the turnover of each rule version and spot.
    """

    rules = models.ForeignKey(RuleSet, models.PROTECT, related_name="+", db_index=False)
    turnover = models.BigIntegerField()
    returned = models.BigIntegerField()
    day = models.DateField()
    is_test = models.BooleanField()
    is_correction = models.BooleanField()
    spot = models.CharField(max_length=24)

    class Meta:
        abstract = True
        default_permissions = ()


class HourSummary(Summary):
    """All players together, so a day has few rows however busy it is."""

    hour = models.DateTimeField(
        help_text="When it began. Hours are counted from the start of the gaming day."
    )

    class Meta(Summary.Meta):
        constraints = [
            models.UniqueConstraint(
                name="one_hour_summary", fields=["day", "hour", "rules", "spot", "is_test", "is_correction"]
            )
        ]

    def __str__(self) -> str:
        return f"Summary of {self.hour}"


class PlayerSummary(Summary):
    """One player's day, for each rule version (and so each table), dealer and spot."""

    player = models.ForeignKey("accounts.User", models.PROTECT, related_name="+", db_index=False)
    dealer = models.ForeignKey(
        "accounts.User", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    commission = models.BigIntegerField()
    rounds = models.IntegerField(
        help_text="A round counts under only one of its spots, so these can be added up."
    )

    class Meta(Summary.Meta):
        constraints = [
            models.UniqueConstraint(
                *("player", "day", "rules", "spot", "is_test", "is_correction"),
                Coalesce("dealer", 0, output_field=models.BigIntegerField()),
                name="one_player_summary",
            )
        ]

    def __str__(self) -> str:
        return f"Summary of user {self.player_id} on {self.day}"


class SummaryMark(models.Model):
    """How far the summaries reach. There is one row, or none before the first run."""

    id = models.BooleanField(primary_key=True, default=True)
    last_round = models.BigIntegerField(default=0, help_text="They hold the results of rounds up to this id.")
    left_out = ArrayField(
        models.BigIntegerField(), default=list, help_text="Except these, which were still in play."
    )
    voids_through = models.DateField(default=date.min, help_text="They hold the voids up to this closed day.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Summaries up to round {self.last_round}"
