"""Thirty days of past play that `casino reconcile` accepts, for a benchmark's own database.

    history = History(1_000_000)
    history.grow_to(100_000)  # the first three days
    history.grow_to(1_000_000)  # the rest, up to now

Between the two, play as other players than these, so that each wallet's entries stay in order of day.
"""

import random
from collections.abc import Iterator
from datetime import date, datetime, timedelta

from django.db import connection, transaction

from accounts.calendar import days
from accounts.models import ClosedDay, House, Role, Wallet
from accounts.models.protection import totals_by_day
from baccarat import summaries, tables
from baccarat.engine.shoe import ShoePlan
from baccarat.models import Bet, Table
from baccarat.terms import Terms
from benchmarks.support import people
from benchmarks.support.past_play import PastPlay
from casino import books
from casino.seals import sealing

DAYS = 30
PLAYERS, HEAVY_PLAYERS, HEAVY_WEIGHT = 200, 3, 25
VISITS_AT_ONCE = 8
ROUNDS_IN_A_VISIT = range(5, 120)
PLAYERS_AT_SHARED_TABLE = 6


class History:
    """The rare table and the rare player have one visit, the very first: the worst case for a newest-first list."""

    def __init__(self, final_bets: int, day_count: int = DAYS) -> None:
        with connection.cursor() as cursor:  # Play is added to closed days, so no worker may seal them.
            cursor.execute(f"SELECT pg_advisory_lock({sealing.LOCK})")
        self._final_bets, self._chance = final_bets, random.Random(0)
        self._cashier, self._manager = people.staff(Role.CASHIER), people.staff(Role.MANAGER)
        self.first_day = days.today() - timedelta(days=day_count - 1)
        self._start, self._end = days.start_of(self.first_day), days.now()

        *self.players, self.rare_player = people.players(PLAYERS, name="regular")
        self.heavy_player = self.players[0]
        self._weights = [HEAVY_WEIGHT] * HEAVY_PLAYERS + [1] * (len(self.players) - HEAVY_PLAYERS)
        Wallet.objects.filter(pk=self.players[-1].pk).update(is_test=True)

        self.busy_table, self.rare_table = people.new_table("busy"), people.new_table("rare")
        self.reshuffled_table = tables.configure(
            self._manager,
            Table(slug="reshuffled", name="Reshuffled"),
            Terms.preset("commission", plan=ShoePlan(reshuffle=True)),
        )
        # Closed until the history is whole, or its open round would be older than its history.
        self.shared_table = people.new_table("shared", mode=Table.Mode.SHARED, state=Table.State.CLOSED)

    def grow_to(self, bets: int) -> None:
        """Add play until it has this many bets, or a round's more. Every day before today ends up closed."""
        self.add_play(bets)
        summaries.discard()  # Voids were added to closed days.
        summaries.catch_up()
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")

    def add_play(self, bets: int) -> None:
        """As `grow_to`, but the summaries and the planner's statistics are left behind, as real play leaves them."""
        with transaction.atomic(), connection.cursor() as cursor:
            days.enter_alone()
            cursor.execute(
                "SET LOCAL session_replication_role = replica; SET LOCAL statement_timeout = 0; "
                "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL work_mem = '256MB'"
            )
            play = PastPlay(self._chance, self._cashier, self._manager)
            play.bets_placed = Bet.objects.filter(player__in=[*self.players, self.rare_player]).count()
            while play.bets_placed < bets:
                self._play_a_day(play, bets)
                play.write()
            self._close_days(days.today())
            cursor.execute(
                "DELETE FROM accounts_playerday; "
                "INSERT INTO accounts_playerday (wallet_id, day, deposited, staked, returned) "
                + totals_by_day("accounts_entry")
            )
        if bets >= self._final_bets:
            self.shared_table.state = Table.State.OPEN
            tables.configure(self._manager, self.shared_table, self.shared_table.rule_set.terms)

    def _time_of(self, bet_number: int) -> datetime:
        return self._start + (self._end - self._start) * (bet_number / self._final_bets)

    def _play_a_day(self, play: PastPlay, bets: int) -> None:
        play.day = days.day_of(self._time_of(play.bets_placed))
        cut_off = days.end_of(play.day)
        visits: dict[Iterator[None], list[int]] = {}
        if not play.bets_placed:
            visits[play.visit(self.rare_table, [self.rare_player.pk], 20)] = []
        while play.bets_placed < bets and (now := self._time_of(play.bets_placed)) < cut_off:
            play.now = now
            if len(visits) < VISITS_AT_ONCE:
                self._add_visit(play, visits)
            visit = self._chance.choice(list(visits))
            if next(visit, "over"):
                del visits[visit]
        for visit in visits:
            visit.close()

    def _add_visit(self, play: PastPlay, visits: dict[Iterator[None], list[int]]) -> None:
        """One party at a time has the shared table, and nobody is at two tables."""
        if any(len(party) > 1 for party in visits.values()):
            table, size = self._chance.choice([self.busy_table] * 3 + [self.reshuffled_table]), 1
        else:
            table, size = self.shared_table, PLAYERS_AT_SHARED_TABLE
        seated = {pk for party in visits.values() for pk in party}
        drawn = {player.pk for player in self._chance.choices(self.players, self._weights, k=size)}
        if len(party := sorted(drawn - seated)) >= min(size, 2):
            visits[play.visit(table, party, self._chance.choice(ROUNDS_IN_A_VISIT))] = party

    def _close_days(self, today: date) -> None:
        """Close every day again, since play was added to closed days. This queues no reports."""
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {ClosedDay._meta.db_table}")
        moved = {figures.day: figures for figures in books.every_day()}
        figures = moved[self.first_day]
        for day in (self.first_day + timedelta(days=n) for n in range((today - self.first_day).days)):
            figures = moved.get(day) or figures.carried_to(day)
            ClosedDay.objects.create(day=day, closed_at=days.end_of(day), figures=figures.as_json())
        House.objects.update(closed_through=today - days.ONE_DAY)
