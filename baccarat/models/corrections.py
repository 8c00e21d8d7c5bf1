"""Corrections of a dealer's settled round. The round and its bets keep what was first entered and paid.

What stands now is a round's latest correction, or else the round itself. Read it with `STANDING_BET` and
`STANDING_ROUND` in SQL, `standing_return` and `standing_cards` in a queryset, and `bring_up_to_date` for rows in hand.
"""

from collections.abc import Iterable

import pgtrigger
from django.db import models
from django.db.models import F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from accounts.models import guards
from baccarat.engine.payouts import Result
from baccarat.models.rounds import Bet, Round

ROUND_FIELDS = ("cards", "winner", "natural", "player_pair", "banker_pair")
BET_FIELDS = ("result", "returned", "commission")

STANDING_BET = """LATERAL (
    SELECT coalesce(latest.result, bet.result) AS result, coalesce(latest.returned, bet.returned) AS returned,
        coalesce(latest.commission, bet.commission) AS commission
    FROM (SELECT) one LEFT JOIN (
        SELECT * FROM baccarat_correctedbet WHERE bet_id = bet.id ORDER BY correction_id DESC LIMIT 1
    ) latest ON true
) standing"""
"""Put it after `baccarat_bet bet,` in a FROM. For a void bet, it gives what the void took back."""

STANDING_ROUND = """LATERAL (
    SELECT coalesce(latest.cards, round.cards) AS cards, coalesce(latest.winner, round.winner) AS winner
    FROM (SELECT) one LEFT JOIN (
        SELECT * FROM baccarat_correction WHERE round_id = round.id ORDER BY number DESC LIMIT 1
    ) latest ON true
) standing_round"""
"""Put it after `baccarat_round round,` in a FROM."""

# A shoe with a commitment is a software shoe, whose cards follow from its seed.
_ROUND_IS_A_DEALERS = """EXISTS (
    SELECT FROM baccarat_round round JOIN baccarat_shoe shoe ON shoe.id = round.shoe_id
    WHERE round.id = NEW.round_id AND status = 'settled' AND dealer_id IS NOT NULL AND commitment = ''
)"""
_DAY_IS_OPEN = "NOT EXISTS (SELECT FROM accounts_house WHERE closed_through >= NEW.gaming_day)"
_FOLLOWS_THE_LAST = f"""(NEW.number, NEW.previous_cards) = (
    SELECT 1 + (SELECT count(*) FROM baccarat_correction WHERE round_id = round.id), standing_round.cards
    FROM baccarat_round round, {STANDING_ROUND} WHERE round.id = NEW.round_id
)"""
_REPLACES_WHAT_STANDS = f"""EXISTS (
    SELECT FROM baccarat_correction correction, baccarat_bet bet, {STANDING_BET}
    WHERE correction.id = NEW.correction_id AND bet.id = NEW.bet_id AND bet.round_id = correction.round_id
        AND bet.settled_day IS NOT NULL AND bet.voided_day IS NULL AND correction.gaming_day = NEW.gaming_day
        AND (standing.returned, standing.commission) = (NEW.previous_returned, NEW.previous_commission)
)"""


class CorrectionRequest(models.Model):
    """The cards that a manager says are right. It changes nothing: if it is approved, a `Correction` follows."""

    approval = models.OneToOneField("accounts.Approval", models.PROTECT, primary_key=True, related_name="+")
    round = models.ForeignKey(Round, models.PROTECT, related_name="correction_requests")
    gaming_day = models.DateField()
    cards = models.CharField(max_length=17)

    class Meta:
        default_permissions = ()
        triggers = [
            *guards.append_only(),
            guards.refuse("only_a_dealers_round", pgtrigger.Insert, unless=_ROUND_IS_A_DEALERS),
        ]

    def __str__(self) -> str:
        return f"Request to correct round {self.round_id}"


class Correction(models.Model):
    """An approved change to a round's cards, dated when it was approved. A round's ids rise with their numbers."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="corrections", db_index=False)
    approval = models.OneToOneField("accounts.Approval", models.PROTECT, related_name="+")
    requested_by = models.ForeignKey("accounts.User", models.PROTECT, related_name="+", db_index=False)
    approved_by = models.ForeignKey("accounts.User", models.PROTECT, related_name="+", db_index=False)
    corrected_at = models.DateTimeField()
    gaming_day = models.DateField(db_index=True)
    number = models.PositiveSmallIntegerField(help_text="1 for a round's first correction.")
    previous_cards = models.CharField(max_length=17, help_text="Those that stood until now.")
    cards = models.CharField(max_length=17)
    winner = models.CharField(max_length=6)
    natural = models.BooleanField()
    player_pair = models.BooleanField()
    banker_pair = models.BooleanField()
    reason = models.CharField(max_length=200)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="corrections_in_turn", fields=["round", "number"]),
            models.CheckConstraint(name="correction_changes_cards", condition=~Q(cards=F("previous_cards"))),
            models.CheckConstraint(
                name="correction_takes_two_people", condition=~Q(approved_by=F("requested_by"))
            ),
        ]
        triggers = [
            *guards.append_only(),
            guards.refuse("only_a_dealers_round", pgtrigger.Insert, unless=_ROUND_IS_A_DEALERS),
            guards.refuse("only_on_an_open_day", pgtrigger.Insert, unless=_DAY_IS_OPEN),
            guards.refuse("replaces_what_stands", pgtrigger.Insert, unless=_FOLLOWS_THE_LAST),
        ]

    def __str__(self) -> str:
        return f"Correction {self.number} of round {self.round_id}"


class CorrectedBet(models.Model):
    """What a bet comes to on a correction's cards. Every bet that was settled has one, changed or not.

    Where the return changes, the ledger pays the new one and reverses the one that stood. Stakes are not touched.
    """

    correction = models.ForeignKey(Correction, models.PROTECT, related_name="bets")
    bet = models.ForeignKey(Bet, models.PROTECT, related_name="corrections", db_index=False)
    previous_returned = models.BigIntegerField()
    previous_commission = models.BigIntegerField()
    returned = models.BigIntegerField()
    commission = models.BigIntegerField()
    gaming_day = models.DateField(db_index=True)
    result = models.CharField(max_length=8)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="one_row_per_bet_and_correction", fields=["bet", "correction"]),
            models.CheckConstraint(
                name="corrected_return_fits_result",
                condition=Q(result=Result.WIN.value, returned__gt=0, commission__gte=0)
                | Q(result=Result.PUSH.value, returned__gt=0, commission=0)
                | Q(result=Result.NO_WIN.value, returned=0, commission=0),
            ),
        ]
        triggers = [
            *guards.append_only(),
            guards.refuse("only_on_an_open_day", pgtrigger.Insert, unless=_DAY_IS_OPEN),
            guards.refuse("replaces_what_stands", pgtrigger.Insert, unless=_REPLACES_WHAT_STANDS),
        ]

    def __str__(self) -> str:
        return f"Bet {self.bet_id}, as corrected"

    @property
    def difference(self) -> int:
        """What the player gains by it."""
        return self.returned - self.previous_returned


def standing_return() -> Coalesce:
    """For a queryset of bets."""
    latest = CorrectedBet.objects.filter(bet=OuterRef("pk")).order_by("-correction_id")
    return Coalesce(Subquery(latest.values("returned")[:1]), "returned")


def standing_cards() -> Coalesce:
    """For a queryset of rounds."""
    latest = Correction.objects.filter(round=OuterRef("pk")).order_by("-number")
    return Coalesce(Subquery(latest.values("cards")[:1]), "cards")


def bring_up_to_date(rounds: Iterable[Round | None], bets: Iterable[Bet] = ()) -> None:
    """Give these copies of rounds, and of bets on them, the cards and results that stand. Nothing is stored.

    It takes no query unless a dealer settled one of the rounds, and two if one was corrected.
    """
    dealt = [round for round in rounds if round and round.dealer_id and round.settled_day]
    if not dealt:
        return
    found = Correction.objects.filter(round__in={round.pk for round in dealt}).order_by("number")
    latest = {correction.round_id: correction for correction in found}
    for round in dealt:
        if correction := latest.get(round.pk):
            round.correction = correction
            _copy(ROUND_FIELDS, correction, round)
    changed = [bet for bet in bets if bet.round_id in latest]
    if not changed:
        return
    # By correction, so that the bets agree with the cards even if another has been approved since.
    rows = CorrectedBet.objects.filter(correction__in=latest.values(), bet__in={bet.pk for bet in changed})
    by_bet = {row.bet_id: row for row in rows}
    for bet in changed:
        if row := by_bet.get(bet.pk):
            _copy(BET_FIELDS, row, bet)


def _copy(names: Iterable[str], source: models.Model, target: models.Model) -> None:
    for name in names:
        setattr(target, name, getattr(source, name))
