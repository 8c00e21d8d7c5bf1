"""Setting up, pausing and resuming schedules."""

from collections.abc import Sequence
from typing import Any

from django.db import IntegrityError, transaction

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.typed.text import require_line
from accounts.models import ClosedDay, User
from casino.delivery import periods, recipients
from casino.delivery.models import Schedule
from casino.reports import actions as reports
from casino.reports.kinds import KINDS

ADD = "delivery.add_schedule"
CHANGE = "delivery.change_schedule"
MAX_NAME_LENGTH = 60
EDITABLE = ("name", "frequency", "kinds", "format", "csv_style", "group_by", "table", "player", "links_only")


def lock(schedule_id: int) -> Schedule:
    return Schedule.objects.select_for_update(no_key=True).get(pk=schedule_id)


def summary(schedule: Schedule, to: Sequence[User] | None = None) -> dict[str, Any]:
    """Its settings in words. `to` stands for recipients that are not saved yet."""
    return {name: getattr(schedule, name) for name in EDITABLE} | {
        "kinds": ", ".join(schedule.kinds),
        "table": schedule.table.slug if schedule.table else "",
        "player": schedule.player.username if schedule.player else "",
        "recipients": ", ".join(sorted(map(str, schedule.recipients.all() if to is None else to))),
    }


def report_options(schedule: Schedule) -> list[dict[str, Any]]:
    """The fields of each of its reports. A format or a grouping is for the kinds that have a choice."""
    table = schedule.table.slug if schedule.table else ""
    player = schedule.player.username if schedule.player else ""
    return [
        reports.options(
            kind.name,
            schedule.format if schedule.format in kind.formats else kind.formats[0],
            table,
            player,
            schedule.csv_style,
            schedule.group_by if kind.groupings else "",
        )
        for kind in (KINDS[name] for name in schedule.kinds)
    ]


@action
def save(user: User, schedule: Schedule, to: Sequence[User], *, from_last_period: bool = False) -> Schedule:
    """A new schedule starts with the period in progress, or with the one before. A change keeps its place."""
    rights.require(user, CHANGE if schedule.pk else ADD)
    _check(schedule, to)
    before = summary(lock(schedule.pk)) if schedule.pk else None
    if before is None:
        schedule.next_day = periods.around(days.today(), schedule.frequency).first_day
        last_period = periods.around(schedule.next_day - days.ONE_DAY, schedule.frequency)
        if from_last_period and ClosedDay.objects.filter(day__lte=last_period.last_day).exists():
            schedule.next_day = last_period.first_day
    elif before == summary(schedule, to):
        return schedule
    schedule.saved_by, schedule.moved_at = user, days.now()
    try:
        with transaction.atomic():
            schedule.save(update_fields=[*EDITABLE, "saved_by", "moved_at"] if before else None)
    except IntegrityError:
        raise Refusal(Code.INVALID, "That name is taken.", field="name") from None
    schedule.recipients.set(to)
    what = "schedule_changed" if before else "schedule_created"
    audit.record(user, what, schedule, before=before, after=summary(schedule, to))
    return schedule


def why_not_pause(schedule: Schedule) -> Refusal | None:
    return Refusal(Code.WRONG_STATE, "This schedule is already paused.") if schedule.is_paused else None


def why_not_resume(schedule: Schedule) -> Refusal | None:
    return None if schedule.is_paused else Refusal(Code.WRONG_STATE, "This schedule is not paused.")


@action
def pause(user: User, schedule_id: int, reason: str) -> None:
    rights.require(user, CHANGE)
    reason, schedule = audit.require_reason(reason), lock(schedule_id)
    if refusal := why_not_pause(schedule):
        raise refusal
    schedule.is_paused = True
    schedule.save(update_fields=["is_paused"])
    audit.record(user, "schedule_paused", schedule, reason)


@action
def resume(user: User, schedule_id: int, *, catch_up: bool) -> None:
    rights.require(user, CHANGE)
    schedule = lock(schedule_id)
    if refusal := why_not_resume(schedule):
        raise refusal
    before = {"next_day": str(schedule.next_day)}
    if not catch_up:
        schedule.next_day = max(schedule.next_day, periods.around(days.today(), schedule.frequency).first_day)
    schedule.is_paused, schedule.moved_at = False, days.now()
    schedule.save(update_fields=["is_paused", "next_day", "moved_at"])
    audit.record(
        user, "schedule_resumed", schedule, before=before, after={"next_day": str(schedule.next_day)}
    )


def require_reachable(to: Sequence[User], kinds: Sequence[str]) -> None:
    if not to:
        raise Refusal(Code.INVALID, "Choose at least one recipient.", field="recipients")
    for user in to:
        if recipients.barred(user, kinds):
            message = "{name} may not read all of these reports."
            raise Refusal(Code.INVALID, message, field="recipients", name=user.username)
        if not user.email:
            message = "{name} has no email address. An administrator can add one under Users."
            raise Refusal(Code.INVALID, message, field="recipients", name=user.username)


def _check(schedule: Schedule, to: Sequence[User]) -> None:
    schedule.name = require_line(
        schedule.name, "name", MAX_NAME_LENGTH, "Give a name, in at most {most} characters."
    )
    if not set(schedule.kinds) <= set(KINDS):
        raise Refusal(
            Code.INVALID, "The kind must be one of: {kinds}.", field="kinds", kinds=", ".join(KINDS)
        )
    report_options(schedule)
    require_reachable(to, schedule.kinds)
