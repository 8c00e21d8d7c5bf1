import hashlib
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import urlsplit

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import get_language

from accounts.models import House, guards
from baccarat.engine.rules import Rules, Style, ratio_text
from baccarat.engine.shoe import ShoePlan
from baccarat.engine.spots import SPOTS
from baccarat.terms import Limits, Terms

ALL_STOPPED = "stopped"


def why_no_bets(state: str, *, all_stopped: bool) -> str:
    """The one rule for whether a table takes bets. Gives "stopped", "paused", "closed", or "" if it takes them."""
    if all_stopped:
        return ALL_STOPPED
    return "" if state == Table.State.OPEN else state


class Table(models.Model):
    class Mode(models.TextChoices):
        PRIVATE = "private"
        SHARED = "shared"
        DEALER = "dealer"

    class State(models.TextChoices):
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    name = models.CharField(max_length=60)
    names = models.JSONField(
        default=dict, db_default={}, blank=True, help_text="Its name in other languages, by their codes."
    )
    slug = models.SlugField(unique=True, help_text="The last part of the table's address.")
    mode = models.CharField(max_length=8, choices=Mode, default=Mode.PRIVATE)
    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    # Empty only inside the transaction that creates the table, since a rule set names its table.
    rules = models.ForeignKey("RuleSet", models.PROTECT, null=True, editable=False, related_name="+")
    betting_seconds = models.PositiveSmallIntegerField(
        default=15, validators=[MinValueValidator(1), MaxValueValidator(300)]
    )
    differential = models.BigIntegerField(
        null=True, blank=True, help_text="The largest gap allowed between all Banker and all Player stakes."
    )
    squeeze = models.BooleanField(default=True, help_text="The largest bettor on each side turns its cards.")
    squeeze_seconds = models.PositiveSmallIntegerField(
        default=7, validators=[MinValueValidator(1), MaxValueValidator(60)]
    )
    chips = models.JSONField(
        default=list, db_default=[], blank=True, help_text="Sizes that staff chose, in ascending minor units."
    )
    countdown = models.BooleanField(
        default=False, db_default=False, help_text="At a dealer table, the betting time closes betting."
    )
    video_url = models.CharField(
        max_length=500, blank=True, default="", db_default="", help_text="A dealer table's WHEP address."
    )
    tier = models.ForeignKey(
        "accounts.Tier",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="Only players of this tier or a higher one see the table and bet at it.",
    )
    no_opposite_bets = models.BooleanField(
        "no Banker with Player",
        default=False,
        db_default=False,
        help_text="A player cannot back both hands in one round.",
    )
    main_bet_required = models.BooleanField(
        "no side bet without a main bet",
        default=False,
        db_default=False,
        help_text="The main bets are Player, Banker and Tie.",
    )
    voids = models.PositiveIntegerField(
        default=0, editable=False, help_text="Tells a process that boards it has kept are out of date."
    )

    class Meta:
        ordering = ["id"]
        triggers = [guards.frozen("mode_is_fixed", "mode")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.slug])

    @property
    def local_name(self) -> str:
        """The name for players to read, in the active language if the table has one in it."""
        return str(self.names.get(get_language()) or self.name)

    @property
    def video_origin(self) -> str:
        """The scheme, host and port of the video, or "" if there is none."""
        address = urlsplit(self.video_url)
        return f"{address.scheme}://{address.netloc}" if self.video_url else ""

    @property
    def appearance(self) -> str:
        """A stamp of the settings that a page is drawn with. An open page reloads when it changes."""
        shown = [self.name, sorted(self.names.items()), self.chips, self.countdown, self.video_url]
        shown += [self.tier_id, self.no_opposite_bets, self.main_bet_required]
        return hashlib.sha256(repr(shown).encode()).hexdigest()[:12]

    @property
    def is_private(self) -> bool:
        return self.mode == self.Mode.PRIVATE

    @property
    def has_clock(self) -> bool:
        """Whether betting closes by itself after `betting_seconds`."""
        return self.mode == self.Mode.SHARED or self.countdown

    def why_no_bets(self, house: House) -> str:
        return why_no_bets(self.state, all_stopped=bool(house.stopped_reason))

    @property
    def rule_set(self) -> "RuleSet":
        """The same as `rules`, but from the process's cache."""
        return rule_set(self.rules_id)


class FormerSlug(models.Model):
    """An address that a table once had. It still leads there, so no other table may take it."""

    slug = models.SlugField(unique=True)
    table = models.ForeignKey(Table, models.PROTECT, related_name="former_slugs")

    def __str__(self) -> str:
        return self.slug


class RuleSet(models.Model):
    """One version of a table's rules, limits and shoe handling. It never changes: an edit adds a version."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="versions", db_index=False)
    version = models.PositiveIntegerField()
    style = models.CharField("rules", max_length=16)
    commission = models.CharField(max_length=24, help_text="An exact share of a Banker win.")
    odds = models.JSONField()
    limits = models.JSONField()
    decks = models.PositiveSmallIntegerField()
    reshuffle = models.BooleanField()
    cut_card = models.PositiveSmallIntegerField()
    side_bet_rounds = models.PositiveSmallIntegerField(null=True, blank=True)
    created_at = models.DateTimeField()
    created_by = models.ForeignKey("accounts.User", models.PROTECT, related_name="+")

    class Meta:
        verbose_name = "rule version"
        constraints = [models.UniqueConstraint(name="rule_version", fields=["table", "version"])]
        triggers = guards.append_only()

    def __str__(self) -> str:
        return f"{self.style}, version {self.version}"

    @cached_property
    def terms(self) -> Terms:
        offered = [spot for spot in SPOTS if spot in self.odds]
        odds = {
            spot: {line: Fraction(self.odds[spot][line]) for line in SPOTS[spot].lines} for spot in offered
        }
        return Terms(
            Rules(Style(self.style), odds, Fraction(self.commission)),
            {spot: Limits(*self.limits[spot]) for spot in offered},
            ShoePlan(self.decks, self.reshuffle, self.cut_card),
            self.side_bet_rounds,
        )

    @staticmethod
    def columns(terms: Terms) -> dict[str, Any]:
        return {
            "style": terms.rules.style.value,
            "commission": ratio_text(terms.rules.commission),
            "odds": {
                spot: {line: ratio_text(odds) for line, odds in lines.items()}
                for spot, lines in terms.rules.odds.items()
            },
            "limits": {spot: list(limits) for spot, limits in terms.limits.items()},
            "decks": terms.plan.decks,
            "reshuffle": terms.plan.reshuffle,
            "cut_card": terms.plan.cut_card,
            "side_bet_rounds": terms.side_bet_rounds,
        }


@lru_cache(maxsize=1024)
def rule_set(pk: int) -> RuleSet:
    """Rule sets never change, so a process reads and prices each only once."""
    return RuleSet.objects.get(pk=pk)
