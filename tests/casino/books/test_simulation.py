"""A seeded month at the casino, through the real actions, against books kept by an independent model."""

import random
from collections import Counter
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import product
from unittest import mock
from zoneinfo import ZoneInfo

import pytest

from accounts import cashier
from accounts.calendar import house
from accounts.cashier import thresholds
from accounts.controls import approvals
from accounts.core.refusals import Refusal
from accounts.identity import players
from accounts.models import Approval, CashMovement, ClosedDay, PlayerDay, User, Wallet
from baccarat import summaries
from baccarat.betting.slips import Slip
from baccarat.models import Round
from baccarat.play import private, shared
from baccarat.records import player_totals
from baccarat.terms import Terms
from casino.books import closing, reconcile
from casino.dashboard import takings
from casino.journal import codes
from casino.journal.chart import FIRST_CODES
from casino.reports.kinds import KINDS
from casino.reports.models import Report
from casino.revenue import keeping, tax
from tests.casino.books import month_end
from tests.casino.books.history import bring_in, correct, deal, void
from tests.casino.books.model import Books, any_cards
from tests.casino.books.month_end import nonzero
from tests.casino.reports.support import TABULAR
from tests.support import floor, partners

ZONE, CUT_OFF_HOUR = "America/New_York", 6
THRESHOLD = 150_00
SEED, STEPS = 1, 320
START = datetime(2031, 3, 6, 12, tzinfo=UTC)  # The clocks go forward three days later.
WEIGHTS = {
    "play_alone": 16,
    "bet_on_the_floor": 14,
    "take_back": 6,
    "deal_the_floor": 6,
    "bet_in_the_studio": 10,
    "deal_the_studio": 4,
    "correct_dealt": 6,
    "void_corrected": 2,
    "import_players": 1,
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
LINES = ("real", "test")
TENDERS = ("", "bank", "card", "other")


def gaming_day(instant):
    return (instant.astimezone(ZoneInfo(ZONE)) - timedelta(hours=CUT_OFF_HOUR)).date()


def shift(instant):
    return ("Day", "Swing", "Night")[(instant.astimezone(ZoneInfo(ZONE)).hour - 6) % 24 // 8]


def is_closed(round):
    return ClosedDay.objects.filter(day=round.settled_day).exists()


def is_waiting(cash_id):
    """Who must approve is the desk's rule and not the books', so the model is told."""
    return CashMovement.objects.get(pk=cash_id).status == "pending"


def report(kind, first, last):
    names = [name for column in KINDS[kind].columns for name in (column.name, column.exact_in) if name]
    rows = KINDS[kind].rows(Report(kind=kind, first_day=first, last_day=last))
    return [{name: row[name] for name in names} for row in rows]


def sums(rows, column, *keys):
    """By line, and then by these columns. What adds up to nothing is left out."""
    found = Counter()
    for row in rows:
        found[LINES[row["test_player"]], *(row[key] for key in keys)] += row[column]
    return nonzero(found)


class Simulation:
    """Each move is made in both. The model says beforehand whether the product must refuse it."""

    def __init__(self, cast, clock, rng, now, folder):
        self.folder = folder
        self.cast, self.clock, self.rng, self.now = cast, clock, rng, now
        self.books, self.seen = Books(gaming_day(now)), Counter()
        self.books.shift = shift(now)
        self.change_tax_and_codes("12.5")
        self.steps_taken = 0
        self.settled, self.to_approve, self.betting_since = [], set(), None
        self.through_partner = {}
        self.dealt, self.corrected, self.closed_reports = [], [], {}
        thresholds.change(cast.finance, THRESHOLD, THRESHOLD, "A small house")
        self.table = cast.new_table("pit", Terms.preset("no-commission"), mode="shared", betting_seconds=120)
        self.players = [cast.new_player(f"player{number}", "0") for number in range(4)]
        for player in self.players:
            self.deposit(player, THRESHOLD)

    def step(self, but=(), among=None):
        (move,) = self.rng.choices(
            list(WEIGHTS), [weight * (name not in but) for name, weight in WEIGHTS.items()]
        )
        getattr(self, move)(self.rng.choice(among or self.players))
        self.compare_wallets(move)

    def compare_wallets(self, move):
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
            self.books.settle(played.round.pk, played.round.cards, self.cast.signature.slug, commission=True)
            self.settled.append(played.round)

    def bet_on_the_floor(self, player):
        (stakes, affordable), round = self.stakes(player), floor.in_play(self.table)
        in_time = self.betting_since in (None, self.now)
        if self.attempt(affordable and in_time, shared.place, player, round.pk, Slip(stakes)):
            self.books.stake(round.pk, player.pk, stakes)
            self.betting_since = self.now

    def take_back(self, player):
        round = floor.in_play(self.table)
        has_bet = any(bet.who == player.pk for bet in self.books.rounds[round.pk])
        if self.attempt(has_bet and self.betting_since == self.now, shared.take_back, player, round.pk):
            self.books.undo(round.pk, player.pk)

    def deal_the_floor(self, _):
        if self.betting_since:
            round, self.betting_since = floor.finish(self.table), None
            self.books.settle(round.pk, round.cards, self.table.slug, commission=False)
            self.settled.append(round)

    def bet_in_the_studio(self, player):
        (stakes, affordable), round = self.stakes(player), floor.in_play(self.cast.studio)
        if self.attempt(affordable, shared.place, player, round.pk, Slip(stakes)):
            self.books.stake(round.pk, player.pk, stakes)

    def deal_the_studio(self, player):
        self.bet_in_the_studio(player)
        round = deal(self.cast, cards := any_cards(self.rng))
        self.books.settle(round.pk, cards, self.cast.studio.slug, self.cast.dealer.username, commission=True)
        self.settled.append(round)
        self.dealt.append(round)

    def correct_dealt(self, _):
        if self.dealt:
            self.correct(self.rng.choice(self.dealt))

    def correct(self, round):
        cards, before = any_cards(self.rng), self.books.money.copy()
        round.refresh_from_db()
        allowed = round.status == "settled" and self.books.can_change(round.pk, cards)
        if self.attempt(allowed, correct, self.cast, round, cards):
            self.books.correct(round.pk, cards)
            if self.books.money != before:
                self.seen["corrected again"] += round in self.corrected
                self.seen["corrected after closing"] += is_closed(round)
                self.corrected.append(round)
        # A refused approval would stand in the way of the next request.
        for waiting in Approval.objects.filter(status="pending", kind="correction"):
            approvals.decline(self.cast.finance, waiting.pk, "Not now")

    def void_corrected(self, _):
        if self.corrected:
            self.void(self.rng.choice(self.corrected))

    def void_settled(self, _):
        if self.settled:
            self.void(self.rng.choice(self.settled))  # Perhaps for the second time.

    def void(self, round):
        has_bets = bool(self.books.rounds[round.pk])
        if self.attempt(self.books.can_change(round.pk), void, self.cast, round):
            self.books.undo(round.pk)
            self.seen["void after closing"] += has_bets and is_closed(round)
            self.seen["void after correction"] += has_bets and round in self.corrected

    def import_players(self, _):
        """One with a balance, and one with none."""
        balance, names = self.rng.randint(1, 900_00), [f"player{len(self.players) + more}" for more in (0, 1)]
        self.attempt(True, bring_in, self.cast, {names[0]: f"{balance / 100:.2f}", names[1]: "0"})
        self.players += [User.objects.get(username=name) for name in names]
        self.books.bring_in(self.players[-2].pk, balance)

    def void_open(self, _):
        round, self.betting_since = floor.in_play(self.table), None
        void(self.cast, round)
        self.books.undo(round.pk)

    def add_partners(self):
        """Two, which use the same external ids."""
        both = [partners.make_partner(name) for name in ("Acme", "-Zenith")]
        for partner, external_id in product(both, ("a", "b")):
            link = partners.make_player(partner, external_id)
            self.through_partner[link.user] = link
            self.players.append(link.user)
            self.books.partner[link.pk] = partner.name
            self.deposit(link.user, 300_00)

    def transfer(self, player, direction, amount):
        allowed = direction == "in" or amount <= self.books.balance(player.pk)
        if self.attempt(
            allowed, partners.transfer, self.through_partner[player], direction, f"{amount / 100:.2f}"
        ):
            self.books.transfer(player.pk, direction, amount)

    def deposit(self, player, amount=None):
        amount = amount or self.rng.randint(1, 200_00)
        if player in self.through_partner:
            self.transfer(player, "in", amount)
            return
        cash = cashier.deposit(
            self.cast.cashier, player.pk, amount, "Cash", "Slip", TENDERS[amount % len(TENDERS)]
        )
        self.books.ask(cash.pk, player.pk, "deposits", amount)
        if is_waiting(cash.pk):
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
        if player in self.through_partner:
            self.transfer(player, "out", amount)
            return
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
            if is_waiting(key):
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
            if isinstance(asked, Approval):  # A player with no history needs none.
                approvals.approve(self.cast.finance, asked.pk)
            self.books.line[player.pk] = "test" if to_test else "real"
        self.deposit(player)

    def change_tax_and_codes(self, percent):
        tax.set_rate(self.cast.finance, self.books.day, Decimal(percent), "The law")
        codes.change(self.cast.finance, FIRST_CODES | {"tax_payable": percent}, self.books.day, "By rate")
        self.books.tax_rate = Fraction(percent) / 100

    def let_time_pass(self, _, hours=None):
        self.now += timedelta(hours=hours or self.rng.choice((1, 1, 5, 12, 24, 50)))
        self.clock.set(self.now)
        self.books.move_to(gaming_day(self.now))
        self.books.shift = shift(self.now)

    def close_days(self, _):
        self.seen["catching up"] += len(closing.close_due()) > 1
        assert dict(ClosedDay.objects.values_list("day", "figures")) == self.books.past
        if self.books.past:
            period = (min(self.books.past), max(self.books.past))
            self.closed_reports[period] = {kind: report(kind, *period) for kind in TABULAR}
            keeping.catch_up()

    def finish(self):
        self.let_time_pass(None, hours=25)
        self.compare_summaries()  # The job has yet to reach the last voids and corrections.
        self.close_days(None)
        summaries.catch_up()
        self.compare_summaries()
        assert reconcile() == []
        *earlier, (period, latest) = self.closed_reports.items()
        for days, reports in earlier:
            assert {kind: report(kind, *days) for kind in TABULAR} == reports, days
        self.compare_play(latest, *period)
        self.compare_exceptions(latest)
        month_end.compare_revenue(self.books, *period)
        month_end.compare_statements(self.books, *period)
        month_end.compare_detail(self.books, *period)
        month_end.compare_journal(self.books, *period, self.folder)
        month_end.compare_pack(self.books, *period, self.folder)
        kept = {
            (day.wallet_id, day.day, name): getattr(day, name)
            for day in PlayerDay.objects.all()
            for name in ("staked", "returned")
        }
        assert nonzero(kept) == nonzero(self.books.spending())

    def compare_summaries(self):
        for day, figures in self.books.past.items():
            shown, play = takings.of_day(day), self.books.play[day]
            for line in LINES:
                due = (play.get((line, "staked"), 0), figures[line]["house_win"])
                assert (getattr(shown, line).turnover, getattr(shown, line).house_win) == due, day
        for player in self.players:
            bets = [bet for bets in self.books.rounds.values() for bet in bets if bet.who == player.pk]
            lost = sum(bet.stake - bet.returned for bet in bets if bet.settled_on)
            assert sum(totals.actual_win for totals in player_totals.of(player.pk)) == lost

    def compare_play(self, reports, first, last):
        past, play = self.books.past, self.books.play
        won = nonzero({(line, day): past[day][line]["house_win"] for day in past for line in LINES})
        for kind in ("sessions", "wallets"):
            assert sums(reports[kind], "house_win", "gaming_day") == won, kind
        for name in ("staked", "returned", "rounds", "banker_wins", "ties", "pushes"):
            due = {(line, day): play[day].get((line, name)) for day in play for line in LINES}
            assert sums(reports["sessions"], name, "gaming_day") == nonzero(due), name
        since = first + (last - first) / 2
        for kind in ("sessions", "tables", "wallets"):
            due = {
                (line,): sum(past[day][line]["house_win"] for day in past if day >= since) for line in LINES
            }
            assert sums(report(kind, since, last), "house_win") == nonzero(due), kind
        for day, figures in past.items():
            owed = {(line,): sum(figures[line]["closing"].values()) for line in LINES}
            assert sums(report("liability", day, day), "liability") == nonzero(owed), day

    def compare_exceptions(self, reports):
        def due(column, *causes):
            return {
                (line, day, cause): amount
                for (day, line, cause, name), amount in self.books.exceptions.items()
                if amount and name == column and cause in causes
            }

        rows = [
            row | {"cause": row["cause"] or "adjustment"}
            for row in reports["exceptions"]
            if row["type"] != "large_win"
        ]
        causes = ("void", "corrected_cards", "adjustment", "opening_balance")
        assert sums(rows, "amount", "gaming_day", "cause") == due("amount", *causes)
        later = due("house_win_correction", *causes)
        assert sums(rows, "house_win_correction", "gaming_day", "cause") == later
        changes = [row for row in reports["sessions"] if row["row_type"] == "correction"]
        assert sums(changes, "house_win", "gaming_day", "cause") == later
        for name in ("house_win", "commission", "exact_theoretical_win"):
            assert sums(reports["tables"], name, "cause") == sums(reports["sessions"], name, "cause"), name
        for name, cause in [("corrections", "corrected_cards"), ("opening_balances", "opening_balance")]:
            by_day = {key[:2]: amount for key, amount in due("amount", cause).items()}
            assert sums(reports["wallets"], name, "gaming_day") == sums(rows, name, "gaming_day") == by_day


@pytest.fixture
def casino(cast, clock, settings, tmp_path):
    settings.TIME_ZONE, settings.CASINO_DAY_START = ZONE, time(CUT_OFF_HOUR)
    settings.CASINO_HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    house.adopt_settings()
    clock.set(START)
    with mock.patch("baccarat.shoes.software.secrets", mock.Mock(token_bytes=random.Random(SEED).randbytes)):
        yield Simulation(cast, clock, random.Random(SEED), START, tmp_path)


def test_the_books_match_an_independent_model(casino):
    for _ in range(STEPS):
        casino.step()
    casino.change_tax_and_codes("38.7525")
    casino.add_partners()
    while casino.now < START + timedelta(days=30):  # The rest of the month is quiet.
        casino.let_time_pass(None, hours=29)
        for _ in range(3):
            casino.step(but=("let_time_pass", "close_days"))
            casino.step(but=("let_time_pass", "close_days"), among=list(casino.through_partner))
    casino.finish()

    # A seed proves little unless it reaches the awkward cases.
    for figures in casino.books.past.values():
        casino.seen.update(name for name, amount in figures["real"]["closing"].items() if amount)
        casino.seen["test play"] += figures["test"]["house_win"] != 0

    for held in casino.books.partners_past.values():
        casino.seen.update(
            f"partner's {name}" for (partner, name), amount in held.items() if partner and amount
        )
    assert {"partner's transfers_out", "partner's open_stakes"} <= set(casino.seen)
    awkward = {"debt", "refusal", "void after closing", "catching up", "take_back", "unflag_test"}
    awkward |= {"corrected again", "corrected after closing", "void after correction", "bring_in"}
    assert awkward | {"test play", "open_stakes", "held_withdrawals"} <= set(+casino.seen)
    assert Round.objects.filter(status="void", settled_day=None, bets__isnull=False).exists()


def test_every_order_of_corrections_and_a_void_on_the_same_day_or_the_next(casino):
    stories = [
        [(sum(gaps[: place + 1]), move) for place, move in enumerate(moves)]
        for corrections, voids in product((1, 2), (0, 1))
        for moves in [[casino.correct] * corrections + [casino.void] * voids]
        for gaps in product((0, 1), repeat=len(moves))
    ]
    # One backs Player and the other Banker, so that any change of winner moves money.
    first, second = casino.players[:2]
    casino.change_line(second)
    for player in (first, second):
        casino.deposit(player, 3000_00)
    while casino.books.pending:
        casino.complete_cash(None)
    for _ in stories:
        casino.bet_in_the_studio(first)
        casino.deal_the_studio(second)
    for today in range(4):
        for round, story in zip(casino.dealt, stories, strict=True):
            for move in [move for day, move in story if day == today]:
                move(round)
        casino.compare_wallets(today)
        casino.let_time_pass(None, hours=24)
        casino.close_days(None)
        if today == 1:
            casino.change_line(second)  # From now on, what changes in their test play is written off.
    casino.finish()
    assert casino.books.past[gaming_day(START) + timedelta(days=2)]["test"]["adjustments"]
    assert (casino.seen["correct"], casino.seen["void"], casino.seen["refusal"]) == (30, 12, 0)
