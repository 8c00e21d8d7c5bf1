import pgtrigger
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext, gettext_noop

from accounts.models import guards
from baccarat.engine.shoe import ShoePlan

# A dealer may correct the burn card of a physical shoe until it deals a round. A software shoe's burn is final.
_BEGUN = "OLD.position > 0 AND (OLD.commitment <> '' OR OLD.rounds_dealt > 0)"
_ONLY_RECOUNTED = """OLD.extra_cards <> NEW.extra_cards
    AND to_jsonb(OLD) - 'extra_cards' = to_jsonb(NEW) - 'extra_cards'"""
# Each card takes three characters, with its space.
_AGREES_WITH_CORRECTIONS = """3 * NEW.extra_cards = (
    SELECT coalesce(sum(length(correction.cards) - length(previous_cards)), 0)
    FROM baccarat_round round JOIN baccarat_correction correction ON round_id = round.id WHERE shoe_id = NEW.id
)"""


class Shoe(models.Model):
    """The public facts of a shoe. Its secret seed is in `ShoeSeed`. A physical shoe has no seed or commitment."""

    class EndCode(models.TextChoices):
        """Why the system ended a shoe."""

        CUT_CARD = "cut_card", gettext_noop("Dealt to the cut card")
        SESSION_ENDED = "session_ended", gettext_noop("The session ended")
        HANDLING_CHANGED = "handling_changed", gettext_noop("The table's shoe handling changed")
        TABLE_CLOSED = "table_closed", gettext_noop("The table closed")
        NEW_SHOE = "new_shoe", gettext_noop("The dealer started a new shoe")
        RESTORED = "restored", gettext_noop("The casino was restored from a backup")

    table = models.ForeignKey("baccarat.Table", models.PROTECT, related_name="shoes")
    player = models.ForeignKey(
        "accounts.User", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    session = models.ForeignKey(
        "baccarat.Session", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    decks = models.PositiveSmallIntegerField()
    reshuffle = models.BooleanField()
    cut_card = models.PositiveSmallIntegerField()
    commitment = models.CharField(max_length=64, blank=True)
    client_seed = models.TextField(blank=True)
    burn_card = models.CharField(max_length=2, blank=True)
    position = models.PositiveSmallIntegerField("cards used", default=0)
    # Rounds are placed by `position`, which never goes back. So a correction changes this instead.
    extra_cards = models.SmallIntegerField(
        default=0, db_default=0, help_text="How many more cards its rounds took than were entered, or fewer."
    )
    rounds_dealt = models.PositiveSmallIntegerField(default=0)
    final_round = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="Set when staff call the last round."
    )
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True, blank=True)
    # The reason is for people to read, and is never compared. A shoe that has one ends after the round in play.
    # The code is empty if a person gave the reason, and in rows that were written before there were codes.
    end_reason = models.CharField(max_length=200, blank=True)
    end_code = models.CharField(max_length=16, choices=EndCode, blank=True, default="", db_default="")

    class Meta:
        indexes = [
            models.Index(name="shoe_player", fields=["player", "id"]),
            # Private shoes are many, and are left to the table's plain index, which stores each table's id once.
            models.Index(name="shoe_shared_table", fields=["table", "id"], condition=Q(player=None)),
        ]
        constraints = [
            models.UniqueConstraint(
                name="one_private_shoe", fields=["player", "table"], condition=Q(ended_at__isnull=True)
            ),
            models.UniqueConstraint(
                name="one_table_shoe",
                fields=["table"],
                condition=Q(ended_at__isnull=True, player__isnull=True),
            ),
        ]
        triggers = [
            *guards.undeletable(),
            guards.frozen("shuffle_is_fixed", "table_id player_id decks reshuffle cut_card commitment"),
            guards.frozen("begun_shoe_keeps_its_order", "client_seed burn_card", once=_BEGUN),
            guards.refuse_update(
                "cards_stay_used",
                f"({_BEGUN} AND NEW.position < OLD.position) OR NEW.rounds_dealt < OLD.rounds_dealt "
                f"OR (OLD.ended_at IS NOT NULL AND NOT ({_ONLY_RECOUNTED}))",
            ),
            guards.refuse(
                "recounted_only_by_corrections",
                pgtrigger.Update,
                guards.any_changed("extra_cards"),
                unless=_AGREES_WITH_CORRECTIONS,
            ),
        ]

    def __str__(self) -> str:
        return f"Shoe {self.pk}"

    @property
    def plan(self) -> ShoePlan:
        return ShoePlan(self.decks, self.reshuffle, self.cut_card)

    @property
    def is_physical(self) -> bool:
        return not self.commitment

    @property
    def why_ended(self) -> str:
        """For players: the system's reason in their language. A reason that staff typed is only for staff."""
        return gettext(self.get_end_code_display()) if self.end_code else ""

    @property
    def cards_used(self) -> int:
        return self.position + self.extra_cards

    @property
    def next_number(self) -> int:
        return self.rounds_dealt + 1

    @property
    def next_is_last(self) -> bool:
        """Whether the round in play, or else the next one, ends the shoe."""
        called = self.final_round is not None and self.next_number >= self.final_round
        return called or self.plan.is_last_round(self.cards_used)


class ShoeSeed(models.Model):
    """A shoe's secret seed. It has its own model, with no admin, because admin filters even on fields that it hides."""

    shoe = models.OneToOneField(Shoe, models.PROTECT, primary_key=True, related_name="secret")
    seed = models.BinaryField(max_length=32)

    class Meta:
        default_permissions = ()
        triggers = guards.append_only()

    def __str__(self) -> str:
        return f"Seed of shoe {self.pk}"
