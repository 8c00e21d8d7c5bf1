"""Paying a round's bets, the same way at every kind of table."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence

from django.db import transaction

from accounts import audit, ledger
from accounts.calendar.days import Moment
from accounts.core import counters, money
from accounts.core.batch import Batch
from accounts.models import Entry, Wallet
from baccarat.engine import payouts
from baccarat.engine.coup import Coup
from baccarat.models import Bet, Round, Session


def settle(
    batch: Batch,
    round: Round,
    coup: Coup,
    bets: Sequence[Bet],
    wallets: Mapping[int, Wallet],
    sessions: Mapping[int, Session],
    moment: Moment,
) -> None:
    """The wallets are locked, and both they and the sessions are keyed by player."""
    started = time.perf_counter()
    transaction.on_commit(
        lambda: counters.observe("settlement", round.table.mode, time.perf_counter() - started)
    )
    batch.change(
        round,
        status=Round.Status.SETTLED,
        winner=coup.score.winner.value,
        natural=coup.score.natural,
        player_pair=bool(coup.pairs.player),
        banker_pair=bool(coup.pairs.banker),
        due_at=None,
        settled_at=moment.now,
        settled_day=moment.day,
    )
    rules = round.rule_set.terms.rules
    for bet in bets:
        result, returned, commission = payouts.settle(rules, bet.spot, bet.stake, coup)
        session, wallet = sessions[bet.player_id], wallets[bet.player_id]
        batch.change(
            bet,
            session=session,
            result=result.value,
            returned=returned,
            commission=commission,
            settled_day=moment.day,
        )
        played_at = session.last_played_at if session.ended_at else moment.now
        batch.change(session, last_played_at=played_at, net=session.net + returned - bet.stake)
        if returned:
            ledger.post(
                batch,
                wallet,
                moment,
                Entry.Kind.PAYOUT,
                returned,
                str(bet),
                is_test=bet.is_test,
                bet_id=bet.pk,
            )
    _record_large_wins(batch, bets, moment)


def _record_large_wins(batch: Batch, bets: Sequence[Bet], moment: Moment) -> None:
    """A player's bets on one spot are added up, so that a large win cannot be hidden in small bets."""
    won: Counter[tuple[int, str]] = Counter()
    for bet in bets:
        won[bet.player_id, bet.spot] += bet.returned - bet.stake
    for bet in bets:
        if (on_spot := won[bet.player_id, bet.spot]) >= moment.house.large_win_threshold:
            facts = {
                "player": bet.player_id,
                "stake": money.to_text(bet.stake),
                "returned": money.to_text(bet.returned),
                "won_on_spot": money.to_text(on_spot),
            }
            batch.add(audit.event(moment, None, "large_win", bet, after=facts))
