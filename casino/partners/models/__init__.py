from casino.partners.models.launches import Launch
from casino.partners.models.partners import Partner, PartnerToken
from casino.partners.models.players import PartnerPlayer
from casino.partners.models.transfers import PartnerDay, Transfer

__all__ = [
    "Launch",
    "Partner",
    "PartnerDay",
    "PartnerPlayer",
    "PartnerToken",
    "Transfer",
]
