"""Settling a shared round of 10,000 bets by 4,000 players.

The time runs from taking the table's lock to the commit. The first round also starts every player's session.
"""

import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from itertools import cycle
from typing import NamedTuple

from django.db import connection, transaction

from accounts import ledger
from accounts.calendar import days
from accounts.core import money
from accounts.core.sql.batch import Batch
from accounts.models import Entry, User
from baccarat.models import Bet, Round, Table
from baccarat.play import reveal, runner
from baccarat.rounds import lifecycle
from benchmarks.support import people
from benchmarks.support.casino import running_casino
from benchmarks.support.figures import Figure, none_of, under
from casino import books

BETS, PLAYERS, FEW = 10_000, 4000, 10
ROUNDS = 3
TARGET_MS = 2000


class Step(NamedTuple):
    ms: float
    statements: int


def measure() -> Iterator[Figure]:
    with running_casino():
        players = people.players(PLAYERS, funds="1000")
        runner.calm_the_collector()  # As `casino runner` does.
        few, many = _settle_rounds("few", players[:FEW], 2 * FEW), _settle_rounds("many", players, BETS)
        paid = Entry.objects.filter(kind=Entry.Kind.PAYOUT).count()
        unsettled = (2 * FEW + BETS) * ROUNDS - Bet.objects.exclude(settled_day=None).count()
        differences = books.reconcile()
    for number, step in enumerate(many, start=1):
        yield under(f"Round {number}", step.ms, TARGET_MS, "ms")
    yield Figure("Pay-outs in a round, on average", f"{paid / ROUNDS:,.0f}")
    most, allowed = (max(step.statements for step in steps) for steps in (many, few))
    yield Figure("Statements", str(most), f"no more than the {allowed} for {FEW} players", most <= allowed)
    yield none_of("Bets left unsettled", unsettled)
    yield none_of("Differences in the books", len(differences))


def _settle_rounds(slug: str, players: list[User], bets: int) -> list[Step]:
    table = people.new_table(slug, mode=Table.Mode.SHARED)
    return [_settle(lifecycle.round_in_play(table), players, bets) for _ in range(ROUNDS)]


def _settle(round: Round, players: list[User], bets: int) -> Step:
    _place(round, players, bets)
    while round.in_play:
        step = _step(round)
        round.refresh_from_db()
    return step


@transaction.atomic
def _place(round: Round, players: list[User], count: int) -> None:
    """Half on Player and half on Banker, so that half are paid, or all of them on a tie.

    They go straight into the ledger, since taking bets is what other benchmarks measure.
    """
    wallets, moment, batch = ledger.lock_all(player.pk for player in players), days.enter(), Batch()
    stake, spots = money.from_text("10"), ["player", "banker"]
    bets = [
        Bet(
            round=round,
            player_id=player.pk,
            spot=spots[(number + number // len(players)) % 2],
            stake=stake,
            is_test=False,
            placed_at=moment.now,
            placed_day=moment.day,
        )
        for number, player in zip(range(count), cycle(players))
    ]
    batch.add(*bets)
    batch.assign_ids()
    for bet in bets:
        wallet = wallets[bet.player_id]
        ledger.post(batch, wallet, moment, Entry.Kind.STAKE, -stake, str(bet), is_test=False, bet_id=bet.pk)
    batch.write()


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
