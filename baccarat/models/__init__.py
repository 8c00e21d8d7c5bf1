from baccarat.models.backlogs import Backlog
from baccarat.models.corrections import CorrectedBet, Correction, CorrectionRequest
from baccarat.models.rounds import Bet, Round
from baccarat.models.sessions import Session
from baccarat.models.shoes import Shoe, ShoeSeed
from baccarat.models.staffing import ShiftPlan, SignOn
from baccarat.models.summaries import HourSummary, PlayerSummary, SummaryMark
from baccarat.models.tables import FormerSlug, RuleSet, Table

__all__ = [
    "Backlog",
    "Bet",
    "CorrectedBet",
    "Correction",
    "CorrectionRequest",
    "FormerSlug",
    "HourSummary",
    "PlayerSummary",
    "Round",
    "RuleSet",
    "Session",
    "ShiftPlan",
    "Shoe",
    "ShoeSeed",
    "SignOn",
    "SummaryMark",
    "Table",
]
