"""The button that corrects a round's cards, and each player's difference."""

from itertools import groupby
from typing import Any

from django import forms
from django.http import HttpRequest

from accounts.admin import reviews
from accounts.admin.common.actions import FormAction, reason_field
from accounts.admin.common.columns import Link
from accounts.admin.reviews import Affected, Review
from accounts.core import money
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in
from accounts.models import User
from baccarat.admin.columns import PLAYED, TABLE, both_hands
from baccarat.engine import notation
from baccarat.engine.cards import Card
from baccarat.engine.coup import Coup, Side, deal, hands, next_side
from baccarat.models import CorrectedBet, CorrectionRequest, Round
from baccarat.models.corrections import bring_up_to_date
from baccarat.play import correcting


def _review(round: Round, coup: Coup, facts: list[tuple[str, Any]]) -> Review:
    bets = list(round.bets.filter(voided_day=None).select_related("player__wallet").order_by("player", "pk"))
    bring_up_to_date([round], bets)
    rows = correcting.resettle(round, bets, coup)
    affected = [_affected(list(own)) for _, own in groupby(rows, lambda row: row.bet.player_id)]
    changed = [row for row in rows if row.difference]
    paid, taken = sum(row.returned for row in changed), sum(row.previous_returned for row in changed)
    effect = f"The correction pays {money.display(paid)} and takes back {money.display(taken)} of pay-outs."
    versions = [("cards now", both_hands(round.cards)), ("right cards", both_hands(" ".join(coup.cards)))]
    return Review(
        [*facts, *versions],
        effect if changed else "No pay-out changes. Only the cards are corrected.",
        affected,
        "What the correction will change",
    )


def _affected(rows: list[CorrectedBet]) -> Affected:
    wallet = rows[0].bet.player.wallet
    # Money from before a change between test and real never reaches the balance.
    change = sum(row.difference for row in rows if row.bet.is_test == wallet.is_test)
    return Affected(wallet, change, "; ".join(map(_described, rows)))


def _described(row: CorrectedBet) -> str:
    returns = f"{row.bet.spot_name} {money.display(row.bet.stake)} returns {money.display(row.returned)}"
    if row.difference:
        returns += f", not {money.display(row.previous_returned)}"
    if row.bet.is_test != row.bet.player.wallet.is_test:
        returns += f" (bet with {'test' if row.bet.is_test else 'real'} money)"
    return returns


def review(user: User, round_id: int) -> Review:
    """Of the round's latest request, since only that one can be waiting."""
    requests = CorrectionRequest.objects.filter(round=round_id).select_related("round__table")
    asked = requests.latest("pk")
    round = asked.round
    facts = [
        ("round", Link("baccarat.round", "pk", "round", str).seen_by(user)(round)),
        ("table", TABLE.seen_by(user)(round)),
        ("played", PLAYED(round)),
    ]
    return _review(round, deal(asked.cards.split()), facts)


reviews.BY_KIND[correcting.APPROVAL_KIND] = review


class HandField(forms.CharField):
    def clean(self, value: Any) -> list[Card]:
        try:
            cards = notation.read_cards(" ".join(super().clean(value).split()))
        except notation.UnreadableCardsError as error:
            raise forms.ValidationError(
                f"{error.token[:12]} is not a card. Write one as Kd or 10h."
            ) from None
        if len(cards) not in (2, 3):
            raise forms.ValidationError("A hand has two or three cards.")
        return cards


class CorrectionForm(forms.Form):
    """It is sent twice: once to see the differences, and again, with the same cards, to ask."""

    player = HandField(
        label="Player's cards",
        max_length=40,
        help_text="In the order that they were dealt, such as 4s 10h Kd.",
    )
    banker = HandField(label="Banker's cards", max_length=40)
    reason = reason_field("Players in this round will be told it.")

    def __init__(self, round: Round, data: Any) -> None:
        bring_up_to_date([round])
        held = hands(round.cards.split())
        super().__init__(data, initial={side.value: " ".join(held[side]) for side in Side})
        self.round = round
        self.coup: Coup | None = None

    def clean(self) -> None:
        if not (self.has_error("player") or self.has_error("banker")):
            try:
                self.coup = correcting.check(self.round, self._in_dealing_order())
            except Refusal as refusal:
                raise forms.ValidationError(refusal.detail) from None
            self.cleaned_data["cards"] = list(self.coup.cards)

    def _in_dealing_order(self) -> list[Card]:
        player, banker = self.cleaned_data["player"], self.cleaned_data["banker"]
        cards = [player[0], banker[0], player[1], banker[1]]
        for side, hand in (Side.PLAYER, player), (Side.BANKER, banker):
            draws = next_side(cards) is side
            if draws != (len(hand) == 3):
                rule = "must draw a third card" if draws else "draws no third card"
                raise forms.ValidationError({side.value: f"On these cards, {side.title()} {rule}."})
            cards += hand[2:]
        return cards

    @property
    def shown(self) -> str:
        """Names the differences on the page. It changes with the cards typed, and with those that stand."""
        return f"{self.round.cards} to {' '.join(self.coup.cards)}" if self.coup else ""

    def review(self) -> Review | None:
        return _review(self.round, self.coup, []) if self.coup else None

    def is_valid(self) -> bool:
        return super().is_valid() and self.data.get("shown") == self.shown


class CorrectRound(FormAction):
    name = "correct"
    label = "Correct cards"
    permission = correcting.PERMISSION
    form_class = CorrectionForm
    template = "admin/rounds/correct.html"

    def obstacle(self, user: User, record: Round) -> Refusal | None:
        if refusal := correcting.obstacle(record):
            return refusal
        asked = correcting.waiting(record.pk)
        return correcting.already_asked(asked) if asked else None

    def get_form(self, record: Round, data: Any) -> CorrectionForm:
        return CorrectionForm(record, data)

    def describe(self, record: Round) -> str:
        return (
            "Every bet is settled again on the right cards, even if that leaves a wallet below zero. "
            "You see each player's difference first, and nothing changes until a second person approves."
        )

    def perform(self, request: HttpRequest, record: Round, values: dict[str, Any]) -> str:
        correcting.ask(signed_in(request), record.pk, values["cards"], values["reason"])
        return f"A second person must now approve correcting round {record.pk}."
