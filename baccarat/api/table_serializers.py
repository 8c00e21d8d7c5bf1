"""The JSON of a table, with its roads and its round in play."""

from datetime import date
from typing import Any

from rest_framework import serializers as fields

from accounts.core import money
from accounts.core.api.schema import AmountField
from accounts.models import User
from baccarat.engine import patterns
from baccarat.engine.odds import percent
from baccarat.engine.patterns import Pattern
from baccarat.engine.roads import Colour, RoundCounts
from baccarat.engine.rules import ratio_text
from baccarat.models import Round, Shoe, Table
from baccarat.play import reveal
from baccarat.records import access, boards
from baccarat.records.guests import Guest
from baccarat.rounds import lifecycle
from baccarat.serializers.answers import AnswerSerializer, Json, Serializer
from baccarat.serializers.rounds import RoundSerializer
from baccarat.tables import paytable


class RoundInPlaySerializer(RoundSerializer):
    staked = fields.DictField(child=AmountField(), help_text="By spot: everyone's stakes together.")
    squeeze = fields.IntegerField(allow_null=True, help_text="The place of a card that the caller may turn.")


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
        return {name: fields.IntegerField() for name in vars(RoundCounts())}


class TableSerializer(AnswerSerializer):
    slug = fields.CharField()
    name = fields.CharField()
    names = fields.DictField(
        child=fields.CharField(), help_text="Its names in other languages, by their codes."
    )
    mode = fields.ChoiceField(Table.Mode.values)
    state = fields.ChoiceField(Table.State.values)
    rules = fields.CharField()
    rules_version = fields.IntegerField()
    commission_rate = fields.CharField()
    decks = fields.IntegerField()
    reshuffle = fields.BooleanField()
    last_side_bet_round = fields.IntegerField(allow_null=True)
    limits = fields.DictField(
        child=SpotLimitsSerializer(), help_text="For each spot on offer to the caller, at their own maximums."
    )
    odds = fields.DictField(
        child=fields.DictField(child=fields.CharField()),
        help_text="By spot and way of winning: so many to 1.",
    )
    rtp = fields.DictField(child=fields.CharField(), help_text="In percent.")
    commitment = fields.CharField(allow_null=True)
    betting_seconds = fields.IntegerField(allow_null=True, help_text="Null unless a clock closes betting.")
    countdown = fields.BooleanField(help_text="Whether a clock closes betting at this dealer table.")
    video_url = fields.CharField(allow_null=True, help_text="The WHEP address of a dealer table's video.")
    chips = fields.ListField(child=AmountField(), help_text="The sizes that its page offers, smallest first.")
    differential = AmountField(allow_null=True)
    tier = fields.CharField(allow_null=True, help_text="The lowest tier that it admits, if it is reserved.")
    no_opposite_bets = fields.BooleanField(help_text="Whether it refuses Banker with Player.")
    main_bet_required = fields.BooleanField(help_text="Whether a side bet needs Player, Banker or Tie.")
    round = RoundInPlaySerializer(allow_null=True, help_text="The round that is open for bets.")
    closed_round = RoundInPlaySerializer(allow_null=True, help_text="The round whose cards are being dealt.")
    roads = RoadsSerializer()
    tallies = TalliesSerializer()
    patterns = fields.ListField(
        child=fields.ChoiceField([pattern.value for pattern in Pattern]),
        help_text="Those on the Main Road now. They predict nothing. Empty if the operator has turned them off.",
    )

    @classmethod
    def of(cls, table: Table, shoe: Shoe | None, today: date, user: User, guest: Guest) -> Json:
        round = lifecycle.round_in_play(table)
        shoe, rule_set = round.shoe if round else shoe, lifecycle.rules_in_force(table, round)
        terms = rule_set.terms
        in_play = _in_play(round, user) if round else None
        is_open = round is not None and round.status == Round.Status.OPEN
        with boards.scoreboard(table, shoe, today) as scoreboard:
            roads, counts = scoreboard.as_json(), scoreboard.tallies_json()
            named = patterns.of(scoreboard) if guest.house.show_patterns else []
        return cls.build(
            table,
            rules=terms.rules.style.value,
            rules_version=rule_set.version,
            commission_rate=ratio_text(terms.rules.commission),
            decks=terms.plan.decks,
            reshuffle=terms.plan.reshuffle,
            last_side_bet_round=terms.last_side_bet_round,
            limits={
                spot: {"minimum": money.to_text(minimum), "maximum": money.to_text(maximum)}
                for spot, (minimum, maximum) in paytable.limits_of(rule_set, guest.maximums).items()
            },
            odds=rule_set.odds,
            rtp={spot: percent(rtp) for spot, rtp in terms.rtp.items()},
            commitment=shoe and shoe.commitment,
            betting_seconds=table.betting_seconds if table.has_clock else None,
            chips=[money.to_text(chip) for chip in paytable.chips_of(table, rule_set, guest.maximums)],
            tier=table.tier.name if table.tier else None,
            round=in_play if is_open else None,
            closed_round=None if is_open else in_play,
            roads=roads,
            tallies=counts,
            patterns=named,
        )


def _in_play(round: Round, user: User) -> Json:
    turn = reveal.next_turn(round)
    return RoundInPlaySerializer.of(
        round,
        access.own_bets(user, round),
        staked={spot: total.amount for spot, total in lifecycle.staked(round).items()},
        squeeze=turn.place if turn and turn.squeezer_id == user.pk else None,
    )
