"""Seeded weeks at the casino, through the real actions, against books kept by an independent model."""

import random
from collections import Counter
from datetime import UTC, datetime, time, timedelta
from unittest import mock
from zoneinfo import ZoneInfo

import pytest

from accounts import cashier
from accounts.calendar import house
from accounts.cashier import thresholds
from accounts.controls import approvals
from accounts.core.refusals import Refusal
from accounts.identity import players
from accounts.models import Approval, ClosedDay, Wallet
from baccarat import summaries
from baccarat.betting.slips import Slip
from baccarat.models import Round
from baccarat.play import private, shared
from baccarat.terms import Terms
from casino.books import closing, reconcile
from casino.dashboard import takings
from casino.reports.kinds import KINDS
from casino.reports.models import Report
from tests.casino.books.history import void
from tests.casino.books.model import Books
from tests.support import floor

ZONE, CUT_OFF_HOUR = "America/New_York", 6
THRESHOLD = 150_00
SEED, STEPS = 1, 250
START = datetime(2031, 3, 6, 12, tzinfo=UTC)  # The clocks go forward three days later.
WEIGHTS = {
    "play_alone": 16,
    "bet_on_the_floor": 14,
    "take_back": 6,
    "deal_the_floor": 6,
    "void_settled": 5,
    "void_open": 2,
    "deposit": 7,
    "adjust": 3,
    "withdraw": 5,
    "complete_cash": 8,
    "decline_cash": 3,
    "change_line": 4,
    "let_time_pass": 5,
    "close_days": 2,
}


def gaming_day(instant):
    return (instant.astimezone(ZoneInfo(ZONE)) - timedelta(hours=CUT_OFF_HOUR)).date()


class Simulation:
    """Each move is made in both. The model says beforehand whether the product must refuse it."""

    def __init__(self, cast, clock, rng, now):
        self.cast, self.clock, self.rng, self.now = cast, clock, rng, now
        self.books, self.seen = Books(gaming_day(now)), Counter()
        self.steps_taken = 0
        self.settled, self.to_approve, self.betting_since = [], set(), None
        thresholds.change(cast.finance, THRESHOLD, THRESHOLD, "A small house")
        self.table = cast.new_table("pit", Terms.preset("no-commission"), mode="shared", betting_seconds=120)
        self.players = [cast.new_player(f"player{number}", "0") for number in range(4)]
        for player in self.players:
            self.deposit(player, THRESHOLD)

    def step(self):
        (move,) = self.rng.choices(list(WEIGHTS), list(WEIGHTS.values()))
        getattr(self, move)(self.rng.choice(self.players))
        balances = dict(Wallet.objects.values_list("pk", "balance"))
        assert balances == {player.pk: self.books.balance(player.pk) for player in self.players}, move
        for (who, line), amount in self.books.money.items():
            assert not amount or line == self.books.line[who], move
        if self.steps_taken % 7 == 0:
            summaries.catch_up()
        self.steps_taken += 1
        self.seen["debt"] += min(balances.values()) < 0

    def attempt(self, allowed, action, *args):
        if allowed:
            self.seen[action.__name__] += 1
            return action(*args) or True
        self.seen["refusal"] += 1
        with pytest.raises(Refusal):
            action(*args)
        return None

    def stakes(self, player):
        # One side for each player, since nobody may back both hands.
        stakes = {("player", "banker")[self.players.index(player) % 2]: self.rng.randint(1_00, 60_00)}
        if self.rng.random() < 0.3:
            stakes["tie"] = self.rng.randint(1_00, 9_00)
        return stakes, sum(stakes.values()) <= self.books.balance(player.pk)

    def play_alone(self, player):
        stakes, affordable = self.stakes(player)
        if played := self.attempt(affordable, private.play, player, self.cast.signature, Slip(stakes)):
            self.books.stake(played.round.pk, player.pk, stakes)
            self.books.settle(played.round.pk, played.round.cards, commission=True)
            self.settled.append(played.round)

    def bet_on_the_floor(self, player):
        (stakes, affordable), round = self.stakes(player), floor.in_play(self.table)
        in_time = self.betting_since in (None, self.now)
        if self.attempt(affordable and in_time, shared.place, player, round.pk, Slip(stakes)):
            self.books.stake(round.pk, player.pk, stakes)
            self.betting_since = self.now

    def take_back(self, player):
        round = floor.in_play(self.table)
        has_bet = any(bet.who == player.pk for bet in self.books.open_bets())
        if self.attempt(has_bet and self.betting_since == self.now, shared.take_back, player, round.pk):
            self.books.undo(round.pk, player.pk)

    def deal_the_floor(self, _):
        if self.betting_since:
            round, self.betting_since = floor.finish(self.table), None
            self.books.settle(round.pk, round.cards, commission=False)
            self.settled.append(round)

    def void_settled(self, _):
        if self.settled:
            round = self.rng.choice(self.settled)  # Perhaps for the second time.
            is_closed = ClosedDay.objects.filter(day=round.settled_day).exists()
            self.seen["void after closing"] += is_closed and bool(self.books.rounds[round.pk])
            if self.attempt(self.books.can_void(round.pk), void, self.cast, round):
                self.books.undo(round.pk)

    def void_open(self, _):
        round, self.betting_since = floor.in_play(self.table), None
        void(self.cast, round)
        self.books.undo(round.pk)

    def deposit(self, player, amount=None):
        amount = amount or self.rng.randint(1, 200_00)
        cash = cashier.deposit(self.cast.cashier, player.pk, amount, "Cash", "Slip")
        self.books.ask(cash.pk, player.pk, "deposits", amount)
        if amount > THRESHOLD:
            self.to_approve.add(cash.pk)
        else:
            self.books.complete(cash.pk)

    def adjust(self, player):
        amount = self.rng.choice((1, -1)) * self.rng.randint(1, 50_00)
        allowed = amount > 0 or self.books.balance(player.pk) >= -amount
        if cash := self.attempt(allowed, cashier.adjust, self.cast.cashier, player.pk, amount, "Slip", "7"):
            self.books.ask(cash.pk, player.pk, "adjustments", amount)
            self.to_approve.add(cash.pk)

    def withdraw(self, player, amount=None):
        amount = amount or self.rng.randint(1, 200_00)
        allowed = amount <= self.books.balance(player.pk)
        if cash := self.attempt(allowed, cashier.request_withdrawal, player, amount):
            self.books.ask(cash.pk, player.pk, "paid_withdrawals", amount)

    def complete_cash(self, _):
        if self.books.pending:
            self.advance_cash(self.rng.choice(list(self.books.pending)))

    def advance_cash(self, key):
        allowed = self.books.can_complete(key)
        if key in self.to_approve:
            approval = Approval.objects.get(kind="cash", subject_id=key)
            if self.attempt(allowed, approvals.approve, self.cast.finance, approval.pk):
                self.books.complete(key)
        elif self.attempt(allowed, cashier.pay, self.cast.cashier, key, "Cheque"):
            if self.books.pending[key].amount > THRESHOLD:
                self.to_approve.add(key)
            else:
                self.books.complete(key)

    def decline_cash(self, _):
        if self.books.pending:
            key = self.rng.choice(list(self.books.pending))
            self.attempt(True, cashier.decline, self.cast.cashier, key, "No")
            self.books.drop(key)

    def change_line(self, player):
        """Cash out, then try to become a test player or a real one."""
        if (balance := self.books.balance(player.pk)) > 0:
            self.withdraw(player, balance)
        for _ in range(2):
            for key in [key for key, cash in self.books.pending.items() if cash.who == player.pk]:
                self.advance_cash(key)
        to_test = self.books.line[player.pk] == "real"
        change = players.flag_test if to_test else players.unflag_test
        if asked := self.attempt(self.books.is_clear(player.pk), change, self.cast.manager, player.pk, "QA"):
            if to_test:
                approvals.approve(self.cast.finance, asked.pk)
            self.books.line[player.pk] = "test" if to_test else "real"
        self.deposit(player)

    def let_time_pass(self, _, hours=None):
        self.now += timedelta(hours=hours or self.rng.choice((1, 1, 5, 12, 24, 50)))
        self.clock.set(self.now)
        self.books.move_to(gaming_day(self.now))

    def close_days(self, _):
        self.seen["catching up"] += len(closing.close_due()) > 1
        assert dict(ClosedDay.objects.values_list("day", "figures")) == self.books.past


def reported(kind, column, first, last):
    sums = Counter()
    for row in KINDS[kind].rows(Report(kind=kind, first_day=first, last_day=last)):
        sums["test" if row["test_player"] else "real"] += row[column] or 0
    return sums


def test_the_books_match_an_independent_model(cast, clock, settings):
    settings.TIME_ZONE, settings.CASINO_DAY_START = ZONE, time(CUT_OFF_HOUR)
    house.adopt_settings()
    clock.set(START)
    with mock.patch("baccarat.shoes.software.secrets", mock.Mock(token_bytes=random.Random(SEED).randbytes)):
        casino = Simulation(cast, clock, random.Random(SEED), START)
        for _ in range(STEPS):
            casino.step()
    casino.let_time_pass(None, hours=25)
    casino.close_days(None)
    assert reconcile() == []

    past, lines = casino.books.past, ("real", "test")
    first, last = min(past), max(past)
    for since in (first, first + (last - first) / 2):
        won = {line: sum(past[day][line]["house_win"] for day in past if day >= since) for line in lines}
        for kind in ("sessions", "tables", "wallets"):
            assert reported(kind, "house_win", since, last) == Counter(won), kind
    for day, figures in past.items():
        owed = {line: sum(figures[line]["closing"].values()) for line in lines}
        assert reported("liability", "liability", day, day) == Counter(owed), day
        shown = takings.of_day(day)
        assert [shown.real.house_win, shown.test.house_win] == [
            figures[line]["house_win"] for line in lines
        ], day

    # A seed proves little unless it reaches the awkward cases.
    for figures in past.values():
        casino.seen.update(name for name, amount in figures["real"]["closing"].items() if amount)
        casino.seen["test play"] += figures["test"]["house_win"] != 0
    awkward = {"debt", "refusal", "void after closing", "catching up", "take_back", "unflag_test"}
    assert awkward | {"test play", "open_stakes", "held_withdrawals"} <= set(+casino.seen)
    assert Round.objects.filter(status="void", settled_day=None, bets__isnull=False).exists()
