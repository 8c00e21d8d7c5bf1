"""Turning a finding into a new case, or into more evidence for the open one."""

from typing import Any

from accounts import audit
from accounts.calendar import days
from accounts.core.actions import action
from accounts.core.sql import prepared
from casino.risk import numbers
from casino.risk.detectors.finding import Finding
from casino.risk.models import Alert, Evidence

RAISING_LOCK = 0x7269_736B_0000_0001
GROWTH = 0.25
"""Play that goes on adds evidence each time that it has grown by this share, and not after every round."""


@action
def report(finding: Finding) -> Alert | None:
    """None if the finding is no news. It is safe to repeat."""
    prepared.rows(f"SELECT pg_advisory_xact_lock({RAISING_LOCK})")
    cases = Alert.objects.filter(kind=finding.kind, subject=finding.subject)
    alert = cases.select_for_update(no_key=True).filter(status=Alert.Status.OPEN).first()
    earlier = Evidence.objects.filter(alert__in=cases).order_by("pk").values_list("basis", flat=True)
    if not _is_news(finding, list(earlier), is_open=alert is not None):
        return None
    moment = days.enter()
    what = "alert_evidence_added" if alert else "alert_raised"
    latest: dict[str, Any] = {"summary": finding.summary, "evidence_at": moment.now}
    if alert:
        cases.filter(pk=alert.pk).update(is_urgent=alert.is_urgent or finding.is_urgent, **latest)
    else:
        alert = Alert.objects.create(
            pk=numbers.for_alert(finding.kind, moment.now),
            kind=finding.kind,
            subject=finding.subject,
            dealer_id=finding.dealer_id,
            is_urgent=finding.is_urgent,
            raised_at=moment.now,
            raised_day=moment.day,
            **latest,
        )
    alert.players.add(*finding.players)
    Evidence.objects.create(
        alert=alert,
        found_at=moment.now,
        gaming_day=moment.day,
        summary=finding.summary,
        figures=finding.figures,
        chart=finding.chart,
        basis={"last_round": finding.rounds[-1], "rounds": len(finding.rounds), "dealer": finding.dealer_id}
        if finding.rounds
        else {"facts": list(finding.facts)},
    )
    audit.event(moment, None, what, alert, after={"kind": alert.kind}).save()
    return alert


def _is_news(finding: Finding, earlier: list[dict[str, Any]], *, is_open: bool) -> bool:
    if not finding.rounds:
        return not {fact for basis in earlier for fact in basis.get("facts", ())}.issuperset(finding.facts)
    if not earlier:
        return True
    new = sum(round > earlier[-1].get("last_round", 0) for round in finding.rounds)
    # A case may have been closed since the detector read its rounds.
    return new >= max(1, GROWTH * earlier[-1].get("rounds", 0)) if is_open else new == len(finding.rounds)
