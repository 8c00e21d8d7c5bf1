"""Finance's schedules."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts.admin.common.actions import FormAction, ReasonForm
from accounts.admin.common.columns import Column, time_text
from accounts.admin.common.editable import EditableAdmin
from accounts.calendar import days
from accounts.core.actions import action
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in
from accounts.models import User
from casino.delivery import periods, schedules
from casino.delivery.admin.forms import ResumeForm, ScheduleForm
from casino.delivery.models import Delivery, Schedule
from casino.reports.forms import preferred_style
from casino.reports.kinds import KINDS


def _reports(schedule: Schedule) -> str:
    return ", ".join(KINDS[kind].title for kind in schedule.kinds) or "Only the seal"


def _next(schedule: Schedule) -> str:
    period = periods.next_of(schedule)
    if schedule.is_paused:
        return f"Paused, with nothing sent from {period.first_day} on"
    return f"{Delivery(**period._asdict()).period}, due after {time_text(days.end_of(period.last_day))}"


class Pause(FormAction):
    name, label, permission, form_class = "pause", "Pause", schedules.CHANGE, ReasonForm

    def describe(self, record: Schedule) -> str:
        return "No new period is sent until you resume. A delivery that has already begun still goes out."

    def obstacle(self, user: User, record: Schedule) -> Refusal | None:
        return schedules.why_not_pause(record)

    def perform(self, request: HttpRequest, record: Schedule, values: dict[str, Any]) -> str:
        schedules.pause(signed_in(request), record.pk, values["reason"])
        return f"{record} is paused."


class Resume(FormAction):
    name, label, permission, form_class = "resume", "Resume", schedules.CHANGE, ResumeForm

    def describe(self, record: Schedule) -> str:
        return f"Nothing has been sent from {periods.next_of(record).first_day} on."

    def obstacle(self, user: User, record: Schedule) -> Refusal | None:
        return schedules.why_not_resume(record)

    def perform(self, request: HttpRequest, record: Schedule, values: dict[str, Any]) -> str:
        schedules.resume(signed_in(request), record.pk, catch_up=values["catch_up"])
        return f"{record} is running again."


@admin.register(Schedule)
class ScheduleAdmin(EditableAdmin):
    list_display: tuple[Any, ...] = (
        "name",
        Column(lambda schedule: schedule.frequency.capitalize(), "frequency"),
        Column(_reports, "reports"),
        Column(lambda schedule: schedules.summary(schedule)["recipients"], "recipients"),
        Column(_next, "next"),
    )
    details = ("format", Column("table"), Column("player"), "links_only", Column("saved_by", "last saved by"))
    list_select_related = ("table", "player", "saved_by")
    search_help_text = "Id, name or a recipient's username"
    related = {"delivery.delivery": "schedule"}
    form_actions = (Pause(), Resume())
    form_template = "admin/delivery/schedule.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).prefetch_related("recipients")

    def matches(self, term: str) -> Iterator[Q]:
        yield from super().matches(term)
        yield Q(name__icontains=term)
        if user := User.objects.named(term):
            yield Q(pk__in=Schedule.objects.filter(recipients=user))

    def record_context(self, request: HttpRequest, record: Schedule) -> dict[str, Any]:
        return super().record_context(request, record) | {"next": _next(record)}

    def build_form(self, request: HttpRequest, record: Schedule | None, data: Any) -> forms.BaseForm:
        user = signed_in(request)
        initial = {} if record else {"recipients": [user], "csv_style": preferred_style(user)}
        return ScheduleForm(data, record, initial)

    @action
    def store(self, user: User, form: ScheduleForm) -> Schedule:
        schedule, to = form.instance, list(form.cleaned_data["recipients"])
        if schedule.pk:
            form.require_fresh(
                schedules.summary(schedules.lock(schedule.pk)), schedules.summary(schedule, to)
            )
        return schedules.save(user, schedule, to, from_last_period="from_last_period" in form.changed_data)
