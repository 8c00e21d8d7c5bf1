"""What one player has staked and lost, over all their play."""

from typing import NamedTuple

from django.db.models import Count, Sum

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
    bets = Bet.objects.filter(player=player_id, settled_day__isnull=False, voided_day=None)
    spots = list(bets.values_list("is_test", "round__rules", "spot").annotate(Sum("stake"), Sum("returned")))
    rounds = dict(bets.values_list("is_test").annotate(Count("round", distinct=True)))
    totals = []
    # Play goes on between the two queries, so real or test play may be in only one of them.
    for is_test in sorted(rounds.keys() & {row[0] for row in spots}):
        own = [row[1:] for row in spots if row[0] == is_test]
        turnover = sum(staked for _, _, staked, _ in own)
        expected = theoretical_win.rounded(row[:3] for row in own)
        returned = sum(returned for *_, returned in own)
        totals.append(Totals(is_test, rounds[is_test], turnover, expected, turnover - returned))
    return totals


def has_open_stakes(player_id: int) -> bool:
    return Bet.objects.filter(UNDECIDED, player=player_id).exists()
