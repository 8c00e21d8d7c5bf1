"""Reading and closing the alerts that the job raised."""

from accounts.calendar import days
from casino.risk.models import Alert, Evidence


def kinds_of(player):
    return sorted(player.alerts.values_list("kind", flat=True))


def figures(kind):
    latest = Evidence.objects.filter(alert__kind=kind).latest("pk")
    assert {len(line["values"]) for line in latest.chart["series"]} == {len(latest.chart["labels"])}
    return {figure["label"]: figure["value"] for figure in latest.figures}


def close(cast):
    decided = {"decided_by": cast.compliance, "decided_at": days.now(), "decided_day": days.today()}
    Alert.objects.filter(status="open").update(
        status="closed", decision="cleared", reason="Explained", **decided
    )
