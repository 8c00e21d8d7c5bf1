from casino.partners.models.events import Event
from casino.partners.models.launches import Launch
from casino.partners.models.partners import Partner, PartnerToken
from casino.partners.models.players import PartnerPlayer
from casino.partners.models.transfers import PartnerDay, Transfer
from casino.partners.models.webhooks import WebhookDelivery, WebhookEndpoint

__all__ = [
    "Event",
    "Launch",
    "Partner",
    "PartnerDay",
    "PartnerPlayer",
    "PartnerToken",
    "Transfer",
    "WebhookDelivery",
    "WebhookEndpoint",
]
