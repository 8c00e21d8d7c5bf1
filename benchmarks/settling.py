"""Settling a shared round of 1,000 bets by 1,000 players.

The time runs from taking the table's lock to the commit. The first round also starts every player's session.
"""

import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from itertools import cycle
from typing import NamedTuple

from django.db import connection, transaction

from accounts.calendar import days
from accounts.core import money
from accounts.models import User
from baccarat.betting.slips import Slip
from baccarat.models import Bet, Round, Table
from baccarat.play import reveal, shared
from baccarat.rounds import lifecycle
from benchmarks.support import people
from benchmarks.support.casino import running_casino
from benchmarks.support.figures import Figure, none_of, under

MANY, FEW = 1000, 10
ROUNDS = 3
TARGET_MS = 1000


class Step(NamedTuple):
    ms: float
    statements: int


def measure() -> Iterator[Figure]:
    with running_casino():
        players = people.players(MANY, funds="1000")
        few, many = _settle_rounds("few", players[:FEW]), _settle_rounds("many", players)
        unsettled = (FEW + MANY) * ROUNDS - Bet.objects.exclude(settled_day=None).count()
    for number, step in enumerate(many, start=1):
        yield under(f"Round {number}", step.ms, TARGET_MS, "ms")
    most, allowed = (max(step.statements for step in steps) for steps in (many, few))
    yield Figure("Statements", str(most), f"no more than the {allowed} for {FEW} bets", most <= allowed)
    yield none_of("Bets left unsettled", unsettled)


def _settle_rounds(slug: str, players: list[User]) -> list[Step]:
    table = people.new_table(slug, mode=Table.Mode.SHARED, betting_seconds=300)
    return [_settle(lifecycle.round_in_play(table), players) for _ in range(ROUNDS)]


def _settle(round: Round, players: list[User]) -> Step:
    for player, spot in zip(players, cycle(["player", "banker", "tie"])):
        shared.place(player, round.pk, Slip({spot: money.from_text("10")}))
    while round.in_play:
        step = _step(round)
        round.refresh_from_db()
    return step


def _step(round: Round) -> Step:
    """As the table runner would take it. The next is put an hour off, to keep the real runner away."""
    later, statements = days.now() + timedelta(hours=1), []

    def count(execute: Callable[..., object], sql: str, *arguments: object) -> object:
        statements.append(sql)
        return execute(sql, *arguments)

    started = time.perf_counter()
    with connection.execute_wrapper(count), transaction.atomic():
        reveal.step(lifecycle.lock_round(round.pk), later)
    return Step((time.perf_counter() - started) * 1000, len(statements))
