"""What every bet must pass, at any kind of table, and the taking of its stake."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from accounts import ledger, protection
from accounts.calendar.days import Moment
from accounts.core import money
from accounts.core.batch import Batch
from accounts.core.refusals import Code, Refusal
from accounts.models import Entry, Wallet
from baccarat.betting import switch_checks
from baccarat.engine.spots import SPOTS
from baccarat.models import Bet, Round, RuleSet, Table


@dataclass(frozen=True)
class Slip:
    """The stakes of one request, which succeed or fail together, and the terms that the player saw."""

    stakes: Mapping[str, int]
    rules_version: int | None = None
    commitment: str | None = None

    @classmethod
    def read(
        cls,
        written: Mapping[str, Any],
        reader: Callable[[Any], int],
        version: int | None,
        commitment: str | None,
    ) -> "Slip":
        stakes = {}
        for spot, amount in written.items():
            try:
                stakes[spot] = reader(amount)
            except Refusal as refusal:
                raise Refusal(refusal.code, refusal.detail, field=spot) from None
        return cls(stakes, version, commitment)


def require_open(table: Table, moment: Moment) -> None:
    if moment.house.stopped_reason:
        raise Refusal(Code.TABLE_CLOSED, "All gaming is stopped for now.")
    if table.state != Table.State.OPEN:
        raise Refusal(Code.TABLE_CLOSED, f"{table} is {table.state}.")


def require_version(slip: Slip, rule_set: RuleSet) -> None:
    if slip.rules_version not in (None, rule_set.version):
        raise Refusal(Code.RULES_CHANGED, "The table's rules have changed. Look them over, then bet again.")


def accept(
    batch: Batch, round: Round, wallet: Wallet, slip: Slip, moment: Moment, already: Mapping[str, int]
) -> list[Bet]:
    """Check a slip and add its bets to the batch. `already` is what the player has on this round's spots."""
    protection.require_free_to_bet(wallet, moment)
    require_open(round.table, moment)
    require_version(slip, round.rule_set)
    if slip.commitment not in (None, round.shoe.commitment):
        raise Refusal(Code.SHOE_CHANGED, "There is a new shoe since you last looked. Bet again to play it.")
    if not slip.stakes:
        raise Refusal(Code.INVALID, "Place at least one bet.")
    for spot, stake in slip.stakes.items():
        _check_stake(round, spot, stake, already.get(spot, 0))
    total = sum(slip.stakes.values())
    ledger.require_funds(wallet, total)
    switch_checks.require_only(round.table, wallet, moment)
    switch_checks.require_time_for(round, wallet, moment)
    protection.admit_stake(batch, wallet, moment, total)
    bets = [
        Bet(
            round=round,
            player_id=wallet.pk,
            spot=spot,
            stake=stake,
            is_test=wallet.is_test,
            placed_at=moment.now,
            placed_day=moment.day,
        )
        for spot, stake in slip.stakes.items()
    ]
    batch.add(*bets)
    return bets


def take_stakes(batch: Batch, bets: list[Bet], wallet: Wallet, moment: Moment) -> None:
    batch.number()
    for bet in bets:
        ledger.post(
            batch, wallet, moment, Entry.Kind.STAKE, -bet.stake, str(bet), is_test=bet.is_test, bet_id=bet.pk
        )


def _check_stake(round: Round, spot: str, stake: int, already: int) -> None:
    terms = round.rule_set.terms
    if spot not in terms.limits:
        name = SPOTS[spot].name if spot in SPOTS else f"a bet called {spot[:40]!r}"
        raise Refusal(Code.BET_NOT_OFFERED, f"This table does not offer {name}.", field=spot)
    name, (minimum, maximum) = SPOTS[spot].name, terms.limits[spot]
    if stake <= 0:
        raise Refusal(Code.INVALID_AMOUNT, f"The stake on {name} must be more than zero.", field=spot)
    if SPOTS[spot].is_side_bet and not terms.side_bets_open(round.number):
        raise Refusal(
            Code.SIDE_BETS_CLOSED,
            f"Side bets stop after coup {terms.last_side_bet_round} of a shoe.",
            field=spot,
        )
    if already + stake < minimum:
        raise Refusal(Code.BELOW_MINIMUM, f"The minimum on {name} is {money.display(minimum)}.", field=spot)
    if already + stake > maximum:
        raise Refusal(Code.ABOVE_MAXIMUM, f"The maximum on {name} is {money.display(maximum)}.", field=spot)
