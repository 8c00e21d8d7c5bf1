from casino.risk.models.alerts import MONEY_KINDS, PLAY_KINDS, Alert, Evidence, Kind, Note
from casino.risk.models.progress import Look, Progress, Tally
from casino.risk.models.thresholds import Thresholds

__all__ = [
    "MONEY_KINDS",
    "PLAY_KINDS",
    "Alert",
    "Evidence",
    "Kind",
    "Look",
    "Note",
    "Progress",
    "Tally",
    "Thresholds",
]
