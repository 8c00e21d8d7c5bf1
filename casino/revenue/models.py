"""Gaming tax rates, and the summaries of closed days. The summaries are derived: see `keeping`."""

from datetime import date
from typing import Any

import pgtrigger
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce

from accounts.models import guards


class TaxRate(models.Model):
    """The gaming tax from one day on. A change is a new rate for a day that has not ended, so no past figure moves."""

    first_day = models.DateField()
    percent = models.DecimalField(max_digits=7, decimal_places=4, help_text="Of house win.")
    reason = models.CharField(max_length=200)
    set_by = models.ForeignKey("accounts.User", models.PROTECT, related_name="+")
    set_at = models.DateTimeField()
    gaming_day = models.DateField()

    class Meta:
        default_permissions = ("view", "add")
        constraints = [
            models.CheckConstraint(name="tax_is_not_backdated", condition=Q(first_day__gte=F("gaming_day"))),
            models.CheckConstraint(name="tax_is_a_share", condition=Q(percent__range=(0, 100))),
        ]
        triggers = [
            *guards.append_only(),
            guards.refuse(
                "only_on_an_open_day",
                pgtrigger.Insert,
                unless="NOT EXISTS (SELECT FROM accounts_house WHERE closed_through >= NEW.first_day)",
            ),
        ]

    def __str__(self) -> str:
        return f"Gaming tax from {self.first_day}"


def _copied_key(model: str, *, null: bool = False) -> "models.ForeignKey[Any, Any]":
    """The id is copied from a bet or a round, whose own key holds it. Checking it again would slow a rebuild."""
    return models.ForeignKey(
        model, models.DO_NOTHING, null=null, blank=null, related_name="+", db_index=False, db_constraint=False
    )


class Summary(models.Model):
    """Real players' play only. A void or a correction of an earlier day can make any figure negative."""

    turnover = models.BigIntegerField()
    valid_turnover = models.BigIntegerField()
    returned = models.BigIntegerField()
    commission = models.BigIntegerField()
    theoretical_win = models.BigIntegerField()
    tax = models.BigIntegerField()

    class Meta:
        abstract = True
        default_permissions = ()


class RevenueLine(Summary):
    """One day, table, player, dealer and shift. Theoretical win and tax are rounded here, and nowhere else."""

    day = models.DateField()
    table = _copied_key("baccarat.Table")
    player = _copied_key("accounts.User")
    dealer = _copied_key("accounts.User", null=True)
    shift = models.CharField(max_length=24)

    class Meta(Summary.Meta):
        permissions = [("view_revenue", "Can view the revenue pages")]
        indexes = [
            models.Index(name="revenue_line_day", fields=["day"]),
            models.Index(name="revenue_line_player", fields=["player", "day"]),
            models.Index(name="revenue_line_table", fields=["table", "day"]),
            models.Index(name="revenue_line_dealer", fields=["dealer", "day"]),
        ]

    def __str__(self) -> str:
        return f"Revenue from user {self.player_id} on {self.day}"


class FloorDay(Summary):
    """A day's lines with all players added together, so a day has few rows however busy it is."""

    day = models.DateField()
    table = _copied_key("baccarat.Table")
    dealer = _copied_key("accounts.User", null=True)
    shift = models.CharField(max_length=24)

    class Meta(Summary.Meta):
        constraints = [
            models.UniqueConstraint(
                *("day", "table", "shift"),
                Coalesce("dealer", 0, output_field=models.BigIntegerField()),
                name="one_floor_day",
            )
        ]

    def __str__(self) -> str:
        return f"Revenue at table {self.table_id} on {self.day}"


class PlayerMonth(Summary):
    """All the lines kept so far for one player in one month."""

    month = models.DateField(help_text="Its first day.")
    player = _copied_key("accounts.User")

    class Meta(Summary.Meta):
        constraints = [models.UniqueConstraint(name="one_player_month", fields=["month", "player"])]

    def __str__(self) -> str:
        return f"Revenue from user {self.player_id} in {self.month:%Y-%m}"


class ShiftMonth(Summary):
    """A `PlayerMonth` split by shift. A shift has a large share of all lines, too many to add up for a page."""

    month = models.DateField(help_text="Its first day.")
    player = _copied_key("accounts.User")
    shift = models.CharField(max_length=24)

    class Meta(Summary.Meta):
        constraints = [models.UniqueConstraint(name="one_shift_month", fields=["shift", "month", "player"])]

    def __str__(self) -> str:
        return f"Revenue from user {self.player_id} in {self.month:%Y-%m}, shift {self.shift}"


class RevenueMark(models.Model):
    """How far the summaries reach. There is one row, or none before the first run."""

    id = models.BooleanField(primary_key=True, default=True)
    kept_through = models.DateField(default=date.min, help_text="They hold every day up to this closed one.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Revenue up to {self.kept_through}"

    @classmethod
    def day(cls) -> date:
        return (cls.objects.first() or cls()).kept_through
