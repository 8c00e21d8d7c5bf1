"""The fleet's users and tables. It runs in `casino shell`, and prints the headers with which each user signs in."""

import json

from accounts.models import Role
from baccarat.models import Table
from benchmarks.support import people


def build(webhook):
    people.new_table("shoe")
    people.new_table("reshuffled", reshuffle=True)
    for slug in ("floor-1", "floor-2"):
        people.new_table(slug, mode=Table.Mode.SHARED, betting_seconds=2, squeeze=False)
    *players, visitor = people.players(31, funds="1000")
    partner, secret = people.partner("Partner", webhook)
    logins = {
        "partner": partner,
        "webhook secret": secret,
        "players": people.tokens(players),
        "finance": people.with_token(people.staff(Role.FINANCE)),
        "visitor": people.with_token(visitor),
        "browser": people.signed_in(visitor),
    }
    print(json.dumps(logins))
