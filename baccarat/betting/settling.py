"""Paying a round's bets, the same way at every kind of table."""

import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from accounts import audit, ledger
from accounts.calendar.days import Moment
from accounts.core import counters, money
from accounts.core.sql.batch import Batch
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
        **outcome_of(coup),
        due_at=None,
        settled_at=moment.now,
        settled_day=moment.day,
    )
    rules, kind = round.rule_set.terms.rules, Entry.Kind.PAYOUT
    decided: dict[tuple[str, int], dict[str, Any]] = {}  # A crowd repeats a few stakes many times.
    won: defaultdict[tuple[int, str], int] = defaultdict(int)
    for bet in bets:
        player_id, spot, stake = bet.player_id, bet.spot, bet.stake
        if not (outcome := decided.get((spot, stake))):
            result, returned, commission = payouts.settle(rules, spot, stake, coup)
            outcome = {"result": result.value, "returned": returned, "commission": commission}
            decided[spot, stake] = outcome
        # A key is far cheaper to set than a relation, but a new session may have no id yet.
        if session_id := sessions[player_id].id:
            batch.change(bet, session_id=session_id, settled_day=moment.day, **outcome)
        else:
            batch.change(bet, session=sessions[player_id], settled_day=moment.day, **outcome)
        won[player_id, spot] += bet.returned - stake
        if bet.returned:
            wallet = wallets[player_id]
            ledger.post(
                batch, wallet, moment, kind, bet.returned, str(bet), is_test=bet.is_test, bet_id=bet.id
            )
    _add_to_sessions(batch, sessions, won, moment)
    record_large_wins(batch, bets, won, moment)


def outcome_of(coup: Coup) -> dict[str, Any]:
    """The columns that a round, or its correction, stores beside its cards."""
    return {
        "winner": coup.score.winner.value,
        "natural": coup.score.natural,
        "player_pair": bool(coup.pairs.player),
        "banker_pair": bool(coup.pairs.banker),
    }


def _add_to_sessions(
    batch: Batch, sessions: Mapping[int, Session], won: Mapping[tuple[int, str], int], moment: Moment
) -> None:
    nets: Counter[int] = Counter()
    for (player_id, _), amount in won.items():
        nets[player_id] += amount
    for player_id, net in nets.items():
        session = sessions[player_id]
        played_at = session.last_played_at if session.ended_at else moment.now
        batch.change(session, last_played_at=played_at, net=session.net + net)


def record_large_wins(
    batch: Batch, bets: Sequence[Bet], won: Mapping[tuple[int, str], int], moment: Moment, **more: object
) -> None:
    """A player's bets on one spot are added up, so that a large win cannot be hidden in small bets."""
    if max(won.values(), default=0) < moment.house.large_win_threshold:
        return
    for bet in bets:
        if (on_spot := won[bet.player_id, bet.spot]) >= moment.house.large_win_threshold:
            facts = {
                "player": bet.player_id,
                "stake": money.to_text(bet.stake),
                "returned": money.to_text(bet.returned),
                "won_on_spot": money.to_text(on_spot),
            }
            batch.add(audit.event(moment, None, "large_win", bet, after=facts | more))
