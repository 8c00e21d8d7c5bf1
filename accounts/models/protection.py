from typing import NamedTuple

import pgtrigger
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy

from accounts.models import guards


class Scope(NamedTuple):
    measure: str
    """deposit, wager, loss or minutes."""
    period: str
    """daily, weekly or monthly."""

    @property
    def is_money(self) -> bool:
        return self.measure != "minutes"

    @property
    def label(self) -> str:
        """In the reader's language."""
        return str(_LABELS[f"{self.period}_{self.measure}"])


_LABELS = {
    "daily_deposit": gettext_lazy("daily deposit limit"),
    "weekly_deposit": gettext_lazy("weekly deposit limit"),
    "monthly_deposit": gettext_lazy("monthly deposit limit"),
    "daily_wager": gettext_lazy("daily wager limit"),
    "weekly_wager": gettext_lazy("weekly wager limit"),
    "monthly_wager": gettext_lazy("monthly wager limit"),
    "daily_loss": gettext_lazy("daily loss limit"),
    "weekly_loss": gettext_lazy("weekly loss limit"),
    "monthly_loss": gettext_lazy("monthly loss limit"),
    "daily_minutes": gettext_lazy("daily time limit"),
}
SCOPES = {name: Scope(*reversed(name.split("_"))) for name in _LABELS}
MAX_MINUTES = 24 * 60


class Limit(models.Model):
    """One limit of one player, in minor units or in minutes. Changed only under the player's wallet lock."""

    wallet = models.ForeignKey("accounts.Wallet", models.PROTECT, related_name="limits", db_index=False)
    name = models.CharField(max_length=20, choices=_LABELS)
    own = models.PositiveBigIntegerField(null=True, blank=True, help_text="Set by the player.")
    imposed = models.PositiveBigIntegerField(null=True, blank=True, help_text="Set by staff.")
    loosening_asked_at = models.DateTimeField(null=True, blank=True)
    loosening_to = models.PositiveBigIntegerField(null=True, blank=True, help_text="Empty for no limit.")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_limit_per_name", fields=["wallet", "name"]),
            models.CheckConstraint(
                name="loosening_has_a_start", condition=Q(loosening_to=None) | ~Q(loosening_asked_at=None)
            ),
        ]

    def __str__(self) -> str:
        return self.scope.label

    @property
    def scope(self) -> Scope:
        return SCOPES[self.name]

    @property
    def in_force(self) -> int | None:
        return min((value for value in (self.own, self.imposed) if value is not None), default=None)


# A reversed stake is the only positive reversal.
_DAY_OF_ENTRY = """CASE WHEN kind IN ('deposit', 'stake') THEN gaming_day ELSE coalesce((
    SELECT stake.gaming_day FROM accounts_entry stake WHERE stake.bet_id = entry.bet_id AND stake.kind = 'stake'
), gaming_day) END"""
_IS_COUNTED = "book IN ('game', 'cage')"
_TOTALS = """coalesce(sum(amount) FILTER (WHERE kind = 'deposit'), 0) AS deposited,
    coalesce(sum(-amount) FILTER (WHERE kind = 'stake' OR kind = 'reversal' AND amount > 0), 0) AS staked,
    coalesce(sum(amount) FILTER (WHERE kind = 'payout' OR kind = 'reversal' AND amount < 0), 0) AS returned"""


def totals_by_day(entries: str) -> str:
    """SQL for what these entries add to each player's days."""
    return f"SELECT wallet_id, {_DAY_OF_ENTRY} AS day, {_TOTALS} FROM {entries} entry WHERE {_IS_COUNTED} GROUP BY 1, 2"


ADD_TO_PLAYER_DAYS = f"""
    INSERT INTO accounts_playerday AS so_far
        (wallet_id, day, deposited, staked, returned, first_sequence, last_sequence)
    SELECT wallet_id, {_DAY_OF_ENTRY}, {_TOTALS}, min(sequence), max(sequence)
    FROM added entry WHERE {_IS_COUNTED} GROUP BY 1, 2
    ON CONFLICT (wallet_id, day) DO UPDATE SET deposited = so_far.deposited + excluded.deposited,
        staked = so_far.staked + excluded.staked, returned = so_far.returned + excluded.returned,
        first_sequence = excluded.first_sequence, last_sequence = excluded.last_sequence;
    RETURN NULL;
"""

_NEW_DAYS = """SELECT wallet_id, day, deposited, staked, returned, first_sequence, last_sequence, 0::bigint AS counted
    FROM new_days"""
_OLD_DAYS = "SELECT wallet_id, day, -deposited, -staked, -returned, NULL, NULL, last_sequence FROM old_days"


def _only_by_entries(name: str, operation: pgtrigger.Operation, rows: str, **tables: str) -> guards.Trigger:
    """A change must be exactly what some stored entries add, and they must come after all that the row has counted.

    It is not enough that it comes from a trigger, because anyone can put a trigger on a temporary table.
    """
    check = f"""
        IF NOT EXISTS (SELECT FROM new_days) THEN RETURN NULL; END IF;
        PERFORM FROM (
            SELECT wallet_id, day, sum(deposited) AS deposited, sum(staked) AS staked, sum(returned) AS returned,
                max(first_sequence) AS first_sequence, max(last_sequence) AS last_sequence, max(counted) AS counted
            FROM ({rows}) versions GROUP BY 1, 2
        ) change WHERE (
            first_sequence > counted AND (deposited, staked, returned, last_sequence) = (
                SELECT {_TOTALS}, max(sequence) FROM accounts_entry entry
                WHERE wallet_id = change.wallet_id AND sequence BETWEEN first_sequence AND last_sequence
                    AND {_IS_COUNTED} AND {_DAY_OF_ENTRY} = change.day
            )
        ) IS NOT TRUE;
        IF FOUND THEN RAISE check_violation USING MESSAGE = TG_TABLE_NAME || ' refuses this: {name}'; END IF;
        RETURN NULL;
    """
    referencing = pgtrigger.Referencing(new="new_days", **tables)
    return guards.StatementTrigger(name=name, operation=operation, referencing=referencing, func=check)


class PlayerDay(models.Model):
    """A player's totals for one gaming day, so that a limit reads a month's rows and not a history.

    A trigger on entries keeps them. A bet counts on the day it was placed, whenever it is paid or voided.
    """

    wallet = models.ForeignKey("accounts.Wallet", models.PROTECT, related_name="days", db_index=False)
    day = models.DateField()
    deposited = models.BigIntegerField()
    staked = models.BigIntegerField()
    returned = models.BigIntegerField()
    # The stretch of the wallet's entries that was last added, by which the database checks each change.
    first_sequence = models.BigIntegerField(db_default=0)
    last_sequence = models.BigIntegerField(db_default=0)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_row_per_player_day", fields=["wallet", "day"])]
        triggers = [
            *guards.undeletable(),
            _only_by_entries("begun_only_by_entries", pgtrigger.Insert, _NEW_DAYS),
            _only_by_entries(
                "moved_only_by_entries",
                pgtrigger.Update,
                f"{_NEW_DAYS} UNION ALL {_OLD_DAYS}",
                old="old_days",
            ),
        ]

    def __str__(self) -> str:
        return self.day.isoformat()

    @property
    def net(self) -> int:
        return self.returned - self.staked
