"""What one player has staked and lost, over all their play."""

from typing import NamedTuple

from baccarat import summaries
from baccarat.models import Bet
from baccarat.models.rounds import UNDECIDED
from baccarat.records import theoretical_win


class Totals(NamedTuple):
    """Totals of the settled bets that were not voided. Both wins are the house's."""

    is_test: bool
    rounds: int
    turnover: int
    theoretical_win: int
    actual_win: int

    @property
    def average_bet(self) -> int:
        """All stakes on a round together, rounded down."""
        return self.turnover // self.rounds


def of(player_id: int) -> list[Totals]:
    """One set of totals for real play and one for test play, leaving out either if there was none."""
    spots, totals = summaries.of_player(player_id), []
    for is_test in sorted({row.is_test for row in spots}):
        own = [row for row in spots if row.is_test == is_test]
        rounds, turnover = sum(row.rounds for row in own), sum(row.turnover for row in own)
        expected = theoretical_win.rounded((row.rules_id, row.spot, row.turnover) for row in own)
        totals.append(
            Totals(is_test, rounds, turnover, expected, turnover - sum(row.returned for row in own))
        )
    return totals


def has_open_stakes(player_id: int) -> bool:
    return Bet.objects.filter(UNDECIDED, player=player_id).exists()
