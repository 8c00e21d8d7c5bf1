"""Who may know of an alert. Every page, route and log that shows alerts starts from here."""

from collections.abc import Sequence

from django.db.models import CharField, Q, QuerySet
from django.db.models.functions import Cast

from accounts.models import User
from casino.risk.models import PLAY_KINDS, Alert, Kind

READ = "risk.view_alert"
READ_MONEY = "risk.view_money_alert"
AUDIT_PREFIX = "alert_"
"""Every audit action about alerts begins with this."""


def kinds(user: User) -> Sequence[Kind]:
    if not user.has_perm(READ):
        return ()
    return list(Kind) if user.has_perm(READ_MONEY) else PLAY_KINDS


def alerts(user: User) -> QuerySet[Alert]:
    return Alert.objects.filter(kind__in=kinds(user))


def events_open_to(user: User) -> Q | None:
    """Which of the audit events about alerts this person may read. None means all of them."""
    if user.has_perm(READ_MONEY):
        return None
    return Q(subject_type="risk.alert", subject_id__in=alerts(user).values_list(Cast("pk", CharField())))
