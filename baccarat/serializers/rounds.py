"""The JSON of bets, rounds and shoes. Each field is declared once, for the API's schema and answers, and for pages."""

from collections.abc import Iterable
from datetime import datetime

from rest_framework import serializers as fields

from accounts.core.api.schema import AmountField
from baccarat import shoes
from baccarat.engine import commentary
from baccarat.engine.coup import UNKNOWN_FACTS, Winner
from baccarat.engine.payouts import Result
from baccarat.engine.spots import SPOTS
from baccarat.models import Bet, Round
from baccarat.serializers.answers import AnswerSerializer, Json


class BetSerializer(AnswerSerializer):
    id = fields.IntegerField()
    spot = fields.ChoiceField(list(SPOTS))
    stake = AmountField()
    result = fields.ChoiceField(
        [result.value for result in Result],
        allow_null=True,
        help_text="Null until settled. A void leaves it.",
    )
    returned = AmountField(allow_null=True, help_text="The stake included.")
    commission = AmountField(allow_null=True)

    @staticmethod
    def read_returned(bet: Bet) -> int | None:
        return bet.returned if bet.settled_day else None

    @staticmethod
    def read_commission(bet: Bet) -> int | None:
        return bet.commission if bet.settled_day else None


class RoundSerializer(AnswerSerializer):
    id = fields.IntegerField()
    table = fields.CharField(source="table.slug")
    shoe = fields.IntegerField(source="shoe_id")
    number = fields.IntegerField(help_text="Within the shoe.")
    status = fields.ChoiceField(Round.Status.values)
    corrected = fields.BooleanField(
        help_text="If so, the cards and the bets' results are the corrected ones."
    )
    rules = fields.CharField(source="rule_set.style")
    rules_version = fields.IntegerField(source="rule_set.version")
    commitment = fields.CharField(source="shoe.commitment", allow_null=True)
    closes_at = fields.DateTimeField(allow_null=True, help_text="Null unless a betting clock is running.")
    settled_at = fields.DateTimeField(allow_null=True)
    player = fields.ListField(child=fields.CharField(), help_text="The cards turned over so far.")
    banker = fields.ListField(child=fields.CharField())
    player_total = fields.IntegerField(allow_null=True)
    banker_total = fields.IntegerField(allow_null=True)
    winner = fields.ChoiceField([winner.value for winner in Winner], allow_null=True)
    natural = fields.BooleanField(allow_null=True)
    player_pair = fields.BooleanField(allow_null=True)
    banker_pair = fields.BooleanField(allow_null=True)
    bets = BetSerializer(many=True, help_text="The caller's.")

    @staticmethod
    def read_corrected(round: Round) -> bool:
        return round.correction is not None

    @staticmethod
    def read_closes_at(round: Round) -> datetime | None:
        return round.due_at if round.due_at and round.status == Round.Status.OPEN else None

    @classmethod
    def of(cls, round: Round, bets: Iterable[Bet] = (), **given: object) -> Json:
        """The hands and what they show come from `Coup.facts`, which `casino replay` also prints."""
        facts = coup.facts() if (coup := round.coup) else _facts_so_far(round)
        del facts["winner"]  # It is read from the row, as it is for pages.
        return cls._build(round, {"bets": bets, **facts, **given})


def _facts_so_far(round: Round) -> Json:
    hands: Json = {"player": [], "banker": []}
    for step in commentary.steps(round.shown_cards):
        if step["card"]:
            hands[step["side"]].append(step["card"])
    return UNKNOWN_FACTS | hands


class RoundWithBalanceSerializer(RoundSerializer):
    balance = AmountField()


class PlayedSerializer(RoundWithBalanceSerializer):
    next_commitment = fields.CharField(help_text="Of the shoe that deals the next round.")


class ShoeSerializer(AnswerSerializer):
    id = fields.IntegerField()
    decks = fields.IntegerField()
    commitment = fields.CharField(allow_null=True, help_text="Null for a physical shoe.")
    client_seed = fields.CharField(allow_blank=True)
    seed = fields.CharField(allow_null=True, help_text="In hex. Null until the shoe has ended.")
    reshuffle = fields.BooleanField()
    cut_card = fields.IntegerField()
    burn_card = fields.CharField(allow_null=True)
    cards_used = fields.IntegerField()
    rounds_dealt = fields.IntegerField()
    ended_at = fields.DateTimeField(allow_null=True)

    read_seed = staticmethod(shoes.published_seed)
