"""The base class of every admin in the back office: a list, and a page for each record."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Model, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.text import capfirst
from unfold.admin import ModelAdmin

from accounts.admin.common import periods
from accounts.admin.common.actions import FormAction
from accounts.admin.common.columns import Column, Link, Plain, admin_url
from accounts.admin.common.lists import OLDER_THAN, NewestFirst, day_filter
from accounts.core import paging
from accounts.core.refusals import Refusal
from accounts.core.typed import numerals
from accounts.core.web import signed_in
from accounts.models import User

SECTION_ROWS = 20


class Section(NamedTuple):
    """The newest rows of another list, shown on a record's page."""

    title: str
    headings: list[str]
    rows: list[list[Any]]
    has_more: bool
    url: str


class ReadOnlyAdmin(ModelAdmin):
    """Records that staff can search and read but never edit, whatever their rights.

    Django lets an address filter on almost any column, shown or not, which would give a secret away
    one character at a time. Here it may use only `lookups` and the list's own filters.
    """

    details: Sequence[str | Column] = ()
    """What the record's page shows after the list's columns."""
    lookups: Sequence[str] = ()
    related: dict[str, str] = {}
    """Lists to show on the record's page: a model's label, and its lookup that takes this record's id."""
    form_actions: Sequence[FormAction] = ()
    player_field = ""
    day_field = ""
    time_field = ""

    record_template = "admin/office/record.html"
    change_list_template = "admin/office/list.html"
    actions = None
    list_per_page = 50
    sortable_by = ()
    show_facets = admin.ShowFacets.NEVER
    search_fields = ("pk",)  # Only makes the search box appear; `matches` does the searching.

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def to_field_allowed(self, request: HttpRequest, to_field: str) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        allowed = {OLDER_THAN, *self.lookups, *(["day"] if self.day_field else [])}
        filtered = (each[0] if isinstance(each, tuple) else each for each in self.list_filter)
        allowed |= {f"{name}__{test}" for name in filtered for test in ("exact", "id__exact")}
        return lookup in allowed and value.isprintable()

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> Any:
        return NewestFirst

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows: QuerySet[Any] = super().get_queryset(request)
        joins = self.list_select_related
        return rows if isinstance(joins, bool) else rows.select_related(*joins)

    def prepare_rows(self, rows: Sequence[Any]) -> None:
        """Load whatever the columns need that a join cannot give, for all the rows of a page at once."""

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        return [self._column(request, each) for each in self.list_display]

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [*self.list_filter, *([day_filter(self.day_field)] if self.day_field else [])]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if not (term := search_term.strip()):
            return queryset, False
        if not term.isprintable():
            return queryset.none(), False
        found = self._matching(term)
        try:
            words, when = periods.split(term) if self.day_field else (term, None)
        except Refusal:
            if not queryset.filter(found).exists():  # A reference or a name may look like a date.
                raise
            words, when = term, None
        if when:
            in_time = Q((self.day_field, when)) if isinstance(when, date) else self.during(when)
            found |= in_time & self._matching(words) if words else in_time
        if isinstance(when, periods.Period) and self.time_field:
            messages.info(request, f"Searched from {when}.")
        return queryset.filter(found), False

    def _matching(self, term: str) -> Q:
        return Q(Q(pk__in=[]), *self.matches(term), _connector=Q.OR)

    def during(self, period: periods.Period) -> Q:
        """Filter by gaming day as well as by time, because only the day has an index."""
        on_its_days = Q((f"{self.day_field}__range", period.days))
        return on_its_days & Q((f"{self.time_field}__range", period)) if self.time_field else on_its_days

    def matches(self, term: str) -> Iterator[Q]:
        """The conditions that a search term stands for. A name is turned into an id, so that an index is used."""
        if (pk := numerals.record_id(term, str(self.opts.verbose_name))) is not None:
            yield Q(pk=pk)
        if self.player_field and (player := User.objects.named(term)):
            yield self.of_player(player)

    def of_player(self, player: User) -> Q:
        return Q((self.player_field, player.pk))

    def get_custom_urls(self) -> tuple[Any, ...]:
        """Unfold's hook. It guards each view as an admin page, and passes it `model_admin`."""
        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        return tuple(
            (f"<int:object_id>/{action.name}/", f"{prefix}_{action.name}", action.view)
            for action in self.form_actions
        )

    def get_record(self, request: HttpRequest, object_id: str) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if (record := self.get_object(request, object_id)) is None:
            raise Http404(f"There is no such {self.opts.verbose_name}.")
        return record

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> Any:
        if object_id is None or request.method == "POST":
            raise PermissionDenied
        record = self.get_record(request, object_id)
        self.prepare_rows([record])
        columns = [self._column(request, each) for each in self.get_details(request, record)]
        facts = [(column.short_description, column(record)) for column in columns]
        context = self.record_context(request, record)
        return self.render(request, self.record_template, record, title=str(record), facts=facts, **context)

    def render(
        self, request: HttpRequest, template: str, record: Model | None, **context: Any
    ) -> HttpResponse:
        request.current_app = self.admin_site.name
        shared = {**self.admin_site.each_context(request), "opts": self.opts, "original": record}
        return TemplateResponse(request, template, shared | context)

    def get_details(self, request: HttpRequest, record: Any) -> Sequence[Any]:
        """The fields and columns that a record's page shows."""
        return [*self.list_display, *self.details]

    def get_sections(self, request: HttpRequest, record: Any) -> Iterator[Section | None]:
        for label, lookup in self.related.items():
            url = f"{admin_url(label, 'changelist')}?{lookup}={record.pk}"
            yield self.section(request, label, Q((lookup, record.pk)), url)

    def section(self, request: HttpRequest, label: str, which: Q, url: str = "") -> Section | None:
        other: Any = self.admin_site.get_model_admin(self.opts.apps.get_model(label))
        if not other.has_view_permission(request):
            return None
        first, *rest = (other._column(request, each) for each in other.list_display)
        columns = [Link(label, "pk", first.short_description), *rest]
        rows, older = paging.read(
            other.get_queryset(request).filter(which), "-pk", SECTION_ROWS, any_filter=True
        )
        other.prepare_rows(rows)
        return Section(
            capfirst(other.opts.verbose_name_plural),
            [column.short_description for column in columns],
            [[column(row) for column in columns] for row in rows],
            older is not None,
            url,
        )

    def _column(self, request: HttpRequest, column: Any) -> Column:
        shown: Column = Plain(self.model, column) if isinstance(column, str) else column.seen_by(request.user)
        return shown

    def record_context(self, request: HttpRequest, record: Any) -> dict[str, Any]:
        """What a record's page shows besides its fields: the buttons above it and the lists below it."""
        return {
            "buttons": [
                (action.label, admin_url(self.opts.label_lower, action.name, record.pk))
                for action in self.form_actions
                if request.user.has_perm(action.permission)
                and not action.obstacle(signed_in(request), record)
            ],
            "sections": [each for each in self.get_sections(request, record) if each and each.rows],
        }
