"""The revenue page: a period's figures by one grouping, beside the period before."""

from dataclasses import replace
from datetime import date
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from accounts.admin.common.charts import OPTIONS
from baccarat.models import Table
from casino.revenue import periods, reading, tax
from casino.revenue.figures import Figures, total
from casino.revenue.models import TaxRate
from casino.revenue.pages import cells, charts
from casino.revenue.pages.query import Query
from casino.revenue.reading import Groups, Listing
from casino.revenue.scope import GROUPINGS, Scope

PAGE_SIZE = 50
LARGEST = 10
MOST_BARS = 12
_OF_TIME = ("day", "month")
# A group's name opens it by the first of these that can still tell its play apart.
_FINER = ("day", "table", "player", "shift", "dealer")


class Row(NamedTuple):
    name: str
    figures: Figures
    bets_url: str
    url: str = ""
    before: cells.Cell = cells.Cell("")
    before_url: str = ""

    @property
    def shown(self) -> list[cells.Cell]:
        return cells.of(self.figures)


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    query = Query(request)
    if not query.is_valid():
        return query.answer("overview")
    with reading.snapshot():
        context = _Overview(query).context()
    return query.answer("overview", **context)


class _Overview:
    def __init__(self, query: Query) -> None:
        self.query, self.scope, self.by = query, query.scope, query.cleaned_data["by"]
        self.earlier = periods.before(self.scope)
        self.order = query.cleaned_data["order"] or ("key" if self.by in _OF_TIME else "-turnover")
        self.offset = (query.cleaned_data["page"] - 1) * PAGE_SIZE

        listings = {
            "day": Listing("day"),
            "winners": Listing("player", "house_win", LARGEST),
            "losers": Listing("player", "-house_win", LARGEST),
        }
        if self.by == "player":  # Only players are too many to read them all.
            listings["groups"] = Listing("player", self.order, PAGE_SIZE + 1, self.offset)
        elif self.by not in _OF_TIME:
            listings["groups"] = Listing(self.by)
        self.found = reading.listed(self.scope, listings)
        listings = {"day": Listing("day")}
        if self.by not in _OF_TIME:
            keys = list(self.found["groups"]) if self.by == "player" else None
            listings["groups"] = Listing(self.by, keys=keys)
        self.found_before = reading.listed(self.earlier, listings)
        self.days = _every_day(self.scope, self.found["day"])
        self.days_before = _every_day(self.earlier, self.found_before["day"])

    def context(self) -> dict[str, Any]:
        query, scope = self.query, self.scope
        now, before = total(self.days.values()), total(self.days_before.values())
        groups, counterparts = self._groups()
        ordered = list(groups) if self.by == "player" else _sorted(groups, self.order)[self.offset :]
        names = query.names_of(self.by, list(groups))
        rows = [self._row(key, names[key], groups[key], counterparts.get(key)) for key in ordered[:PAGE_SIZE]]
        if self.by in _OF_TIME:
            caption, bars = f"by {self.by}", [(names[key], figures) for key, figures in groups.items()]
        else:
            caption, bars = f"by {self.by}", [(row.name, row.figures) for row in rows[:MOST_BARS]]
            caption += f", first {MOST_BARS} shown" if len(rows) > MOST_BARS else ""
        return {
            "scope": scope,
            "earlier": self.earlier,
            "by": self.by,
            "periods": self._period_links(),
            "groupings": [
                (by, query.url("overview", scope, by=by))
                for by in GROUPINGS
                if by != "partner" or query.has_partners
            ],
            "filters": [
                (name, value, query.url("overview", replace(scope, **{name: None}), by=self.by))  # type: ignore[arg-type]
                for name, value in query.narrowed_to()
            ],
            "headline": cells.compared(now, before),
            "has_play": bool(self.found["day"]),
            "headings": [self._heading("key", self.by.capitalize())]
            + [self._heading(*each) for each in cells.HEADINGS.items()],
            "rows": rows,
            "total": Row("Total", now, query.url("bets", scope)),
            "before_url": query.url("bets", self.earlier),
            "pages": query.pages("overview", len(ordered) > PAGE_SIZE, by=self.by, order=self.order),
            "largest": {
                "Largest winners": self._largest("winners", -1),
                "Largest losers": self._largest("losers", 1),
            },
            "charts": [*charts.of_groups(caption, bars), charts.running(self.days, self.days_before)],
            "chart_options": OPTIONS,
            "tax_rates": _tax_rates(scope),
            "tax_caveat": tax.caveat(scope.first, scope.last),
            "export_url": self._export_url(),
        }

    def _groups(self) -> tuple[Groups, dict[Any, tuple[Any, Figures]]]:
        """Each group's figures, and the key and figures of its counterpart in the period before."""
        if self.by not in _OF_TIME:
            now, before = self.found["groups"], self.found_before["groups"]
            # A table that has fallen idle is still worth comparing.
            groups = now | {key: Figures() for key in before if key not in now}
            return groups, {key: (key, before.get(key, Figures())) for key in groups}
        now, before = self.days, self.days_before
        if self.by == "month":
            now, before = _by_month(now), _by_month(before)
            if not self.scope.first.day == self.earlier.first.day == 1:
                return now, {}  # The months of the two periods do not line up.
        return now, dict(zip(now, before.items(), strict=False))

    def _row(self, key: Any, name: str, figures: Figures, counterpart: tuple[Any, Figures] | None) -> Row:
        query, scope = self.query, self.scope.within(self.by, key)
        spans = {"day": scope.first < scope.last and self.by == "month"}
        finer = next((by for by in _FINER if spans.get(by, getattr(scope, by, None) is None)), "day")
        row = Row(name, figures, query.url("bets", scope), query.url("overview", scope, by=finer))
        if counterpart is None:
            return row
        before_url = query.url("bets", self.earlier.within(self.by, counterpart[0]))
        return row._replace(before=cells.cell(counterpart[1].house_win), before_url=before_url)

    def _largest(self, listing: str, sign: int) -> list[Row]:
        players = {pk: figures for pk, figures in self.found[listing].items() if sign * figures.house_win > 0}
        names, rows = self.query.names_of("player", list(players)), []
        for pk, figures in players.items():
            scope = self.scope.within("player", pk)
            rows.append(
                Row(names[pk], figures, self.query.url("bets", scope), self.query.url("overview", scope))
            )
        return rows

    def _heading(self, name: str, text: str) -> tuple[str, str, str]:
        """Its text, how the rows are sorted by it now, and the address that sorts by it."""
        if name == "key" and self.by not in _OF_TIME:
            return text, "", ""
        sort = {name: "ascending", f"-{name}": "descending"}.get(self.order, "")
        order = name if sort == "descending" or (name == "key" and not sort) else f"-{name}"
        return text, sort, self.query.url("overview", self.scope, by=self.by, order=order)

    def _period_links(self) -> list[tuple[str, str, bool]]:
        links: list[tuple[str, str, bool]] = []
        for name, (first, last) in periods.usual(self.query.moment.day).items():
            scope = replace(self.scope, first=first, last=last)
            by = ("month" if "year" in name else "day") if self.by in _OF_TIME else self.by
            is_current = scope == self.scope and not any(current for *_, current in links)
            links.append((name, self.query.url("overview", scope, by=by), is_current))
        return links

    def _export_url(self) -> str:
        """A report cannot be narrowed to a dealer, a shift or a partner."""
        scope, user = self.scope, self.query.request.user
        may_ask = user.has_perm("reports.add_report") or user.has_perm("reports.use_revenue_report")
        if not may_ask or scope.dealer is not None or scope.shift or scope.partner is not None:
            return ""
        asked = {
            "kind": "revenue",
            "group_by": self.by,
            "first_day": scope.first,
            "last_day": scope.last,
            "table": Table.objects.get(pk=scope.table).slug if scope.table else "",
            "player": self.query.data.get("player", ""),
        }
        return f"{reverse('admin:reports_report_add')}?{urlencode(asked)}"


def _every_day(scope: Scope, found: Groups) -> dict[date, Figures]:
    return {day: found.get(day, Figures()) for day in periods.days_in(scope)}


def _by_month(days: Groups) -> Groups:
    months = groupby(days, lambda day: day.replace(day=1))
    return {month: total(days[day] for day in its_days) for month, its_days in months}


def _sorted(groups: Groups, order: str) -> list[Any]:
    name, is_falling = order.removeprefix("-"), order.startswith("-")
    values = {key: key if name == "key" else getattr(groups[key], name) for key in sorted(groups)}
    known = [key for key, value in values.items() if value is not None]
    return sorted(known, key=values.__getitem__, reverse=is_falling) + [
        key for key in values if values[key] is None
    ]


def _tax_rates(scope: Scope) -> list[tuple[date, str]]:
    changes = TaxRate.objects.filter(first_day__gt=scope.first, first_day__lte=scope.last).order_by(
        "first_day", "pk"
    )
    rates = {scope.first: tax.percent_on(scope.first)} | dict(changes.values_list("first_day", "percent"))
    return [(day, tax.in_words(percent)) for day, percent in rates.items()]
