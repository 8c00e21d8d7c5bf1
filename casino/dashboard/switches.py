"""The forms that stop and resume play."""

import uuid
from collections.abc import Callable
from functools import partial

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from accounts import audit
from accounts.admin.common.actions import attempt
from accounts.admin.common.stale import EditForm
from accounts.core.keys import idempotency
from accounts.core.web import signed_in
from accounts.models import AuditEvent, User
from baccarat.models import Table
from baccarat.tables import stopping

_STOPPING = "New bets are refused at once. A round that already has bets is dealt and paid as usual."


class ReasonForm(EditForm):
    reason = forms.CharField(
        max_length=audit.MAX_REASON_LENGTH,
        help_text="Shown to staff and audited. Players do not see it.",
        widget=forms.TextInput({"autofocus": True}),
    )


def stop_all(request: HttpRequest) -> HttpResponse:
    act = partial(stopping.stop_all, _manager(request))
    return _ask(request, "Stop all gaming", _STOPPING, act, "All gaming is stopped.")


def resume_all(request: HttpRequest) -> HttpResponse:
    act = partial(stopping.resume_all, _manager(request))
    effect = "Open tables take bets again. A table that was paused or closed by itself stays so."
    stops = AuditEvent.objects.filter(action="gaming_stopped")
    return _ask(request, "Resume gaming", effect, act, "Gaming has resumed.", stops)


def stop_table(request: HttpRequest, pk: int) -> HttpResponse:
    manager, table = _manager(request), get_object_or_404(Table, pk=pk)
    act = partial(stopping.stop_table, manager, pk)
    return _ask(request, f"Stop {table}", _STOPPING, act, f"{table} is paused.")


def resume_table(request: HttpRequest, pk: int) -> HttpResponse:
    manager, table = _manager(request), get_object_or_404(Table, pk=pk)
    act = partial(stopping.resume_table, manager, pk)
    effect = "The table carries on with the same shoe, unless all gaming is stopped."
    stops = AuditEvent.objects.filter(
        subject_type="baccarat.table", subject_id=str(pk), after__state=Table.State.PAUSED
    )
    return _ask(request, f"Resume {table}", effect, act, f"{table} is open.", stops)


def _manager(request: HttpRequest) -> User:
    if not request.user.has_perm(stopping.PERMISSION):
        raise PermissionDenied
    return signed_in(request)


def _latest(stops: QuerySet[AuditEvent]) -> dict[str, int | None]:
    return {"it was stopped again": stops.aggregate(id=Max("pk"))["id"]}


def _ask(
    request: HttpRequest,
    title: str,
    effect: str,
    act: Callable[[str], None],
    done: str,
    stops: QuerySet[AuditEvent] | None = None,
) -> HttpResponse:
    """A form that resumes play is given the audit events of `stops`, and refuses if one is newer than itself."""
    form = ReasonForm(request.POST if request.method == "POST" else None)
    if stops is not None:
        form.opened_on(_latest(stops))

    def perform() -> str:
        act(form.cleaned_data["reason"])
        if stops is not None:  # Checked after the action, which takes the locks. A refusal rolls it back.
            latest = _latest(stops)
            form.require_fresh(latest, dict.fromkeys(latest))
        return done

    user, key = signed_in(request), request.POST.get("key")
    if outcome := attempt(
        form, lambda: idempotency.once(user, key, request.path, form.cleaned_data, perform)
    ):
        messages.success(request, outcome)
        return redirect("admin:index")
    context = {
        "title": title,
        "description": effect,
        "form": form,
        "key": uuid.uuid4().hex,
        "submit_label": title,
        "back": reverse("admin:index"),
    }
    return render(request, "admin/office/form.html", admin.site.each_context(request) | context)
