"""A player about whom the house knows everything."""

import re
from datetime import date

from accounts.identity import addresses, records
from accounts.models import User

EMAIL = "mei.ling@gmail.com"
DETAILS = {
    "legal_name": "Méi-Ling Quaxford",
    "member_number": "M-40417",
    "date_of_birth": date(1981, 3, 29),
    "nationality": "NZ",
    "document_kind": "passport",
    "document_number": "LX 907 2ZQ5",
    "document_expiry": date(2099, 8, 14),
}


def describe(cast, player):
    player.email = EMAIL
    player.save()
    addresses.replace(player, verified=True)
    records.change_details(cast.manager, player.pk, DETAILS)
    records.set_tags(cast.manager, player.pk, ["Night owl"])
    records.add_note(cast.manager, player.pk, "Prefers oolong")
    return User.objects.get(pk=player.pk)


def page_of(player, action="change"):
    return f"/admin/accounts/wallet/{player.pk}/{action}/"


def invitation_in(message):
    return re.search(r"/accounts/invitation/\S+", message.body)[0]
