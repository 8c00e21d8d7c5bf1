"""Stopping and resuming play, everywhere or at one table. A round that has bets always finishes."""

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import House, User
from baccarat.models import Table
from baccarat.rounds import lifecycle
from baccarat.tables.configuring import enter_to_change

PERMISSION = "baccarat.change_table"
_UNCHANGED: dict[str, str] = {
    Table.State.OPEN: "{table} is open, so nothing was changed.",
    Table.State.PAUSED: "{table} is paused, so nothing was changed.",
    Table.State.CLOSED: "{table} is closed, so nothing was changed.",
}


@action
def stop_all(manager: User, reason: str) -> None:
    """Once this returns, no table accepts another bet."""
    _switch_house(manager, reason, stopped=True)


@action
def resume_all(manager: User, reason: str) -> None:
    """A table that was paused or closed separately stays paused or closed."""
    _switch_house(manager, reason, stopped=False)


@action
def stop_table(manager: User, table_id: int, reason: str) -> None:
    _switch_table(manager, table_id, reason, "table_stopped", Table.State.OPEN, Table.State.PAUSED)


@action
def resume_table(manager: User, table_id: int, reason: str) -> None:
    _switch_table(manager, table_id, reason, "table_resumed", Table.State.PAUSED, Table.State.OPEN)


def _switch_house(manager: User, reason: str, *, stopped: bool) -> None:
    rights.require(manager, PERMISSION)
    reason = audit.require_reason(reason)
    # Tables are locked before the day gate. Private bets lock no table, so taking the gate exclusively waits for them.
    tables = list(Table.objects.select_for_update(no_key=True).order_by("pk"))
    moment = days.enter_alone()
    if stopped and moment.house.stopped_reason:
        raise Refusal(Code.WRONG_STATE, "Gaming is already stopped.")
    if not stopped and not moment.house.stopped_reason:
        raise Refusal(Code.WRONG_STATE, "Gaming is not stopped.")
    House.objects.update(stopped_reason=reason if stopped else "")
    what = "gaming_stopped" if stopped else "gaming_resumed"
    audit.record(manager, what, moment.house, reason, {"stopped": not stopped}, {"stopped": stopped})
    for table in tables:
        lifecycle.follow_settings(table.pk)


def _switch_table(manager: User, table_id: int, reason: str, what: str, before: str, after: str) -> None:
    rights.require(manager, PERMISSION)
    reason = audit.require_reason(reason)
    table = lifecycle.lock(table_id)
    if table.state != before:
        raise Refusal(Code.WRONG_STATE, _UNCHANGED[table.state], table=table)
    enter_to_change(table)
    table.state = after
    table.save(update_fields=["state"])
    audit.record(manager, what, table, reason, {"state": before}, {"state": after})
    lifecycle.follow_settings(table.pk)
