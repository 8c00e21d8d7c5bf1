"""Request bodies, and the OpenAPI description of what `shapes` builds."""

from typing import Any

from rest_framework import serializers as fields

from accounts.core import money
from accounts.core.api.schema import AmountField
from accounts.core.refusals import Code, Refusal
from baccarat.betting.slips import Slip
from baccarat.engine.coup import Winner
from baccarat.engine.payouts import Result
from baccarat.engine.roads import Colour, Tallies
from baccarat.engine.spots import SPOTS
from baccarat.models import Round, Table
from baccarat.play.private import MAX_CLIENT_SEED_LENGTH

Serializer = fields.Serializer[Any]


class SlipSerializer(Serializer):
    bets = fields.DictField(child=AmountField(), help_text=f"The stake on each spot, of: {', '.join(SPOTS)}.")
    rules_version = fields.IntegerField(required=False, allow_null=True, help_text="Refused if stale.")
    commitment = fields.CharField(required=False, allow_null=True, help_text="Refused if stale.")


def read_slip(body: Any) -> Slip:
    """Reads what SlipSerializer describes, naming the spot at fault. It is on the path of every bet."""
    bets, version, commitment = body.get("bets"), body.get("rules_version"), body.get("commitment")
    if not isinstance(bets, dict):
        raise Refusal(Code.INVALID, 'Send bets as an object, such as {"banker": "10.00"}.', field="bets")
    if not (version is None or type(version) is int):
        raise Refusal(Code.INVALID, "rules_version is a whole number.", field="rules_version")
    if not isinstance(commitment, str | None):
        raise Refusal(Code.INVALID, "commitment is a string.", field="commitment")
    return Slip.read(bets, money.from_text, version, commitment)


class ClientSeedSerializer(Serializer):
    client_seed = fields.CharField(
        required=False,
        allow_blank=True,
        allow_null=True,
        trim_whitespace=False,
        max_length=MAX_CLIENT_SEED_LENGTH,
        help_text="Printable characters.",
    )
    commitment = fields.CharField(required=False, allow_null=True, help_text="Refused if stale.")


class BetSerializer(Serializer):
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


class RoundSerializer(Serializer):
    id = fields.IntegerField()
    table = fields.CharField()
    shoe = fields.IntegerField()
    number = fields.IntegerField(help_text="Within the shoe.")
    status = fields.ChoiceField(Round.Status.values)
    rules = fields.CharField()
    rules_version = fields.IntegerField()
    commitment = fields.CharField(allow_null=True)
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


class RoundInPlaySerializer(RoundSerializer):
    staked = fields.DictField(child=AmountField(), help_text="By spot: everyone's stakes together.")
    squeeze = fields.IntegerField(allow_null=True, help_text="The place of a card that the caller may turn.")


class RoundWithBalanceSerializer(RoundSerializer):
    balance = AmountField()


class PlayedSerializer(RoundWithBalanceSerializer):
    next_commitment = fields.CharField(help_text="Of the shoe that deals the next round.")


class ShoeSerializer(Serializer):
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


class SpotLimitsSerializer(Serializer):
    minimum = AmountField()
    maximum = AmountField()


_STREAK_COLOURS = [Colour.RED.value, Colour.BLUE.value]


class MarkSerializer(Serializer):
    column = fields.IntegerField()
    row = fields.IntegerField()
    color = fields.ChoiceField(_STREAK_COLOURS)


class BeadSerializer(MarkSerializer):
    color = fields.ChoiceField([colour.value for colour in Colour])
    natural = fields.BooleanField()
    player_pair = fields.BooleanField()
    banker_pair = fields.BooleanField()


class MainMarkSerializer(BeadSerializer):
    color = fields.ChoiceField(
        _STREAK_COLOURS, allow_null=True, help_text="Null while only ties have been dealt."
    )
    ties = fields.IntegerField()


class NextMarksSerializer(Serializer):
    """What Big Eye, Small and Cockroach would get if that side won the next round."""

    banker = fields.ListField(child=fields.ChoiceField(_STREAK_COLOURS, allow_null=True))
    player = fields.ListField(child=fields.ChoiceField(_STREAK_COLOURS, allow_null=True))


class RoadsSerializer(Serializer):
    """Marks come in order of play, on a grid of six rows with no right edge."""

    bead_plate = BeadSerializer(many=True)
    main = MainMarkSerializer(many=True)
    big_eye = MarkSerializer(many=True)
    small = MarkSerializer(many=True)
    cockroach = MarkSerializer(many=True)
    next = NextMarksSerializer()


class TalliesSerializer(Serializer):
    def get_fields(self) -> dict[str, Any]:
        return {name: fields.IntegerField() for name in vars(Tallies())}


class TableSerializer(Serializer):
    slug = fields.CharField()
    name = fields.CharField()
    mode = fields.ChoiceField(Table.Mode.values)
    state = fields.ChoiceField(Table.State.values)
    rules = fields.CharField()
    rules_version = fields.IntegerField()
    commission_rate = fields.CharField()
    decks = fields.IntegerField()
    reshuffle = fields.BooleanField()
    last_side_bet_round = fields.IntegerField(allow_null=True)
    limits = fields.DictField(child=SpotLimitsSerializer(), help_text="For each spot on offer.")
    odds = fields.DictField(
        child=fields.DictField(child=fields.CharField()),
        help_text="By spot and way of winning: so many to 1.",
    )
    rtp = fields.DictField(child=fields.CharField(), help_text="In percent.")
    commitment = fields.CharField(allow_null=True)
    betting_seconds = fields.IntegerField(allow_null=True)
    differential = AmountField(allow_null=True)
    round = RoundInPlaySerializer(allow_null=True, help_text="The round that is open for bets.")
    closed_round = RoundInPlaySerializer(allow_null=True, help_text="The round whose cards are being dealt.")
    roads = RoadsSerializer()
    tallies = TalliesSerializer()
