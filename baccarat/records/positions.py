"""A player's position at a shared or dealer table: their wallet, their latest bets there, and their session."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import groups
from accounts.core.sql import prepared
from accounts.models import Wallet
from baccarat.models import Bet, Round, Session
from baccarat.models.corrections import bring_up_to_date
from baccarat.records import access

RECENT_ROUNDS = 100
"""How many of a player's latest rounds, at any table, are searched for their last rounds at one table."""

_WANTED = f"unnest({prepared.IDS}, {prepared.IDS}) wanted (player_id, table_id)"
# OFFSET 0 makes PostgreSQL look the rounds up one by one, so it stops as soon as it has found two.
_LAST_TWO_ROUNDS = f"""
    SELECT wanted.player_id, latest.id, latest.table_id,
        (SELECT true FROM baccarat_correction WHERE round_id = latest.id LIMIT 1)
    FROM {_WANTED}, LATERAL (
        SELECT round.* FROM (
            SELECT DISTINCT round_id FROM baccarat_bet WHERE player_id = wanted.player_id AND NOT taken_back
            ORDER BY round_id DESC LIMIT {RECENT_ROUNDS}
        ) recent, LATERAL (SELECT id, table_id FROM baccarat_round WHERE id = round_id OFFSET 0) round
        WHERE round.table_id = wanted.table_id ORDER BY round_id DESC LIMIT 2
    ) latest
    ORDER BY latest.id DESC
"""
_WALLETS_AND_SESSIONS = f"""
    SELECT wanted.table_id, {prepared.columns(Wallet)}, {prepared.columns(Session)} FROM {_WANTED}
    JOIN LATERAL (SELECT * FROM accounts_wallet WHERE player_id = wanted.player_id LIMIT 1) accounts_wallet ON true
    LEFT JOIN LATERAL (
        SELECT * FROM baccarat_session
        WHERE player_id = wanted.player_id AND table_id = wanted.table_id AND ended_at IS NULL LIMIT 1
    ) baccarat_session ON true
"""


class Position(NamedTuple):
    moment: Moment
    wallet: Wallet | None
    """Staff have none."""
    rounds: list[tuple[Round, list[Bet]]]
    """The last two rounds there that the player has bets on, newest first."""
    net: int
    """What they have won or lost in their current session there."""


def of(player_id: int, table_id: int) -> Position:
    return groups.together(_of_all, (player_id, table_id))


def _of_all(asked: Sequence[tuple[int, int]]) -> list[Position]:
    """Rounds are read before bets, and bets before wallets. So a settled round never comes with an earlier balance."""
    moment, ids = days.read(), list(map(list, zip(*set(asked), strict=True)))
    latest = prepared.rows(_LAST_TWO_ROUNDS, ids)
    round_ids = list({round_id for _, round_id, *_ in latest})
    rounds = {
        round.pk: round for round in prepared.select(Round, f"WHERE id = ANY({prepared.IDS})", round_ids)
    }
    bets = access.standing_bets_on((player_id, round_id) for player_id, round_id, *_ in latest)
    # This answers every bet, so corrections are read only if there are some.
    corrected = {rounds[round_id] for _, round_id, _, is_corrected in latest if is_corrected}
    bring_up_to_date(corrected, chain.from_iterable(bets.values()))

    found = {pair: Position(moment, None, [], 0) for pair in asked}
    for table_id, *values in prepared.rows(_WALLETS_AND_SESSIONS, ids):
        wallet, session = prepared.instances([Wallet, Session], values)
        net = session.net if session and moment.now < session.lapses_at else 0
        found[wallet.pk, table_id] = Position(moment, wallet, [], net)
    for player_id, round_id, table_id, _ in latest:
        found[player_id, table_id].rounds.append((rounds[round_id], bets[player_id, round_id]))
    return [found[pair] for pair in asked]
