from datetime import date
from uuid import uuid4

from django.test import Client

from accounts.core import money
from casino.partners import players, tokens, transfers
from casino.partners.models import Partner
from tests.support.api import Api

BORN = date(1980, 1, 31)


def make_partner(name="Acme", **fields):
    return Partner.objects.create(name=name, **fields)


def make_player(partner, external_id="ext-1", balance=None):
    """A `PartnerPlayer`, whose `user` can bet. The balance is text, such as "100.00"."""
    player, _ = players.put(partner, external_id, BORN)
    if balance:
        transfer(player, "in", balance)
    return players.find(partner, external_id)


def transfer(player, direction, amount, transfer_id=None):
    asked = player.external_id, direction, money.from_text(amount)
    return transfers.make(player.partner, transfer_id or uuid4().hex, *asked)[0]


class PartnerApi(Api):
    """A partner's client. Paths start after /api/v1/, as in `get("partner/events/")`."""

    def __init__(self, partner):
        self.token = tokens.issue(None, partner.pk)
        self.client = Client(headers={"Authorization": f"Token {self.token}"})
