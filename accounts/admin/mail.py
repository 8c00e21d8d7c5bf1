"""What became of each mail that a job sends."""

from django.contrib import admin

from accounts.admin.common.base import ReadOnlyAdmin
from accounts.admin.common.columns import Column, Time
from accounts.models import OutgoingMail


@admin.register(OutgoingMail)
class OutgoingMailAdmin(ReadOnlyAdmin):
    list_display = (
        "id",
        Time("queued_at", "queued"),
        "kind",
        Column("recipient"),
        "status",
        "attempts",
        "problem",
    )
    details = (
        Time(lambda mail: None if mail.finished_at else mail.due_at, "next attempt"),
        Time("finished_at", "finished"),
    )
    list_select_related = ("recipient",)
    list_filter = ("status",)
    lookups = ("recipient",)
    search_help_text = "Id, or the recipient's username"
    player_field = "recipient"
