"""The operator's switches that slow play or hide patterns, for places that require them."""

from django.dispatch import Signal

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import House, User

PERMISSION = "accounts.set_switches"
ROUND_SECONDS = range(120 + 1)
_NAMES = ("no_turbo", "min_round_seconds", "one_table_at_a_time", "show_patterns")

changed = Signal()
"""Sent inside the transaction, so that the game can tell its open pages."""


def in_force(house: House) -> dict[str, int]:
    return {name: getattr(house, name) for name in _NAMES}


def lock() -> days.Moment:
    """Take the day gate exclusively, which waits for every bet under way and any other change of the switches."""
    return days.enter_alone()


@action
def change(
    staff: User,
    no_turbo: bool,
    min_round_seconds: int,
    one_table_at_a_time: bool,
    reason: str,
    show_patterns: bool | None = None,
) -> None:
    """Once this returns, no bet is accepted under the old settings. With None, patterns stay as they are."""
    rights.require(staff, PERMISSION)
    reason = audit.require_reason(reason)
    if min_round_seconds not in ROUND_SECONDS:
        message = "Give 0 to {most} seconds."
        raise Refusal(Code.INVALID, message, field="min_round_seconds", most=ROUND_SECONDS[-1])
    after = {
        "no_turbo": no_turbo,
        "min_round_seconds": min_round_seconds,
        "one_table_at_a_time": one_table_at_a_time,
    }
    moment = lock()
    before = in_force(moment.house)
    if show_patterns is None or show_patterns == before["show_patterns"]:
        del before["show_patterns"]
    else:
        after["show_patterns"] = show_patterns
    if before == after:
        raise Refusal(Code.INVALID, "Those are the switches already in force.")
    House.objects.update(**after)
    audit.event(moment, staff, "switches_changed", moment.house, reason, before, after).save()
    changed.send(House)
