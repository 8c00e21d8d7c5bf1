"""Adds alerts to what the audit log finds for a player."""

from collections.abc import Iterator

from django.contrib import admin
from django.db.models import Q

from accounts.admin.audit import subject_among
from accounts.models import AuditEvent, User
from baccarat.admin.audit import PlayAuditEventAdmin

admin.site.unregister(AuditEvent)


@admin.register(AuditEvent)
class AlertAuditEventAdmin(PlayAuditEventAdmin):
    def about(self, user: User) -> Iterator[Q]:
        yield from super().about(user)
        yield subject_among(user.alerts.all())
