"""Columns for lists and record pages. None makes a query of its own."""

from collections.abc import Callable
from copy import copy
from datetime import date, datetime
from operator import attrgetter
from typing import Any

from django.contrib.admin.utils import display_for_field
from django.db.models import Model
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html

from accounts.core import money

NOTHING = "–"


def admin_url(model_label: str, page: str, *args: object) -> str:
    return reverse(f"admin:{model_label.replace('.', '_')}_{page}", args=args)


def view_permission(model_label: str) -> str:
    return model_label.replace(".", ".view_")


def time_text(instant: datetime) -> str:
    return date_format(timezone.localtime(instant), "SHORT_DATETIME_FORMAT")


class Column:
    """Shows an attribute, which may be a dotted path, or what a function makes of the row."""

    def __init__(self, source: str | Callable[[Any], Any], title: str = "") -> None:
        self.read = attrgetter(source) if isinstance(source, str) else source
        self.short_description = title or str(source).replace("_", " ")
        self.__name__ = self.short_description.replace(" ", "_")

    def __call__(self, row: Model) -> Any:
        value = self.read(row)
        return NOTHING if value is None or value == "" else self.show(value, row)

    def show(self, value: Any, row: Model) -> Any:
        return value

    def seen_by(self, user: Any) -> "Column":
        return self


class Plain(Column):
    """A model field, under its own title."""

    def __init__(self, model: type[Model], name: str) -> None:
        self.field: Any = model._meta.get_field(name)
        super().__init__(name, str(getattr(self.field, "verbose_name", name)))

    def show(self, value: Any, row: Model) -> Any:
        if isinstance(value, bool):
            return "Yes" if value else "No"
        if type(value) is date:
            return value.isoformat()
        return display_for_field(value, self.field, NOTHING)


class Amount(Column):
    def show(self, value: int, row: Model) -> str:
        sign = " negative" if value < 0 else ""
        return format_html('<span class="amount{}">{}</span>', sign, money.display(value))


class Time(Column):
    def show(self, value: Any, row: Model) -> str:
        return format_html("<time>{}</time>", time_text(value))


class Link(Column):
    """Leads from an id to its record. Plain text for someone who may not open that record."""

    def __init__(
        self, model_label: str, source: str, title: str, text: str | Callable[[Any], Any] = ""
    ) -> None:
        super().__init__(source, title)
        self.model_label = model_label
        self.text = text if callable(text) else attrgetter(text or source)
        self.is_open = True

    def show(self, value: int, row: Model) -> str:
        if not self.is_open:
            return str(self.text(row))
        url = admin_url(self.model_label, "change", value)
        return format_html('<a class="record-link" href="{}">{}</a>', url, self.text(row))

    def seen_by(self, user: Any) -> "Link":
        link = copy(self)
        link.is_open = user.has_perm(view_permission(self.model_label))
        return link
