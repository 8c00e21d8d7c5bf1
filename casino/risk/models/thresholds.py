from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from accounts.core import money


def _between(least: int, most: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Thresholds(models.Model):
    """The one row that says when an alert is raised. Until the house saves it, the defaults hold."""

    AMOUNTS = {
        "cash_total": 10_000,
        "minimal_play_amount": 5_000,
        "opposite_amount": 100,
        "unusual_win_amount": 1_000,
    }
    """The fields that are money, with their defaults in whole units of the currency."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    cash_total = models.BigIntegerField(
        "cash in a day",
        validators=[MinValueValidator(1)],
        help_text="A player's cash in, or cash out, above this in a gaming day raises an alert.",
    )
    structuring_percent = models.PositiveSmallIntegerField(
        "structuring: just under, in percent",
        default=80,
        validators=_between(10, 99),
        help_text="Cash from this share of the daily figure, up to that figure, is just under it.",
    )
    structuring_count = models.PositiveSmallIntegerField(
        "structuring: times", default=3, validators=_between(2, 50), help_text="How often, in one direction."
    )
    structuring_days = models.PositiveSmallIntegerField(
        "structuring: days", default=7, validators=_between(1, 90), help_text="Within this many gaming days."
    )
    minimal_play_amount = models.BigIntegerField(
        "minimal play: amount",
        validators=[MinValueValidator(1)],
        help_text="At least this much was paid in and then drawn out.",
    )
    minimal_play_percent = models.PositiveSmallIntegerField(
        "minimal play: stakes, in percent",
        default=25,
        validators=_between(1, 1000),
        help_text="The stakes in between came to less than this share of it.",
    )
    minimal_play_days = models.PositiveSmallIntegerField(
        "minimal play: days",
        default=30,
        validators=_between(1, 90),
        help_text="Within this many gaming days.",
    )
    opposite_rounds = models.PositiveSmallIntegerField(
        "opposite betting: rounds",
        default=12,
        validators=_between(5, 200),
        help_text="Two accounts took opposite sides, for like stakes, at least this often.",
    )
    opposite_stake_percent = models.PositiveSmallIntegerField(
        "opposite betting: like stakes, in percent",
        default=80,
        validators=_between(50, 100),
        help_text="Stakes are alike if the smaller is at least this share of the larger.",
    )
    opposite_amount = models.BigIntegerField(
        "opposite betting: large stake",
        validators=[MinValueValidator(0)],
        help_text="From this stake up, fewer signs that the accounts act together are needed.",
    )
    advantage_one_in = models.PositiveIntegerField(
        "advantage play: one in",
        default=10_000,
        validators=_between(100, 10**9),
        help_text="How seldom a player who ignores the cards would time their side bets so well.",
    )
    unusual_win_one_in = models.PositiveIntegerField(
        "unusual win: one in",
        default=10_000,
        validators=_between(100, 10**9),
        help_text="How seldom luck alone would bring a player so far ahead.",
    )
    unusual_win_amount = models.BigIntegerField(
        "unusual win: amount", validators=[MinValueValidator(0)], help_text="A smaller win raises no alert."
    )

    class Meta:
        verbose_name = verbose_name_plural = "alert thresholds"
        default_permissions = ("view", "change")
        constraints = [models.CheckConstraint(name="one_row_of_thresholds", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return "Alert thresholds"

    @classmethod
    def current(cls) -> "Thresholds":
        """The stored row, or else an unsaved one with the defaults."""
        unit = 10 ** money.places()
        return cls.objects.first() or cls(**{name: whole * unit for name, whole in cls.AMOUNTS.items()})
