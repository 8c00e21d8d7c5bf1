"""Deals the simulated days from real shuffles, stores the rounds, bets and cash, and runs the job as they go.

It posts nothing to the ledger, which no detector's decision reads.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import islice

from django.db import transaction

from accounts.calendar import days
from accounts.core import money
from accounts.models import CashMovement, PlayerRecord, Role, User, Wallet
from baccarat import tables
from baccarat.engine import payouts
from baccarat.engine.coup import deal
from baccarat.engine.rules import PRESETS
from baccarat.engine.shuffle import SEED_BYTES, shuffled
from baccarat.engine.spots import SPOTS
from baccarat.models import Bet, Round, Session, Shoe, Table
from baccarat.terms import Terms, default_limits
from benchmarks.support import people as staffing
from benchmarks.support.loader import Loader, Row
from benchmarks.support.surveillance.cheats import CROOKED_TABLE, IN, LATE_TABLE, OUT
from benchmarks.support.surveillance.habits import Seat, View
from benchmarks.support.surveillance.people import PRIVATE, ROUNDS_A_DAY, Payment, Person, Plan, Visit
from casino.risk import job

VOID_CHANCE = 0.002
BUY_IN, MOST_BUY_INS = 20, 4
DEALERS, ROUNDS_IN_A_TURN = 3, 40


class Floor:
    def __init__(self, chance: random.Random, plan: Plan, everyone: list[Person]) -> None:
        self._chance, self._plan, self._everyone, self._unit = chance, plan, everyone, 10 ** money.places()
        self._cashier = staffing.staff(Role.CASHIER)
        self._dealers = [User.objects.create(username=f"dealer{n}", role=Role.DEALER) for n in range(DEALERS)]
        self._tables = {slug: _new_table(slug) for slug in (*plan.tables, PRIVATE)}
        _enrol(everyone)
        self._to = {model: Loader(model) for model in (CashMovement, Session, Shoe, Round, Bet)}
        self._first_day = days.today() - timedelta(days=plan.days)

    def run(self, rounds_between_jobs: int) -> None:
        job.run()
        for day in range(self._plan.days):
            self._day = self._first_day + timedelta(days=day)
            arrivals: dict[int, list[tuple[Person, Visit]]] = defaultdict(list)
            payments: dict[int, list[tuple[Person, Payment]]] = defaultdict(list)
            for person in self._everyone:
                for visit in (each for each in person.visits if each.day == day):
                    arrivals[visit.start].append((person, visit))
                for payment in (each for each in person.payments or () if each.day == day):
                    payments[payment.tick].append((person, payment))
            games = {slug: _Game(self, self._tables[slug]) for slug in self._plan.tables}
            in_play = list(games.values())
            for self._tick in range(ROUNDS_A_DAY + 1):
                self._now = days.start_of(self._day) + timedelta(minutes=self._tick)
                for person, payment in payments[self._tick]:
                    self._pay(
                        person, payment.kind, payment.amount * self._unit, payment.tender, payment.status
                    )
                for person, visit in arrivals[self._tick]:
                    session = self._session(person, self._tables[visit.table])
                    game = games.get(visit.table) or _Game(self, self._tables[PRIVATE], session)
                    game.stays.append(self._stay(person, visit, game, session))
                    in_play += [game] if game.owner else []
                for game in in_play:
                    game.play(self._tick)
                in_play = [game for game in in_play if game.stays or not game.owner]
                if self._tick and self._tick % rounds_between_jobs == 0:
                    self._watch()

    def _watch(self) -> None:
        with transaction.atomic():
            for loader in self._to.values():
                loader.write()
        if not job.run():
            raise RuntimeError("The job left work undone.")

    def _session(self, person: Person, table: Table) -> Row:
        times = dict.fromkeys(("started_at", "last_played_at", "ended_at"), self._now)
        return self._to[Session].add(
            player_id=person.pk, table_id=table.pk, gaming_day=self._day, is_test=False, **times
        )

    def _stay(self, person: Person, visit: Visit, game: "_Game", session: Row) -> Iterator[bool]:
        """Each step plays the round that the game has just dealt."""
        seat, buy_ins = Seat(self._chance, game.view, person.unit), 0
        terms = game.view.terms
        for wanted in islice(visit.strategy(seat), visit.rounds):
            is_out = self._chance.random() < person.sits_out
            stakes = {
                spot: min(stake * self._unit, terms.limits[spot].maximum)
                for spot, stake in wanted.items()
                if stake
                and not is_out
                and (terms.side_bets_open(game.view.number) or not SPOTS[spot].is_side_bet)
            }
            while person.payments is None and person.balance < sum(stakes.values()):
                if (buy_ins := buy_ins + 1) > MOST_BUY_INS and not person.cheat:
                    return
                self._pay(person, IN, BUY_IN * person.unit * self._unit, person.tender)
            seat.last_net = sum(self._bet(game, session, spot, stake) for spot, stake in stakes.items())
            person.balance += seat.last_net
            yield True
        if person.payments is None and person.balance > 0 and self._chance.random() < 0.6:
            self._pay(person, OUT, person.balance, person.tender)

    def _bet(self, game: "_Game", session: Row, spot: str, stake: int) -> int:
        payout = payouts.settle(game.view.terms.rules, spot, stake, game.view.coming)
        self._to[Bet].add(
            round_id=game.round["id"],
            player_id=session["player_id"],
            session_id=session["id"],
            spot=spot,
            stake=stake,
            result=payout.result.value,
            returned=payout.returned,
            commission=payout.commission,
            is_test=False,
            placed_at=self._now,
            placed_day=self._day,
            settled_day=self._day,
            voided_day=game.round["voided_day"],
        )
        return 0 if game.round["voided_day"] else payout.returned - stake

    def _pay(self, person: Person, kind: str, amount: int, tender: str, status: str = "done") -> None:
        person.balance += amount if kind == IN else -amount
        decided = {"decided_by_id": self._cashier.pk, "decided_at": self._now, "decided_day": self._day}
        self._to[CashMovement].add(
            wallet_id=person.pk,
            kind=kind,
            amount=amount,
            tender=tender,
            is_test=False,
            status=status,
            requested_by_id=self._cashier.pk,
            requested_at=self._now,
            requested_day=self._day,
            cashier_id=self._cashier.pk,
            desk_day=self._day,
            **(decided if status == "done" else {}),
        )

    def rounds(self, game: "_Game") -> Iterator[Row]:
        view, table, owner = game.view, game.table, game.owner
        plan = view.terms.plan
        while True:
            seed = self._chance.randbytes(SEED_BYTES)
            burn_card, position = plan.burn(seed, "")
            shoe = self._to[Shoe].add(
                table_id=table.pk,
                decks=plan.decks,
                cut_card=plan.cut_card,
                reshuffle=False,
                burn_card=burn_card,
                started_at=self._now,
                ended_at=self._now,
            )
            view.number, view.road, view.seen = 1, [], [burn_card]
            cards, is_over = islice(shuffled(seed, "", plan.decks), position, None), False
            while not is_over:
                is_over, view.coming = plan.is_last_round(position), deal(cards)
                is_void = self._chance.random() < VOID_CHANCE
                view.dealer = (
                    self._tick // ROUNDS_IN_A_TURN % DEALERS if table.mode == Table.Mode.DEALER else None
                )
                yield self._to[Round].add(
                    table_id=table.pk,
                    shoe_id=shoe["id"],
                    rules_id=table.rules_id,
                    session_id=owner and owner["id"],
                    dealer_id=None if view.dealer is None else self._dealers[view.dealer].pk,
                    number=view.number,
                    status="void" if is_void else "settled",
                    position=position,
                    cards=" ".join(view.coming.cards),
                    winner=view.coming.score.winner.value,
                    opened_at=self._now,
                    settled_at=self._now,
                    settled_day=self._day,
                    voided_day=self._day if is_void else None,
                )
                view.number, position = view.number + 1, position + len(view.coming.cards)
                view.seen += view.coming.cards
                view.road += {view.coming.score.winner.value} - {"tie"}


class _Game:
    """A table on one day, or one player's stay at the private table."""

    def __init__(self, floor: Floor, table: Table, owner: Row | None = None) -> None:
        self.table, self.owner, self.view = table, owner, View(table.rule_set.terms, None)
        self.stays: list[Iterator[bool]] = []
        self._rounds = floor.rounds(self)

    def play(self, tick: int) -> None:
        self.view.tick, self.round = tick, next(self._rounds)
        self.stays = [stay for stay in self.stays if next(stay, False)]


def _new_table(slug: str) -> Table:
    rules = PRESETS["commission"].with_every_bet()
    terms = Terms(rules, {spot: default_limits(spot) for spot in rules.odds})
    mode = {PRIVATE: Table.Mode.PRIVATE, CROOKED_TABLE: Table.Mode.DEALER, LATE_TABLE: Table.Mode.DEALER}
    table = Table(slug=slug, name=slug.title(), mode=mode.get(slug, Table.Mode.SHARED))
    return tables.configure(
        staffing.staff(Role.MANAGER),
        table,
        replace(terms, side_bet_rounds=100) if slug == LATE_TABLE else terms,
    )


def _enrol(everyone: list[Person]) -> None:
    for number, person in enumerate(everyone):
        person.pk = User.objects.create(username=f"player{number}", date_of_birth=person.born).pk
        PlayerRecord.objects.create(
            user_id=person.pk, legal_name=person.name, document_number=person.document
        )
    excluded = Wallet.objects.filter(pk__in=[person.pk for person in everyone if person.is_excluded])
    excluded.update(break_kind="exclusion", break_until=days.now() + timedelta(days=365))
