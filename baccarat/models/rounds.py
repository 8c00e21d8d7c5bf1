from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext, gettext_noop

from accounts.models import guards
from baccarat.engine.coup import Coup, deal
from baccarat.engine.payouts import Result
from baccarat.engine.spots import SPOTS
from baccarat.models.tables import RuleSet, Table, rule_set

FACE_DOWN = "??"
IN_PLAY = Q(status__in=["open", "closed"])
"""Rounds that are neither settled nor void."""
UNDECIDED = Q(settled_day__isnull=True, voided_day__isnull=True)
"""Bets whose stake the house still holds."""


class Round(models.Model):
    """A row holds only the cards that have been shown, so code that reads it cannot leak an unseen card."""

    class Status(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"
        SETTLED = "settled"
        VOID = "void"

    class VoidCode(models.TextChoices):
        """Why the system voided a round. Only a restore does so to a round that has bets or cards."""

        STOPPED = "stopped", gettext_noop("Play was stopped")
        RULES_CHANGED = "rules_changed", gettext_noop("The rules changed")
        SHOE_ENDED = "shoe_ended", gettext_noop("The shoe was ended")
        SHOE_CHANGED = "shoe_changed", gettext_noop("The shoe was changed")
        RESTORED = "restored", gettext_noop("The casino was restored from a backup")

    table = models.ForeignKey("baccarat.Table", models.PROTECT, related_name="rounds", db_index=False)
    shoe = models.ForeignKey("baccarat.Shoe", models.PROTECT, related_name="rounds", db_index=False)
    rules = models.ForeignKey(RuleSet, models.PROTECT, related_name="+", db_index=False)
    session = models.ForeignKey(
        "baccarat.Session", models.PROTECT, null=True, blank=True, related_name="rounds", db_index=False
    )
    number = models.PositiveSmallIntegerField("number in shoe")
    status = models.CharField(max_length=8, choices=Status)
    position = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="How many cards had left the shoe before this round's."
    )
    cards = models.CharField(max_length=17, blank=True, help_text="In dealing order; ?? is face down.")
    winner = models.CharField(max_length=6, blank=True)
    natural = models.BooleanField(default=False)
    player_pair = models.BooleanField(default=False)
    banker_pair = models.BooleanField(default=False)
    opened_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True, blank=True, help_text="When the table runner next moves it on.")
    player_squeezer = models.ForeignKey(
        "accounts.User", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    banker_squeezer = models.ForeignKey(
        "accounts.User", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    peel = models.PositiveSmallIntegerField(
        default=0, help_text="How far the next card is peeled, in percent."
    )
    peel_direction = models.PositiveSmallIntegerField(
        default=0, db_default=0, help_text="Which way its edge is pulled, in degrees clockwise from up."
    )
    dealer = models.ForeignKey(
        "accounts.User", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    settled_at = models.DateTimeField(null=True, blank=True)
    settled_day = models.DateField(null=True, blank=True, db_index=True)
    voided_at = models.DateTimeField(null=True, blank=True)
    voided_day = models.DateField(null=True, blank=True)
    voided_by = models.ForeignKey(
        "accounts.User", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    # The reason is for people to read, and is never compared. The code is empty if a person gave the reason,
    # and in rows that were written before there were codes.
    void_reason = models.CharField(max_length=200, blank=True)
    void_code = models.CharField(max_length=16, choices=VoidCode, blank=True, default="", db_default="")

    # Not stored. `corrections.bring_up_to_date` sets it to the `Correction` whose cards it gave this copy.
    correction: Any = None

    class Meta:
        indexes = [
            models.Index(name="round_table", fields=["table", "id"]),
            models.Index(name="round_void", fields=["id"], condition=Q(status="void")),
            models.Index(name="round_session", fields=["session", "id"], condition=Q(session__isnull=False)),
            models.Index(
                name="round_voided_day", fields=["voided_day"], condition=Q(voided_day__isnull=False)
            ),
        ]
        constraints = [
            models.UniqueConstraint(name="one_round_in_play", fields=["table"], condition=IN_PLAY),
            models.UniqueConstraint(name="position_dealt_once", fields=["shoe", "position"]),
            models.CheckConstraint(
                name="round_status_is_dated",
                condition=IN_PLAY & Q(settled_day__isnull=True, voided_day__isnull=True)
                | Q(
                    status="settled",
                    settled_day__isnull=False,
                    voided_day__isnull=True,
                    position__isnull=False,
                )
                | Q(status="void", voided_day__isnull=False),
            ),
        ]
        triggers = [
            *guards.undeletable(),
            guards.frozen("opening_is_fixed", "table_id shoe_id rules_id session_id number opened_at"),
            guards.frozen(
                "result_is_final",
                "position cards winner natural player_pair banker_pair dealer_id settled_at settled_day",
                once="OLD.status = 'settled'",
            ),
            guards.refuse_update(
                "never_goes_back", "OLD.status = 'void' OR (OLD.status <> 'open' AND NEW.status = 'open')"
            ),
        ]

    def __str__(self) -> str:
        return f"Round {self.pk}"

    @property
    def rule_set(self) -> RuleSet:
        """The same as `rules`, but from the process's cache."""
        return rule_set(self.rules_id)

    @property
    def in_play(self) -> bool:
        return self.status in (self.Status.OPEN, self.Status.CLOSED)

    @property
    def why_void(self) -> str:
        """For players: the system's reason in their language, or else the words that were stored."""
        return gettext(self.get_void_code_display()) if self.void_code else self.void_reason

    @property
    def is_waiting(self) -> bool:
        """Whether the round is open at a shared table and its betting clock has not started."""
        return (
            self.status == self.Status.OPEN and self.due_at is None and self.table.mode == Table.Mode.SHARED
        )

    @property
    def shown_cards(self) -> list[str | None]:
        return [None if card == FACE_DOWN else card for card in self.cards.split()]

    @property
    def coup(self) -> Coup | None:
        """The hands, if the round was ever settled."""
        return deal(self.cards.split()) if self.settled_day else None


class Bet(models.Model):
    """One stake on one spot. Adding chips to the spot makes another bet.

    Each of its three days is written once. Reports go by those days, so a later void cannot change a closed day.
    """

    round = models.ForeignKey(Round, models.PROTECT, related_name="bets")
    player = models.ForeignKey("accounts.User", models.PROTECT, related_name="bets", db_index=False)
    session = models.ForeignKey(
        "baccarat.Session", models.PROTECT, null=True, blank=True, related_name="bets"
    )
    stake = models.BigIntegerField()
    returned = models.BigIntegerField(default=0)
    commission = models.BigIntegerField(default=0)
    placed_at = models.DateTimeField()
    placed_day = models.DateField()
    settled_day = models.DateField(null=True, blank=True, db_index=True)
    voided_day = models.DateField(null=True, blank=True)
    taken_back = models.BooleanField(default=False, help_text="Voided by its player while betting was open.")
    is_test = models.BooleanField()
    spot = models.CharField(max_length=24)
    result = models.CharField(max_length=8, blank=True)

    class Meta:
        indexes = [
            models.Index(name="bet_player_round", fields=["player", "round"]),
            models.Index(name="bet_voided_day", fields=["voided_day"], condition=Q(voided_day__isnull=False)),
            # Holds only the few bets that are open now, or were open at the end of some gaming day.
            models.Index(
                name="bet_carried",
                fields=["placed_day"],
                condition=Q(settled_day__isnull=True) | Q(settled_day__gt=F("placed_day")),
            ),
        ]
        constraints = [
            models.CheckConstraint(name="stake_is_positive", condition=Q(stake__gt=0, commission__gte=0)),
            models.CheckConstraint(
                name="return_fits_result",
                condition=Q(result="", returned=0, commission=0, settled_day__isnull=True)
                | Q(settled_day__isnull=False, session__isnull=False, taken_back=False)
                & (
                    Q(result=Result.WIN.value, returned__gte=F("stake"))
                    | Q(result=Result.PUSH.value, returned=F("stake"), commission=0)
                    | Q(result=Result.NO_WIN.value, returned=0, commission=0)
                ),
            ),
        ]
        triggers = [
            *guards.undeletable(),
            guards.frozen("stake_is_fixed", "round_id player_id spot stake is_test placed_at placed_day"),
            guards.frozen(
                "result_is_final",
                "session_id result returned commission settled_day",
                once="OLD.settled_day IS NOT NULL",
            ),
            guards.refuse_update("void_is_final", "OLD.voided_day IS NOT NULL"),
        ]

    def __str__(self) -> str:
        return f"Round {self.round_id}, {self.spot_name}"

    @property
    def spot_name(self) -> str:
        return SPOTS[self.spot].name


def stakes_by_spot(bets: Iterable[Bet]) -> Counter[str]:
    stakes: Counter[str] = Counter()
    for bet in bets:
        stakes[bet.spot] += bet.stake
    return stakes
