"""A player's external id is personal, so it is exported and erased with the rest."""

from collections.abc import Iterable

from django.db.models import F

from accounts.identity.export import Row
from accounts.models import HashKey, User, Wallet
from accounts.protection import breaks
from casino.partners.models import Partner, PartnerPlayer

ERASED = "erased/"
"""No partner can send an id with a slash."""


def export(player: User) -> Iterable[Row]:
    return PartnerPlayer.objects.filter(user=player).values("external_id", name=F("partner__name"))


def erase(player: User) -> None:
    """While a break is on, a hash of the id stays, or being forgotten would be a way to end it."""
    found = PartnerPlayer.objects.filter(user=player).first()
    if found is None:
        return
    kept = f"{ERASED}{found.pk}"
    if breaks.current(player.wallet):
        kept = _hashed(found.external_id)
        for earlier in found.partner.players.filter(external_id=kept):
            _rename(earlier, f"{ERASED}{earlier.pk}")
    _rename(found, kept)


def erased_wallet(partner: Partner, external_id: str) -> Wallet | None:
    """Of a player with this id who was erased during a break."""
    erased = partner.players.filter(external_id=_hashed(external_id))
    return Wallet.objects.filter(pk__in=erased.values("pk")).first()


def _hashed(external_id: str) -> str:
    return ERASED + HashKey.load().of_external_id(external_id)


def _rename(player: PartnerPlayer, external_id: str) -> None:
    player.external_id = external_id
    player.save(update_fields=["external_id"])
