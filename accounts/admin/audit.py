"""The audit log: searched, filtered and exported, never changed."""

import re
from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import CharField, Q, QuerySet
from django.db.models.functions import Cast
from django.http import HttpRequest, StreamingHttpResponse
from django.urls import URLPattern, path
from django.utils.text import Truncator, capfirst
from django.views.decorators.http import require_GET
from unfold.contrib.filters.admin import DropdownFilter, TextFilter

from accounts import cashier
from accounts.admin.common.base import ReadOnlyAdmin
from accounts.admin.common.columns import Column, Link, Time
from accounts.admin.common.lists import OLDER_THAN
from accounts.admin.common.periods import read_day, require_day
from accounts.audit import reading
from accounts.calendar import days
from accounts.core.refusals import Code, Refusal
from accounts.core.web import signed_in
from accounts.identity import players
from accounts.models import Approval, AuditEvent, CashMovement, User


def _in_words(action: str) -> str:
    return capfirst(action.replace("_", " "))


def _names(field: str, user: User) -> Q:
    """The whole name, so that player1 is not found in player10 or player1.jr."""
    return Q((f"{field}__iregex", rf"(?<![\w.@+-]){re.escape(user.username)}(?!\.?[\w@+-])"))


def subject_among(records: QuerySet[Any]) -> Q:
    ids = records.values_list(Cast("pk", CharField()))
    return Q(subject_type=records.model._meta.label_lower, subject_id__in=ids)


class ActionFilter(DropdownFilter):
    title = "action"
    parameter_name = "what"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(action, _in_words(action)) for action in reading.actions(signed_in(request))]

    def has_output(self) -> bool:
        return True

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(action=self.value()) if self.value() else queryset


class _TypedFilter(TextFilter):
    def condition(self, text: str) -> Q:
        raise NotImplementedError

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        text = (self.value() or "").strip()
        return queryset.filter(self.condition(text)) if text else queryset


class WhoFilter(_TypedFilter):
    title = "who (username)"
    parameter_name = "who"

    def condition(self, text: str) -> Q:
        return Q(actor=user) if (user := User.objects.named(text)) else Q(pk__in=[])


class SubjectFilter(_TypedFilter):
    title = "subject"
    parameter_name = "about"

    def __init__(self, request: HttpRequest, params: Any, model: Any, model_admin: Any) -> None:
        super().__init__(request, params, model, model_admin)
        self.about = model_admin.about

    def condition(self, text: str) -> Q:
        if user := User.objects.named(text):
            return Q(_names("subject", user), *self.about(user), _connector=Q.OR)
        return Q(subject__icontains=text)


class FirstDayFilter(_TypedFilter):
    title = "first day (YYYY-MM-DD)"
    parameter_name = "from"

    def condition(self, text: str) -> Q:
        return Q(gaming_day__gte=require_day(text))


class LastDayFilter(_TypedFilter):
    title = "last day (YYYY-MM-DD)"
    parameter_name = "to"

    def condition(self, text: str) -> Q:
        last = require_day(text)
        first = read_day(self.request.GET.get(FirstDayFilter.parameter_name, "").strip())
        if first and last < first:
            message = "The last day, {last}, is before the first, {first}."
            raise Refusal(Code.INVALID, message, last=last, first=first)
        return Q(gaming_day__lte=last)


def _summary(event: AuditEvent) -> str:
    return Truncator("; ".join(map(str, reading.changes(event)))).chars(90)


_VALUES = Column(_summary, "values")
_FILTERS = (ActionFilter, WhoFilter, SubjectFilter, FirstDayFilter, LastDayFilter)


@admin.register(AuditEvent)
class AuditEventAdmin(ReadOnlyAdmin):
    list_display = (
        "id",
        Time("at", "time"),
        Column("actor", "who"),
        Column(lambda event: _in_words(event.action), "action"),
        "subject",
        "reason",
    )
    details = ("gaming_day",)
    list_select_related = ("actor",)
    record_template = "admin/audit/event.html"
    list_filter_submit = True
    list_before_template = "admin/audit/_export.html"  # type: ignore[assignment]  # Unfold leaves it untyped.
    search_help_text = "Id, name, day or any text"
    day_field = "gaming_day"
    time_field = "at"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return reading.with_names(super().get_queryset(request) & reading.visible(signed_in(request)))

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        return [*super().get_list_display(request), _VALUES]

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return list(_FILTERS)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup in {OLDER_THAN, *(each.parameter_name for each in _FILTERS)} and value.isprintable()

    def matches(self, term: str) -> Iterator[Q]:
        yield from super().matches(term)
        yield Q(action__icontains=term.replace(" ", "_"))
        if user := User.objects.named(term):
            yield Q(actor=user)
            yield from self.about(user)
        for field in ("subject", "reason", "before", "after"):
            yield _names(field, user) if user else Q((f"{field}__icontains", term))

    def about(self, user: User) -> Iterator[Q]:
        """The events that concern someone, whether or not their text has the name."""
        movements = CashMovement.objects.filter(wallet=user.pk)
        asked = Q(kind=cashier.APPROVAL_KIND, subject_id__in=movements.values("pk"))
        asked |= Q(kind=players.APPROVAL_KIND, subject_id=user.pk)
        yield Q(subject_type__in=["accounts.user", "accounts.wallet"], subject_id=str(user.pk))
        yield subject_among(movements)
        yield subject_among(Approval.objects.filter(asked))
        yield Q(action="large_win", after__player=user.pk)

    def get_details(self, request: HttpRequest, record: AuditEvent) -> list[Any]:
        has_page = any(model._meta.label_lower == record.subject_type for model in self.admin_site._registry)
        subject = Link(record.subject_type, "subject_id", "subject", "subject") if has_page else "subject"
        return [subject if each == "subject" else each for each in super().get_details(request, record)]

    def record_context(self, request: HttpRequest, record: AuditEvent) -> dict[str, Any]:
        return super().record_context(request, record) | {"changes": reading.changes(record)}

    def get_urls(self) -> list[URLPattern]:
        view: Any = self.admin_site.admin_view(require_GET(self.export))
        return [path("export/", view, name="accounts_auditevent_export"), *super().get_urls()]

    def export(self, request: HttpRequest) -> StreamingHttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        try:
            listing: Any = self.get_changelist_instance(request)
        except IncorrectLookupParameters:
            raise BadRequest from None
        if listing.problem:
            raise listing.problem
        # The filters are recorded URL-encoded, which keeps out characters that the database cannot store.
        filters = {"filters": request.GET.urlencode()} if request.GET else {}
        return StreamingHttpResponse(
            reading.export(signed_in(request), listing.queryset, filters),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": f'attachment; filename="audit-log-{days.today()}.csv"'},
        )
