"""A case to work on, without the play or the cash that would raise it."""

from accounts import audit
from accounts.calendar import days
from casino.risk import numbers
from casino.risk.evidence import figure
from casino.risk.models import Alert


def raise_alert(kind, *players, at=None, **fields):
    now = at or days.now()
    alert = Alert.objects.create(
        pk=numbers.for_alert(kind, now),
        kind=kind,
        subject=" ".join(str(player.pk) for player in players),
        summary=f"What {kind} found.",
        raised_at=now,
        raised_day=days.day_of(now),
        evidence_at=now,
        **fields,
    )
    alert.players.set(players)
    add_evidence(alert)
    audit.record(None, "alert_raised", alert, after={"kind": kind})
    return alert


def add_evidence(alert):
    series = [{"name": "Cash in", "style": "bar", "values": [9500_00, None]}]
    alert.evidence.create(
        found_at=days.now(),
        gaming_day=days.today(),
        summary=alert.summary,
        figures=[figure("Total", 9500_00, "money")],
        chart={"title": "By day", "axis": "Day", "labels": ["1", "2"], "unit": "money", "series": series},
    )
