from baccarat.models.backlogs import Backlog
from baccarat.models.rounds import Bet, Round
from baccarat.models.sessions import Session
from baccarat.models.shoes import Shoe, ShoeSeed
from baccarat.models.tables import FormerSlug, RuleSet, Table

__all__ = ["Backlog", "Bet", "FormerSlug", "Round", "RuleSet", "Session", "Shoe", "ShoeSeed", "Table"]
