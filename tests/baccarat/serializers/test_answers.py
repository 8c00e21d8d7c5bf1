"""One declaration of a field makes both the answer and its schema."""

from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from drf_spectacular.generators import SchemaGenerator
from rest_framework import serializers as fields

from accounts.core.api.schema import AmountField
from baccarat.rounds import lifecycle
from baccarat.serializers.answers import AnswerSerializer
from baccarat.serializers.rounds import PlayedSerializer, RoundSerializer
from tests.support.cast import play


class ChipSerializer(AnswerSerializer):
    value = AmountField()


class TraySerializer(AnswerSerializer):
    owner = fields.CharField(source="dealer.name")
    note = fields.CharField(allow_null=True)
    counted_at = fields.DateTimeField(allow_null=True)
    chips = ChipSerializer(many=True)
    by_spot = fields.DictField(child=AmountField())


TRAY = SimpleNamespace(
    dealer=SimpleNamespace(name="dealer"),
    note="",
    counted_at=datetime(2026, 1, 2, tzinfo=UTC),
    chips=[SimpleNamespace(value=500)],
    by_spot={"tie": 25},
)


@pytest.mark.django_db
def test_an_answer_is_what_drf_would_make_but_for_null_in_place_of_blank():
    assert TraySerializer.build(TRAY) == TraySerializer(TRAY).data | {"note": None}


def test_an_answer_can_neither_add_a_field_nor_leave_one_out():
    with pytest.raises(TypeError, match="has no field colour"):
        ChipSerializer.build(None, value=None, colour="red")
    with pytest.raises(AttributeError, match="value"):
        ChipSerializer.build(TRAY)


def test_a_round_has_the_fields_of_its_schema_before_and_after_the_deal(cast):
    schemas = SchemaGenerator().get_schema(public=True)["components"]["schemas"]
    round, bets, _ = play(cast.player, cast.super_six, tie="1")
    played = PlayedSerializer.of(round, bets, balance=0, next_commitment="")
    assert list(played) == list(schemas["Played"]["properties"])
    assert list(played["bets"][0]) == list(schemas["Bet"]["properties"])
    undealt = RoundSerializer.of(lifecycle.round_in_play(cast.studio))
    assert list(undealt) == list(schemas["Round"]["properties"])
    assert (undealt["player"], undealt["winner"], undealt["natural"]) == ([], None, None)
