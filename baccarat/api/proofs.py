from drf_spectacular.utils import extend_schema
from rest_framework import fields
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core.api.callers import caller
from baccarat.engine.coup import Winner
from baccarat.engine.proof import FORMAT
from baccarat.records import access
from baccarat.serializers.answers import Serializer
from baccarat.shoes import proofs


class ProofRoundSerializer(Serializer):
    id = fields.IntegerField()
    number = fields.IntegerField(help_text="Within the shoe, from 1.")
    status = fields.ChoiceField(["settled", "void"])
    position = fields.IntegerField(help_text="How many cards had left the shoe before this round's.")
    cards = fields.ListField(child=fields.CharField(), help_text="In dealing order.")
    winner = fields.ChoiceField([winner.value for winner in Winner], allow_null=True)


class ProofSerializer(Serializer):
    format = fields.ChoiceField([FORMAT])
    version = fields.IntegerField()
    shoe = fields.IntegerField()
    decks = fields.IntegerField()
    reshuffle = fields.BooleanField()
    cut_card = fields.IntegerField()
    commitment = fields.CharField()
    seed = fields.CharField(help_text="In hex.")
    client_seed = fields.CharField(allow_blank=True)
    burn_card = fields.CharField(allow_null=True)
    cards_used = fields.IntegerField()
    rounds_dealt = fields.IntegerField()
    rounds = ProofRoundSerializer(many=True)


@extend_schema(responses=ProofSerializer)
@api_view(["GET"])
def shoe_proof(request: Request, id: int) -> Response:
    """The file that `casino verify` checks. Only an ended software shoe has one."""
    return Response(proofs.of(access.shoe_for(caller(request), id)))
