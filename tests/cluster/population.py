"""Runs in `casino shell`, and prints the headers with which each user signs in."""

import json

from accounts.models import Role
from baccarat.models import Table
from benchmarks.support import people


def build():
    people.new_table("own")
    people.new_table("floor", mode=Table.Mode.SHARED, betting_seconds=2, squeeze=False)
    [player] = people.players(1, funds="1000")
    logins = {
        "player": people.with_token(player),
        "browser": people.signed_in(player),
        "finance": people.with_token(people.staff(Role.FINANCE)),
        "admin": people.signed_in(people.staff(Role.ADMIN)),
    }
    print(json.dumps(logins))
