"""Adds play to what the audit log finds for a player."""

from collections.abc import Iterator

from django.contrib import admin
from django.db.models import Q

from accounts.admin.audit import AuditEventAdmin, subject_among
from accounts.models import Approval, AuditEvent, User
from baccarat.models import Correction, Round, Shoe
from baccarat.play import correcting, voiding

admin.site.unregister(AuditEvent)


@admin.register(AuditEvent)
class PlayAuditEventAdmin(AuditEventAdmin):
    def about(self, user: User) -> Iterator[Q]:
        """An event about a round names no player, so it is found through the player's bets."""
        yield from super().about(user)
        played = user.bets.filter(taken_back=False).values("round")
        yield Q(action="round_voided") & subject_among(
            Round.objects.filter(status=Round.Status.VOID, pk__in=played)
        )
        corrected = Correction.objects.filter(round__in=played).values("round")
        yield Q(action="round_corrected") & subject_among(Round.objects.filter(pk__in=corrected))
        kinds = voiding.APPROVAL_KIND, correcting.APPROVAL_KIND
        yield subject_among(Approval.objects.filter(kind__in=kinds, subject_id__in=played))
        yield subject_among(Shoe.objects.filter(player=user))
