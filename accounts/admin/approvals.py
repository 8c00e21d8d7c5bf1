"""Requests that wait for a second member of staff."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest

from accounts.admin import reviews
from accounts.admin.common.actions import FormAction, ReasonForm
from accounts.admin.common.base import ReadOnlyAdmin
from accounts.admin.common.columns import Column, Time
from accounts.controls import approvals
from accounts.core.refusals import Code, Refusal
from accounts.core.web import signed_in
from accounts.models import Approval, User


def _review(user: User, approval: Approval) -> reviews.Review:
    return reviews.BY_KIND[approval.kind](user, approval.subject_id)


class _Decision(FormAction):
    permission = "accounts.change_approval"

    def lock(self, record: Approval) -> Approval:
        return approvals.lock(record.pk)

    def obstacle(self, user: User, record: Approval) -> Refusal | None:
        if record.decided_at is None:
            return None
        if record.status == Approval.Status.APPROVED:
            detail = "That was already approved by {who} at {when}."
        else:
            detail = "That was already declined by {who} at {when}: {reason}"
        return Refusal(
            Code.WRONG_STATE,
            detail,
            who=record.decided_by,
            when=record.decided_at,
            reason=record.decision_note,
        )

    def context(self, user: User, record: Approval) -> dict[str, Any]:
        return {"review": _review(user, record)}

    def describe(self, record: Approval) -> str:
        return f"Asked for by {record.requested_by}: {record.reason}"


class Approve(_Decision):
    name = "approve"
    label = "Approve"
    form_class = forms.Form

    def obstacle(self, user: User, record: Approval) -> Refusal | None:
        own = approvals.own_request() if record.requested_by_id == user.pk else None
        return super().obstacle(user, record) or own

    def perform(self, request: HttpRequest, record: Approval, values: dict[str, Any]) -> str:
        approved = approvals.approve(signed_in(request), record.pk)
        if follow_up := reviews.LEFT_TO_A_JOB.get(approved.kind):
            return f"Approved: {approved}. A job now carries it out. {follow_up}"
        return f"Approved and carried out: {approved}."


class Decline(_Decision):
    name = "decline"
    label = "Decline"
    form_class = ReasonForm

    def perform(self, request: HttpRequest, record: Approval, values: dict[str, Any]) -> str:
        declined = approvals.decline(signed_in(request), record.pk, values["reason"])
        return f"Declined: {declined}. Reason: {declined.decision_note}"


@admin.register(Approval)
class ApprovalAdmin(ReadOnlyAdmin):
    list_display = (
        "id",
        Column("summary", "request"),
        "status",
        "reason",
        Column("requested_by", "asked by"),
        Time("requested_at", "asked"),
    )
    details = (Column("decided_by"), Time("decided_at", "decided"), "decision_note")
    list_select_related = ("requested_by",)
    list_filter = ("status",)
    search_help_text = "Id, or part of the request"
    form_actions = (Approve(), Decline())

    def matches(self, term: str) -> Iterator[Q]:
        yield from super().matches(term)
        yield Q(summary__icontains=term)

    def record_context(self, request: HttpRequest, record: Approval) -> dict[str, Any]:
        is_waiting = record.status == Approval.Status.PENDING
        review = is_waiting and _review(signed_in(request), record)
        return super().record_context(request, record) | {"review": review}
