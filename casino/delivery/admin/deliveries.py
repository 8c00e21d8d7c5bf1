"""What was sent, to whom and when."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from accounts.admin.common.actions import FormAction, ReasonForm
from accounts.admin.common.base import ReadOnlyAdmin
from accounts.admin.common.columns import Column, Link, Time
from accounts.admin.common.periods import require_day
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in
from accounts.models import OutgoingMail, User
from casino.delivery import deliveries, problems, recipients
from casino.delivery.admin.forms import RecipientsField
from casino.delivery.models import Copy, Delivery
from casino.reports.kinds import KINDS

Status = Delivery.Status


def _status(delivery: Delivery) -> str:
    if delivery.problem and delivery.status != Status.DISMISSED:
        given_up = "Partly sent" if delivery.sent_at else "Failed"
        text = given_up if delivery.status == Status.FAILED else "Being retried"
        return format_html('<strong class="fault">{}</strong>', text)
    return delivery.get_status_display()


def _reached(delivery: Delivery) -> str:
    sent = (copy.mail for copy in delivery.copies.all() if copy.mail.status == OutgoingMail.Status.SENT)
    return ", ".join(sorted({mail.recipient.username for mail in sent}))


class SendAgain(FormAction):
    name, label, permission, form_class = "send", "Send again", deliveries.CHANGE, forms.Form

    def describe(self, record: Delivery) -> str:
        if record.status == Status.PREPARING:
            return "It is not ready. This sends what there is now, and the whole delivery still follows."
        return f"This mails the same reports of {record.period}, and the seal, to those whom you tick."

    def get_form(self, record: Delivery, data: Any) -> forms.Form:
        form, kinds = forms.Form(data), deliveries.kinds_of(record)
        served = {mail.recipient for mail in deliveries.latest_mails(record) if mail.status == "sent"}
        missed = [user for user in record.schedule.recipients.all() if user not in served]
        form.fields["recipients"] = RecipientsField(recipients.candidates(kinds), kinds, initial=missed)
        return form

    def fingerprint(self, values: dict[str, Any]) -> object:
        return [user.pk for user in values["recipients"]]

    def perform(self, request: HttpRequest, record: Delivery, values: dict[str, Any]) -> str:
        to = list(values["recipients"])
        deliveries.send_again(signed_in(request), record.pk, to)
        return f"It is on its way to {', '.join(map(str, to))}."


class Dismiss(FormAction):
    name, label, permission, form_class = "dismiss", "Dismiss", deliveries.CHANGE, ReasonForm

    def describe(self, record: Delivery) -> str:
        return "Nothing more is tried, and it leaves Needs attention. You can still send it again later."

    def obstacle(self, user: User, record: Delivery) -> Refusal | None:
        return deliveries.why_not_dismiss(record)

    def perform(self, request: HttpRequest, record: Delivery, values: dict[str, Any]) -> str:
        deliveries.dismiss(signed_in(request), record.pk, values["reason"])
        return f"{record} is dismissed."


@admin.register(Delivery)
class DeliveryAdmin(ReadOnlyAdmin):
    list_display = (
        "id",
        Link("delivery.schedule", "schedule_id", "schedule", "schedule"),
        Column("period", "gaming days"),
        Column(_status, "status"),
        Column(_reached, "sent to"),
        Time("sent_at", "first sent"),
    )
    details = (Time("begun_at", "begun"),)
    list_select_related = ("schedule",)
    list_filter = ("status", "schedule")
    lookups = ("schedule",)
    search_help_text = "Id, YYYY-MM-DD, schedule or recipient"
    form_actions = (SendAgain(), Dismiss())
    record_template = "admin/delivery/delivery.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        copies = Copy.objects.select_related("mail__recipient", "asked_by").order_by("-pk")
        return super().get_queryset(request).prefetch_related(Prefetch("copies", copies))

    def matches(self, term: str) -> Iterator[Q]:
        yield from super().matches(term)
        yield Q(schedule__name__icontains=term)
        if user := User.objects.named(term):
            yield Q(pk__in=Copy.objects.filter(mail__recipient=user).values("delivery"))
        try:
            day = require_day(term)
        except Refusal:
            return
        yield Q(first_day__lte=day, last_day__gte=day)

    def record_context(self, request: HttpRequest, record: Delivery) -> dict[str, Any]:
        reports = [(KINDS[report.kind].title, report) for report in record.reports.order_by("pk")]
        copies = [(copy, problems.explain(copy.mail)) for copy in record.copies.all()]
        return super().record_context(request, record) | {"reports": reports, "copies": copies}
