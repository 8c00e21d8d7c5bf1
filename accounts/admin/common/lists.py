"""Lists that cost the same however many rows there are."""

from datetime import timedelta
from types import SimpleNamespace
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import BooleanField, F, Func, Max, Min, Q, QuerySet
from django.http import HttpRequest

from accounts.admin.common.periods import require_day
from accounts.calendar import days
from accounts.core.refusals import Refusal

OLDER_THAN = "pk__lt"
RECENT_IDS = 10_000


def newest(rows: QuerySet[Any], count: int, older_than: str | None = None) -> list[Any]:
    """The rows with the highest ids. `older_than` says where `rows` already stop.

    Asked outright, PostgreSQL walks back by id until it has enough, through the whole table if the matches are
    old. So only recent ids are walked, and the rest are found by the filter's own index.
    """
    rows = rows.order_by("-pk")
    if not (rows.query.has_filters() and rows.model._meta.auto_field):
        return list(rows[:count])
    reachable = rows.model._base_manager.filter(**{OLDER_THAN: older_than} if older_than else {})
    ids = reachable.aggregate(first=Min("pk"), last=Max("pk"))
    edge = (ids["last"] or 0) - RECENT_IDS
    found = list(rows.filter(pk__gt=edge)[:count])
    if len(found) < count and ids["last"] and ids["first"] <= edge:
        # Adding zero hides the id's own index from the planner.
        older = rows.alias(plain_id=F("pk") + 0).filter(plain_id__lte=edge).order_by("-plain_id")
        missing = list(older.values_list("pk", flat=True)[: count - len(found)])
        rows.query.clear_where()  # These have passed the filter, which can cost as much to apply again.
        found += rows.filter(pk__in=missing)
    return found


def id_among(ids: QuerySet[Any, Any]) -> Q:
    """As `pk__in`, but each id is looked up. Given a few thousand, `IN` would read the whole table."""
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
    """Pages by id. It never counts, skips rows or sorts on anything else."""

    def get_ordering(self, request: HttpRequest, queryset: QuerySet[Any]) -> list[Any]:
        return ["-pk"]

    def get_results(self, request: HttpRequest) -> None:
        rows = newest(self.queryset, self.list_per_page + 1, request.GET.get(OLDER_THAN))
        self.result_list = rows[: self.list_per_page]
        self.model_admin.prepare_rows(self.result_list)  # type: ignore[attr-defined]
        self.result_count = len(self.result_list)
        self.full_result_count = self.result_count  # Equal, so that the heading claims no total.
        self.show_full_result_count = self.show_admin_actions = self.can_show_all = self.multi_page = False
        self.paginator: Any = SimpleNamespace(template_name="admin/office/_pages.html")
        # Taken out of the parameters, so that a new search or filter starts from the newest row.
        is_later_page = self.filter_params.pop(OLDER_THAN, None)
        self.newest_url = self.get_query_string() if is_later_page else ""
        has_more = len(rows) > self.list_per_page
        self.older_url = self.get_query_string({OLDER_THAN: rows[-2].pk}) if has_more else ""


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
