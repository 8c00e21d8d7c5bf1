"""Lists that cost the same however many rows there are."""

from datetime import timedelta
from types import SimpleNamespace
from typing import Any

from django.contrib import admin
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import BooleanField, F, Func, Q, QuerySet
from django.http import HttpRequest
from unfold.views import ChangeList

from accounts.admin.common.periods import require_day
from accounts.calendar import days
from accounts.core import paging
from accounts.core.refusals import Refusal

OLDER_THAN = "pk__lt"


def id_among(ids: QuerySet[Any, Any]) -> Q:
    """Like `pk__in`, but it always uses the index. With a few thousand ids, `IN` reads the whole table."""
    template = "(%(expressions)s))"
    return Q(
        Func(
            F("pk"), ArraySubquery(ids), template=template, arg_joiner=" = ANY(", output_field=BooleanField()
        )
    )


class CheckedList(ChangeList):
    """A search or filter may raise a refusal. `admin/office/list.html` shows it in place of the rows."""

    problem: Refusal | None = None

    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> QuerySet[Any]:
        try:
            return super().get_queryset(request, exclude_parameters)
        except Refusal as refusal:
            self.problem, self.clear_all_filters_qs = refusal, "?"
            return self.root_queryset.none()


class NewestFirst(CheckedList):
    """Pages by id. Django's paginator counts the rows, and both it and Unfold's skip rows with OFFSET."""

    def get_ordering(self, request: HttpRequest, queryset: QuerySet[Any]) -> list[Any]:
        return ["-pk"]

    def get_results(self, request: HttpRequest) -> None:
        # Taken out of the parameters, so that a new search or filter starts from the newest row.
        *_, past = self.filter_params.pop(OLDER_THAN, [None])
        past = None if self.problem else past  # Django has checked it only if nothing else was refused.
        rows, older = paging.read(self.queryset, "-pk", self.list_per_page, past, any_filter=True)
        self.model_admin.prepare_rows(rows)  # type: ignore[attr-defined]
        self.result_list = rows
        # When these two are equal, Django's heading shows no total.
        self.result_count = self.full_result_count = len(rows)
        self.show_full_result_count = self.show_admin_actions = self.can_show_all = self.multi_page = False
        self.paginator: Any = SimpleNamespace(template_name="admin/office/_pages.html")
        self.newest_url = self.get_query_string() if past else ""
        self.older_url = self.get_query_string({OLDER_THAN: older}) if older else ""


def day_filter(field: str) -> type[admin.SimpleListFilter]:
    """Offers the last week's gaming days. Any other can be typed into the search box."""

    class GamingDayFilter(admin.SimpleListFilter):
        title = "gaming day"
        parameter_name = "day"

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            today = days.today()
            week = [today - timedelta(days=back) for back in range(7)]
            return [(day.isoformat(), f"{day:%a %d %b}") for day in week]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            text = self.value()
            return queryset.filter(**{field: require_day(text)}) if text else queryset

    return GamingDayFilter
