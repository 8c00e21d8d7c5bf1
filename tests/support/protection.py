"""Limits and the operator's switches."""

import pytest

from accounts.controls import switches
from accounts.core.refusals import Refusal
from accounts.protection import limits

OFF = {"no_turbo": False, "min_round_seconds": 0, "one_table_at_a_time": False}


def switch(cast, **on):
    switches.change(cast.manager, **OFF | on, reason="Licence condition")


def standing(player, name):
    return next(each for each in limits.usage_of(player.pk) if each.limit.name == name)


def refused(action, *args, **stakes):
    with pytest.raises(Refusal) as caught:
        action(*args, **stakes)
    return caught.value
