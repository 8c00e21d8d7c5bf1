from django.db.models import Model
from django.urls import reverse
from django.utils.html import format_html

from accounts.admin.common.columns import Column
from baccarat.models import Table


class ConsoleLink(Column):
    """Leads from a dealer table to its console."""

    def __init__(self) -> None:
        super().__init__(lambda table: table.slug if table.mode == Table.Mode.DEALER else "", "console")

    def show(self, value: str, row: Model) -> str:
        return format_html(
            '<a class="record-link" href="{}">Dealer console</a>', reverse("console", args=[value])
        )
