from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from casino.risk.evidence import Chart, Figure
from casino.risk.models import Alert, Evidence, Kind

RECENT = timedelta(days=30)
"""Nothing older raises an alert."""


@dataclass(frozen=True)
class Finding:
    kind: Kind
    subject: str
    players: Sequence[int]
    summary: str
    figures: list[Figure]
    chart: Chart
    facts: Sequence[int | str] = ()
    """What an alert about money rests on. It is news if any of them is new."""
    rounds: Sequence[int] = ()
    """What an alert about play rests on, in order."""
    dealer_id: int | None = None
    is_urgent: bool = False


def subject_of(*players: int) -> str:
    return "+".join(map(str, sorted(players)))


def decided_through(kind: Kind, subject: str) -> int:
    """The last round that a closed case covers. Only later ones can raise another."""
    bases = Evidence.objects.filter(
        alert__kind=kind, alert__subject=subject, alert__status=Alert.Status.CLOSED
    )
    return max((basis.get("last_round", 0) for basis in bases.values_list("basis", flat=True)), default=0)
