from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q

from accounts.calendar import days
from accounts.models import guards

IDLE_LIMIT = timedelta(minutes=30)


class Session(models.Model):
    """One player's time at one table, within one gaming day. Change it only while their wallet is locked."""

    class Ending(models.TextChoices):
        LEFT = "left", "Left the table"
        IDLE = "idle", "Idle"
        CUT_OFF = "cut_off", "End of the gaming day"
        STATUS = "status", "Player's status changed"

    player = models.ForeignKey("accounts.User", models.PROTECT, related_name="table_sessions", db_index=False)
    table = models.ForeignKey("baccarat.Table", models.PROTECT, related_name="sessions")
    gaming_day = models.DateField(db_index=True)
    is_test = models.BooleanField()
    started_at = models.DateTimeField()
    last_played_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True, blank=True)
    ending = models.CharField(max_length=8, choices=Ending, blank=True)
    net = models.BigIntegerField(default=0, help_text="Shown to the player. Reports add up the bets instead.")

    class Meta:
        indexes = [models.Index(name="session_player_table", fields=["player", "table", "id"])]
        constraints = [
            models.UniqueConstraint(
                name="one_open_session", fields=["player", "table"], condition=Q(ended_at__isnull=True)
            )
        ]
        triggers = [
            *guards.undeletable(),
            guards.frozen("stay_is_fixed", "player_id table_id gaming_day is_test started_at"),
            guards.frozen("end_is_final", "ended_at ending last_played_at", once="OLD.ended_at IS NOT NULL"),
        ]

    def __str__(self) -> str:
        return f"Session {self.pk}"

    @property
    def lapses_at(self) -> datetime:
        return min(self.last_played_at + IDLE_LIMIT, days.end_of(self.gaming_day))

    @property
    def lapse(self) -> "Session.Ending":
        """Why it ends if nothing more is played."""
        return self.Ending.CUT_OFF if self.lapses_at == days.end_of(self.gaming_day) else self.Ending.IDLE
