"""Which tables are open to whoever is looking, and at which maximums."""

from typing import NamedTuple, Self

from accounts.calendar import days
from accounts.core.refusals import Refusal
from accounts.models import House, User, Wallet
from baccarat.betting import maximums, reservations
from baccarat.models import Bet, Round, Table
from baccarat.models.rounds import IN_PLAY


class Guest(NamedTuple):
    """A player, a visitor, or a member of staff, who may watch any table."""

    house: House
    wallet: Wallet | None = None
    is_staff: bool = False

    @classmethod
    def of(cls, user: object, house: House | None = None) -> Self:
        house = house or days.read().house
        if not isinstance(user, User):
            return cls(house)
        return cls(house, user.wallet) if user.is_player else cls(house, is_staff=True)

    @property
    def maximums(self) -> dict[str, int]:
        return maximums.of(self.wallet, self.house)

    def why_shut_out(self, table: Table) -> Refusal | None:
        return None if self.is_staff else reservations.why_shut_out(table, self.wallet, self.house)

    def may_watch(self, table: Table) -> bool:
        """A player who is shut out in the middle of a round still sees their bets through."""
        return not self.why_shut_out(table) or self._has_bet_in_play(table)

    def require_watching(self, table: Table) -> None:
        if (refusal := self.why_shut_out(table)) and not self._has_bet_in_play(table):
            raise refusal

    def _has_bet_in_play(self, table: Table) -> bool:
        if self.wallet is None or table.is_private:
            return False
        in_play = Round.objects.filter(IN_PLAY, table=table).values("pk")[:1]
        return Bet.objects.filter(player=self.wallet.pk, round=in_play, taken_back=False).exists()


def require_watching(user: User, table: Table) -> None:
    """For streams, which open in crowds. It makes no query at a table that is not reserved."""
    if table.tier_id is not None:
        Guest.of(user).require_watching(table)
