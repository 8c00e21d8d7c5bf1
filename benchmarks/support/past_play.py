"""Play as the actions would have stored it: real shuffles and pay-outs, but no lock, query or check."""

import json
import random
from collections.abc import Iterator
from datetime import date, datetime
from itertools import islice

from django.db import connection
from django.db.models import Model

from accounts.core import money
from accounts.models import AuditEvent, CashMovement, Entry, User, Wallet
from baccarat.engine import payouts
from baccarat.engine.coup import Coup, deal
from baccarat.engine.shuffle import SEED_BYTES, commitment, shuffled
from baccarat.engine.spots import SPOTS
from baccarat.models import Bet, Round, Session, Shoe, ShoeSeed, Table
from benchmarks.support.loader import Loader, Row

MAIN_SPOTS = ("banker", "banker", "player")
SIDE_BET_CHANCE = 0.3
VOID_CHANCE = 0.0005
TOP_UP = "2000"
_SET_BALANCES = """
    UPDATE accounts_wallet SET balance = new.balance, last_sequence = new.sequence
    FROM unnest(%s::bigint[], %s::bigint[], %s::bigint[]) new (id, balance, sequence) WHERE player_id = new.id
"""


class PastPlay:
    """The caller moves `now` and `day`, and owns the transaction."""

    now: datetime
    day: date

    def __init__(self, chance: random.Random, cashier: User, manager: User) -> None:
        self.bets_placed = 0
        self._chance, self._cashier, self._manager = chance, cashier, manager
        self._wallets = Wallet.objects.in_bulk()
        self._payouts: dict[object, payouts.Payout] = {}
        models = (CashMovement, Session, Shoe, ShoeSeed, Round, Bet, Entry, AuditEvent)
        self._to = {model: Loader(model) for model in models}

    def write(self) -> None:
        """Call this only between visits."""
        for loader in self._to.values():
            loader.write()
        columns = zip(
            *((each.pk, each.balance, each.last_sequence) for each in self._wallets.values()), strict=True
        )
        with connection.cursor() as cursor:
            cursor.execute(_SET_BALANCES, [list(column) for column in columns])

    def visit(self, table: Table, player_ids: list[int], rounds: int) -> Iterator[None]:
        """Each step plays one round. Closing it makes the players leave."""
        sessions = [self._start_session(table, self._wallets[pk]) for pk in player_ids]
        coups = self._coups(table, sessions[0] if table.is_private else None)
        try:
            for round, coup in islice(coups, rounds):
                self._settle(table, round, coup, sessions)
                yield
        finally:
            coups.close()
            for session in sessions:
                session.update(ended_at=session["last_played_at"], ending=Session.Ending.LEFT.value)

    def _start_session(self, table: Table, wallet: Wallet) -> Row:
        return self._to[Session].add(
            player_id=wallet.pk,
            table_id=table.pk,
            gaming_day=self.day,
            is_test=wallet.is_test,
            started_at=self.now,
        )

    def _coups(self, table: Table, owner: Row | None) -> Iterator[tuple[Row, Coup]]:
        plan = table.rule_set.terms.plan
        while True:
            seed = self._chance.randbytes(SEED_BYTES)
            burn_card, position = plan.burn(seed, "")
            shoe = self._to[Shoe].add(
                table_id=table.pk,
                player_id=owner and owner["player_id"],
                session_id=owner and owner["id"],
                decks=plan.decks,
                reshuffle=plan.reshuffle,
                cut_card=plan.cut_card,
                commitment=commitment(seed),
                burn_card=burn_card or "",
                position=position,
                started_at=self.now,
            )
            self._to[ShoeSeed].add(shoe_id=shoe["id"], seed=seed)
            cards, is_over = islice(shuffled(seed, "", plan.decks), position, None), False
            while not is_over:
                is_over, coup = plan.is_last_round(shoe["position"]), deal(cards)
                yield self._deal(table, shoe, coup), coup

    def _deal(self, table: Table, shoe: Row, coup: Coup) -> Row:
        position, number = shoe["position"], shoe["rounds_dealt"] + 1
        shoe.update(position=position + len(coup.cards), rounds_dealt=number, ended_at=self.now)
        return self._to[Round].add(
            table_id=table.pk,
            shoe_id=shoe["id"],
            rules_id=table.rules_id,
            session_id=shoe["session_id"],
            number=number,
            status="settled",
            position=position,
            cards=" ".join(coup.cards),
            winner=coup.score.winner.value,
            natural=coup.score.natural,
            player_pair=bool(coup.pairs.player),
            banker_pair=bool(coup.pairs.banker),
            opened_at=self.now,
            settled_at=self.now,
            settled_day=self.day,
        )

    def _settle(self, table: Table, round: Row, coup: Coup, sessions: list[Row]) -> None:
        terms, chance = table.rule_set.terms, self._chance
        if chance.random() < VOID_CHANCE:
            round.update(
                status="void",
                voided_at=self.now,
                voided_day=self.day,
                voided_by_id=self._manager.pk,
                void_reason="Disputed",
            )
            self._audit(self._manager, "round_voided", Round(pk=round["id"]), "Disputed", "settled", "void")
        for session in sessions:
            session["last_played_at"] = self.now
            spots = [chance.choice(MAIN_SPOTS)]
            if chance.random() < SIDE_BET_CHANCE and terms.side_bets_open(round["number"]):
                spots.append(chance.choice([spot for spot in terms.limits if spot not in MAIN_SPOTS]))
            for spot in spots:
                stake = terms.limits[spot][0] * chance.choice((1, 2, 5, 5, 10, 25))
                case = table.rules_id, spot, stake, coup.score, coup.pairs
                if case not in self._payouts:
                    self._payouts[case] = payouts.settle(terms.rules, spot, stake, coup)
                self._bet(round, session, spot, stake, self._payouts[case])

    def _bet(self, round: Row, session: Row, spot: str, stake: int, payout: payouts.Payout) -> None:
        wallet = self._wallets[session["player_id"]]
        while wallet.balance < stake:
            self._deposit(wallet)
        bet = self._to[Bet].add(
            round_id=round["id"],
            player_id=session["player_id"],
            session_id=session["id"],
            spot=spot,
            stake=stake,
            result=payout.result.value,
            returned=payout.returned,
            commission=payout.commission,
            is_test=wallet.is_test,
            placed_at=self.now,
            placed_day=self.day,
            settled_day=self.day,
            voided_day=round["voided_day"],
        )
        self.bets_placed += 1
        cause = {"book": "game", "bet_id": bet["id"], "memo": f"Round {round['id']}, {SPOTS[spot].name}"}
        entries = [self._post(wallet, "stake", -stake, cause)]
        if payout.returned:
            entries.append(self._post(wallet, "payout", payout.returned, cause))
        if round["voided_day"]:
            for entry in entries:
                self._post(wallet, "reversal", -entry["amount"], cause | {"reverses_id": entry["id"]})
        else:
            session["net"] += payout.returned - stake

    def _deposit(self, wallet: Wallet) -> None:
        cash = self._to[CashMovement].add(
            wallet_id=wallet.pk,
            kind="deposit",
            amount=money.from_text(TOP_UP),
            reason="Top-up",
            is_test=wallet.is_test,
            status="done",
            requested_by_id=self._cashier.pk,
            requested_at=self.now,
            requested_day=self.day,
            decided_by_id=self._cashier.pk,
            decided_at=self.now,
            decided_day=self.day,
        )
        self._post(
            wallet, "deposit", cash["amount"], {"book": "cage", "cash_id": cash["id"], "memo": "Top-up"}
        )
        subject = CashMovement(pk=cash["id"], kind="deposit")
        self._audit(self._cashier, "deposit_done", subject, "Top-up", "pending", "done")

    def _audit(self, actor: User, action: str, subject: Model, reason: str, before: str, after: str) -> None:
        self._to[AuditEvent].add(
            at=self.now,
            gaming_day=self.day,
            actor_id=actor.pk,
            action=action,
            subject_type=subject._meta.label_lower,
            subject_id=subject.pk,
            subject=str(subject),
            reason=reason,
            before=json.dumps({"status": before}),
            after=json.dumps({"status": after}),
        )

    def _post(self, wallet: Wallet, kind: str, amount: int, cause: Row) -> Row:
        wallet.balance += amount
        wallet.last_sequence += 1
        return self._to[Entry].add(
            wallet_id=wallet.player_id,
            sequence=wallet.last_sequence,
            kind=kind,
            amount=amount,
            balance_after=wallet.balance,
            created_at=self.now,
            gaming_day=self.day,
            is_test=wallet.is_test,
            **cause,
        )
