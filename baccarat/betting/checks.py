"""Checks a slip against a table's state, rules and limits. A check may refuse, but changes nothing."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from accounts.calendar.days import Moment
from accounts.core.money import Amount
from accounts.core.refusals import Code, Refusal
from baccarat.betting import maximums
from baccarat.betting.slips import Slip
from baccarat.engine.spots import SPOTS
from baccarat.models import Round, RuleSet, Shoe, Table
from baccarat.models.tables import ALL_STOPPED
from baccarat.terms import Terms

_NO_BETS = {
    ALL_STOPPED: "All gaming is stopped for now.",
    Table.State.PAUSED: "{table} is paused.",
    Table.State.CLOSED: "{table} is closed.",
}

LARGEST_ID = 2**63 - 1
LONGEST_GRACE = timedelta(seconds=2.75)
"""How long after its deadline a shared round may decide slips. It leaves the runner time to deal within 3 s."""


def require_open(table: Table, moment: Moment) -> None:
    if why := table.why_no_bets(moment.house):
        raise Refusal(Code.TABLE_CLOSED, _NO_BETS[why], table=table)


def is_in_time(round: Round, arrived_at: datetime, now: datetime) -> bool:
    """The deadline holds by the database's clock, even if the table runner has not closed the round yet."""
    if round.status != Round.Status.OPEN or round.due_at is None:
        return round.status == Round.Status.OPEN
    # At a dealer's table real cards may show at any moment, so there is no grace.
    grace = LONGEST_GRACE if round.table.mode == Table.Mode.SHARED else timedelta()
    return arrived_at < round.due_at and now < round.due_at + grace


def require_betting_time(round: Round, moment: Moment, arrived_at: datetime | None = None) -> None:
    if not is_in_time(round, arrived_at or moment.now, moment.now):
        raise Refusal(Code.BETTING_CLOSED, "Betting on that round has closed.")


def require_version(seen: int | None, rule_set: RuleSet) -> None:
    if seen not in (None, rule_set.version):
        raise Refusal(Code.RULES_CHANGED, "The table's rules have changed. Look them over, then bet again.")


def require_shoe(slip: Slip, shoe: Shoe | None) -> None:
    """With no shoe, a new one will be shuffled, which the player cannot have seen."""
    if slip.commitment is not None and (shoe is None or slip.commitment != shoe.commitment):
        raise Refusal(Code.SHOE_CHANGED, "There is a new shoe since you last looked. Bet again to play it.")


def require_stakes(
    slip: Slip, terms: Terms, coup_number: int, already: Mapping[str, int], own: maximums.Maximums
) -> None:
    """`already` is what the player has on each spot of this round, and `own` their own maximums."""
    limits = maximums.limits(terms, own)
    if not slip.stakes:
        raise Refusal(Code.INVALID, "Place at least one bet.")
    for spot, stake in slip.stakes.items():
        if spot not in SPOTS:
            detail = "This table does not offer a bet called {key!r}."
            raise Refusal(Code.BET_NOT_OFFERED, detail, field=spot, key=spot[:40])
        name = SPOTS[spot].name
        if spot not in terms.limits:
            raise Refusal(Code.BET_NOT_OFFERED, "This table does not offer {spot}.", field=spot, spot=name)
        if stake <= 0:
            detail = "The stake on {spot} must be more than zero."
            raise Refusal(Code.INVALID_AMOUNT, detail, field=spot, spot=name)
        if SPOTS[spot].is_side_bet and not terms.side_bets_open(coup_number):
            detail = "Side bets stop after coup {last} of a shoe."
            raise Refusal(Code.SIDE_BETS_CLOSED, detail, field=spot, last=terms.last_side_bet_round)
        if spot not in limits:
            detail = "Your maximum on {spot} is below this table's minimum."
            raise Refusal(Code.ABOVE_MAXIMUM, detail, field=spot, spot=name)
        total, (minimum, maximum) = already.get(spot, 0) + stake, limits[spot]
        if total < minimum:
            detail = "The minimum on {spot} is {limit}."
            raise Refusal(Code.BELOW_MINIMUM, detail, field=spot, spot=name, limit=Amount(minimum))
        if total > maximum:
            detail = "The maximum on {spot} is {limit}."
            raise Refusal(Code.ABOVE_MAXIMUM, detail, field=spot, spot=name, limit=Amount(maximum))
