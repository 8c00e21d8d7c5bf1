"""A partner's players. Each is an ordinary user with no password, whom only that partner can reach."""

import secrets
from datetime import date

from django.utils import timezone

from accounts import audit
from accounts.calendar import days
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.identity import records, signup
from accounts.models import PlayerRecord, User
from accounts.protection import breaks
from casino.partners import ids, personal, suspension
from casino.partners.models import Partner, PartnerPlayer

# No vowels, so that a name spells no word, and nothing that looks like something else.
_LETTERS = "23456789bcdfghjkmnpqrstvwxz"


def find(partner: Partner, external_id: str, field: str = "") -> PartnerPlayer:
    """With its user and wallet. Another partner's player is as unknown as nobody's."""
    player = _known(partner, external_id) if ids.is_valid(external_id) else None
    if player is None:
        raise Refusal(Code.NOT_FOUND, "There is no such player.", field=field)
    return player


@action
def put(partner: Partner, external_id: str, born: date) -> tuple[PartnerPlayer, bool]:
    """Make the player, or correct their date of birth. It also says whether they are new."""
    ids.require(external_id, "external_id")
    ids.lock(partner, "player", external_id)
    if player := _known(partner, external_id):
        if player.user.date_of_birth != born:
            _correct(player, born)
        return player, False
    suspension.require_active(partner)
    signup.require_adult(born)
    if erased := personal.erased_wallet(partner, external_id):
        breaks.require_none(erased, days.read())
    user = User(username=_new_name(), date_of_birth=born, partner_id=partner.pk)
    user.set_unusable_password()
    user.save()
    player = PartnerPlayer.objects.create(user=user, partner=partner, external_id=external_id)
    audit.record(None, "partner_player_made", user.wallet, after={"partner": partner.name})
    return player, True


def _known(partner: Partner, external_id: str) -> PartnerPlayer | None:
    return partner.players.select_related("user__wallet").filter(external_id=external_id).first()


def _new_name() -> str:
    """Random, since staff and reports see it and it outlasts an erasure."""
    while True:
        name = "p-" + "".join(secrets.choice(_LETTERS) for _ in range(12))
        if not User.objects.named(name):
            return name


def _correct(player: PartnerPlayer, born: date) -> None:
    signup.require_adult(born)
    if refusal := records.why_erased(records.lock(player.pk)):
        raise refusal
    verified = PlayerRecord.objects.filter(pk=player.pk, verification=PlayerRecord.Verification.VERIFIED)
    verified.update(verification=PlayerRecord.Verification.PENDING, changed_at=timezone.now())
    player.user.date_of_birth = born
    player.user.save(update_fields=["date_of_birth"])
    after = {"partner": player.partner.name, "fields": ["date_of_birth"]}
    audit.record(None, "partner_player_changed", player.user.wallet, after=after)
