import pgtrigger
from django.db import models

from accounts.models import guards


class House(models.Model):
    """The installation's one row of settings. Every money transaction reads it as it passes the day gate."""

    currency = models.CharField(max_length=3, editable=False)
    decimals = models.PositiveSmallIntegerField(db_default=2, editable=False)
    time_zone = models.CharField(max_length=64, editable=False)
    day_start = models.TimeField(editable=False)
    closed_through = models.DateField(null=True, editable=False)
    stopped_reason = models.CharField(max_length=200, blank=True, editable=False)
    approval_threshold = models.BigIntegerField(help_text="Cash above this needs a second person.")
    large_win_threshold = models.BigIntegerField(help_text="A bet that wins this much or more is recorded.")
    no_turbo = models.BooleanField("no Turbo", default=False)
    min_round_seconds = models.PositiveSmallIntegerField("minimum seconds per round", default=0)
    one_table_at_a_time = models.BooleanField(default=False)
    show_patterns = models.BooleanField(default=True, db_default=True)
    sign_up_open = models.BooleanField(default=True, db_default=True)
    verify_withdrawals = models.BooleanField(default=False, db_default=False)
    tiers = models.JSONField(default=dict, db_default={}, editable=False)
    """Each tier's name, rank and maximums, by its id. A trigger copies them here, so a bet reads no other row."""

    class Meta:
        verbose_name = verbose_name_plural = "house settings"
        constraints = [models.CheckConstraint(name="one_house", condition=models.Q(id=1))]
        triggers = [
            *guards.undeletable(),
            guards.refuse_update(
                "closed_days_stay_closed", "OLD.closed_through > coalesce(NEW.closed_through, '-infinity')"
            ),
            guards.refuse(
                "books_keep_their_units",
                pgtrigger.Update,
                guards.any_changed("currency decimals time_zone day_start"),
                unless="NOT EXISTS (SELECT FROM accounts_entry) AND NOT EXISTS (SELECT FROM accounts_auditevent)",
            ),
        ]

    def __str__(self) -> str:
        return "House settings"


class ClosedDay(models.Model):
    """A gaming day's figures as they stood when it closed, to hold later recomputations against."""

    day = models.DateField(primary_key=True)
    closed_at = models.DateTimeField()
    figures = models.JSONField()

    class Meta:
        triggers = guards.append_only()

    def __str__(self) -> str:
        return self.day.isoformat()
