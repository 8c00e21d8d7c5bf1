"""Settled bets as they stand now, gathered by player and round. Void bets and test players' are left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from django.db import connection

from baccarat.models import Table
from baccarat.models.corrections import STANDING_BET, STANDING_ROUND
from casino.risk.evidence import Figure, figure

_BETS = f"""
    SELECT bet.spot, bet.stake, standing.returned, bet.player_id, bet.round_id, round.table_id, round.shoe_id,
        round.number, round.rules_id, round.dealer_id, round.session_id IS NOT NULL, bet.session_id, bet.settled_day,
        standing_round.winner
    FROM (
        SELECT * FROM baccarat_bet
        WHERE settled_day IS NOT NULL AND voided_day IS NULL AND NOT is_test AND round_id <> ALL(%(left_out)s::bigint[])
            AND {{which}}
    ) bet JOIN baccarat_round round ON round.id = bet.round_id, {STANDING_BET}, {STANDING_ROUND}
    ORDER BY bet.round_id, bet.player_id
"""
_IN_ROUNDS = _BETS.format(
    which="(round_id > %(after)s AND round_id <= %(last)s OR round_id = ANY(%(finished)s::bigint[]))"
)
_OF_PLAYER = _BETS.format(
    which="player_id = %(player)s AND round_id > %(after)s AND round_id <= %(last)s "
    "ORDER BY round_id DESC LIMIT %(most)s"
)


@dataclass(slots=True)
class Play:
    player: int
    round: int
    table: int
    shoe: int
    number: int
    rules: int
    dealer: int | None
    is_private: bool
    session: int
    day: date
    winner: str
    stakes: dict[str, int] = field(default_factory=dict)
    net: int = 0

    @property
    def lean(self) -> int:
        """The stake on Banker less the stake on Player."""
        return self.stakes.get("banker", 0) - self.stakes.get("player", 0)


class Mark(NamedTuple):
    """Rounds up to an id, except those that were still in play."""

    last_round: int
    left_out: Sequence[int] = ()


class Record(NamedTuple):
    plays: list[Play]
    is_whole: bool
    """False if older play was cut off."""


def between(before: Mark, after: Mark) -> list[Play]:
    return _gather(_read(_IN_ROUNDS, after, after=before.last_round, finished=list(before.left_out)))


def of_player(player_id: int, after: int, mark: Mark, most_bets: int) -> Record:
    rows = _read(_OF_PLAYER, mark, player=player_id, after=after, most=most_bets)
    is_whole = len(rows) < most_bets
    # The limit may have cut the oldest round in two.
    return Record(_gather(rows)[0 if is_whole else 1 :], is_whole)


def where_and_when(played: Sequence[Play]) -> list[Figure]:
    """What someone needs to find these rounds on the video."""
    tables = Table.objects.filter(pk__in={play.table for play in played}).order_by("name")
    days = sorted({min(play.day for play in played), max(play.day for play in played)})
    return [
        figure("Tables", ", ".join(tables.values_list("name", flat=True)), "text"),
        figure("Gaming days", " to ".join(map(str, days)), "text"),
    ]


def _read(query: str, mark: Mark, /, **values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(query, {"last": mark.last_round, "left_out": list(mark.left_out), **values})
        rows: list[tuple[Any, ...]] = cursor.fetchall()
    return rows


def _gather(rows: list[tuple[Any, ...]]) -> list[Play]:
    plays: dict[tuple[int, int], Play] = {}
    for spot, stake, returned, *about in rows:
        key = about[0], about[1]
        play = plays.get(key) or plays.setdefault(key, Play(*about))
        play.stakes[spot] = play.stakes.get(spot, 0) + stake
        play.net += returned - stake
    return list(plays.values())
