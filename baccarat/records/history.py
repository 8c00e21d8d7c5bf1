"""A player's own rounds: finding them, and what each did to the wallet. Bets taken back are left out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from django import forms
from django.db import models
from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.functions import Abs
from django.db.models.lookups import LessThan
from django.utils.translation import gettext_lazy, pgettext_lazy

from accounts.core import rights
from accounts.core.filters import DayRange
from accounts.core.refusals import Code, Refusal
from accounts.models import Entry, User
from baccarat.models import Bet, Correction, Round, Table
from baccarat.models.corrections import bring_up_to_date, standing_return
from baccarat.models.rounds import IN_PLAY
from baccarat.records import history_bounds


class Outcome(models.TextChoices):
    """The outcome of all the player's bets on a round, taken together."""

    WON = "won", pgettext_lazy("outcome", "Won")
    LOST = "lost", pgettext_lazy("outcome", "Lost")
    EVEN = "even", pgettext_lazy("outcome", "Broke even")
    VOID = "void", pgettext_lazy("outcome", "Void")
    IN_PLAY = "in_play", pgettext_lazy("outcome", "In play")


# Given `net = 0`, PostgreSQL would expect very few matches and add up the whole history. `abs(net) < 1` avoids that.
_NET_IS = {Outcome.WON: Q(net__gt=0), Outcome.LOST: Q(net__lt=0), Outcome.EVEN: Q(LessThan(Abs("net"), 1))}


class _TableField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, table: Table) -> str:
        return table.local_name


class Filters(DayRange):
    table = _TableField(
        Table.objects.all(),
        label=gettext_lazy("Table"),
        to_field_name="slug",
        required=False,
        empty_label=gettext_lazy("All tables"),
        error_messages={"invalid_choice": gettext_lazy("There is no such table.")},
    )
    outcome = forms.ChoiceField(
        label=gettext_lazy("Outcome"),
        choices=[("", pgettext_lazy("outcome", "Any")), *Outcome.choices],
        required=False,
        error_messages={"invalid_choice": gettext_lazy("There is no such outcome.")},
    )

    field_order = ["table", "outcome"]

    def refusal(self, field: str) -> Refusal:
        if self.has_error(field, "null_characters_not_allowed"):
            return Refusal(Code.INVALID, "Null characters are not allowed.", field=field)
        if field == "table":
            return Refusal(Code.INVALID, "There is no such table.", field=field)
        if field == "outcome":
            return Refusal(Code.INVALID, "There is no such outcome.", field=field)
        return super().refusal(field)


@dataclass(frozen=True)
class OwnRound:
    round: Round
    bets: list[Bet]

    @property
    def staked(self) -> int:
        return sum(bet.stake for bet in self.bets)

    @property
    def returned(self) -> int:
        """What was paid at settlement or by the latest correction, even if a void took it back later."""
        return sum(bet.returned for bet in self.bets)

    @property
    def commission(self) -> int:
        return sum(bet.commission for bet in self.bets)

    @property
    def net(self) -> int | None:
        """None if the round is in play or void."""
        return self.returned - self.staked if self.round.status == Round.Status.SETTLED else None

    @cached_property
    def corrections(self) -> list[Correction]:
        """Oldest first, up to the one whose cards `round` has."""
        if latest := self.round.correction:
            return list(self.round.corrections.filter(number__lte=latest.number).order_by("number"))
        return []

    @property
    def moved_by_void(self) -> int:
        """A void gives the stakes back and takes the pay-outs back."""
        return self.staked - self.returned

    @property
    def void_size(self) -> int:
        return abs(self.moved_by_void)

    @property
    def outcome(self) -> Outcome:
        if self.net is None:
            return Outcome.IN_PLAY if self.round.in_play else Outcome.VOID
        return Outcome.WON if self.net > 0 else Outcome.LOST if self.net < 0 else Outcome.EVEN


class Corrected(NamedTuple):
    """What one correction did to the wallet."""

    correction: Correction
    paid: int = 0
    taken_back: int = 0
    after: int | None = None
    """None if it changed none of the player's pay-outs."""
    elsewhere: int = 0
    """What else moved the wallet since the last balance shown."""


class Balances(NamedTuple):
    before: int
    """Just before the first stake."""
    after: int | None = None
    """Once the round's own stakes and pay-outs had moved. None unless it was settled."""
    elsewhere: int = 0
    """What else moved the wallet between the two, such as play at another table."""
    first_returned: int = 0
    """What was paid at settlement, before any correction."""
    corrected: tuple[Corrected, ...] = ()
    after_void: int | None = None
    until_void: int = 0
    """What else moved the wallet between the last balance shown, or else the first stake, and a void."""


def matching(
    player: User,
    table: Table | None = None,
    date_from: date | None = None,
    date_to: date | None = None,
    outcome: str = "",
) -> QuerySet[Any, Any]:
    """One `round_id` row for each round. Page it by that key, and give the page to `load`."""
    rights.require_player(player)
    bets = _standing_bets(player)
    if table:
        bets = bets.filter(history_bounds.rounds_at(player, table))
    if date_from:
        bets = bets.filter(history_bounds.rounds_from(player, date_from))
    if date_to:
        bets = bets.filter(history_bounds.rounds_up_to(player, date_to))
    if outcome == Outcome.VOID:
        bets = bets.filter(voided_day__isnull=False)
    elif outcome == Outcome.IN_PLAY:
        bets = bets.filter(round__in=list(Round.objects.filter(IN_PLAY).values_list("pk", flat=True)))
    elif outcome:
        bets = bets.filter(settled_day__isnull=False, voided_day__isnull=True)
    on_those_days = Q(placed_day__range=(date_from or date.min, date_to or date.max))
    rounds = bets.values("round_id").annotate(placed=Count("pk", filter=on_those_days)).filter(placed__gt=0)
    if outcome in _NET_IS:
        return rounds.annotate(net=Sum(standing_return() - F("stake"))).filter(_NET_IS[Outcome(outcome)])
    return rounds


def load(player: User, rows: Iterable[Mapping[str, int]]) -> list[OwnRound]:
    """The rounds and bets as they stand after any corrections, in at most four queries."""
    ids = [row["round_id"] for row in rows]
    # Read rounds before bets. A round that settles between the two reads then shows as in play, not as a loss.
    rounds = Round.objects.select_related("table", "shoe").in_bulk(ids)
    bets = defaultdict(list)
    for bet in _standing_bets(player).filter(round__in=rounds).order_by("pk"):
        bets[bet.round_id].append(bet)
    bring_up_to_date(rounds.values(), chain.from_iterable(bets.values()))
    return [OwnRound(rounds[pk], bets[pk]) for pk in ids if pk in bets]


def own_round(player: User, pk: int) -> OwnRound:
    for found in load(player, matching(player).filter(round__pk=pk)):
        return found
    raise Refusal(Code.NOT_FOUND, "You have no such round.")


def balances(own: OwnRound) -> Balances:
    # Bets taken back count here: their stakes left and came back while the round was open.
    every_bet = Bet.objects.filter(round=own.round, player_id=own.bets[0].player_id).values("pk")
    standing = {bet.pk for bet in own.bets}
    play: list[Entry] = []
    undoing: list[Entry] = []
    correcting: dict[int, list[Entry]] = defaultdict(list)
    for entry in Entry.objects.filter(bet_id__in=every_bet).order_by("sequence"):
        if entry.correction_id:
            correcting[entry.correction_id].append(entry)
        else:
            (undoing if entry.reverses_id and entry.bet_id in standing else play).append(entry)
    before = play[0].balance_after - play[0].amount
    last_shown, found = before - own.staked, Balances(before)
    if own.round.settled_day:
        last_shown = play[-1].balance_after
        returned = sum(entry.amount for entry in play if entry.kind == Entry.Kind.PAYOUT)
        found = Balances(before, last_shown, last_shown - before - returned + own.staked, returned)
    for correction in own.corrections:
        step = _corrected(correction, correcting[correction.pk], last_shown)
        last_shown = last_shown if step.after is None else step.after
        found = found._replace(corrected=(*found.corrected, step))
    if own.outcome is not Outcome.VOID:
        return found
    after_void = undoing[-1].balance_after
    return found._replace(after_void=after_void, until_void=after_void - own.moved_by_void - last_shown)


def _corrected(correction: Correction, entries: list[Entry], last_shown: int) -> Corrected:
    if not entries:
        return Corrected(correction)
    paid = sum(entry.amount for entry in entries if entry.amount > 0)
    taken_back = -sum(entry.amount for entry in entries if entry.amount < 0)
    after = entries[-1].balance_after
    return Corrected(correction, paid, taken_back, after, after - paid + taken_back - last_shown)


def _standing_bets(player: User) -> QuerySet[Bet]:
    return Bet.objects.filter(player=player, taken_back=False)
