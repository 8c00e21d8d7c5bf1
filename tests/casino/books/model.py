"""The casino's books, kept by hand in memory. It imports nothing of the product's.

The product sums each day's flows from its rows. This keeps who is owed what, and writes it down at each cut-off.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta

FLOWS = ("deposits", "paid_withdrawals", "adjustments", "house_win")
BANKER_DRAWS_AGAINST = {3: "012345679", 4: "234567", 5: "4567", 6: "67"}


def totals(cards):
    """Player's and Banker's, from a round's cards in dealing order. Every card must be called for."""
    points = ["A23456789".find(card[0]) + 1 for card in cards.split()]
    player, banker, rest = (points[0] + points[2]) % 10, (points[1] + points[3]) % 10, points[4:]
    if max(player, banker) < 8:
        banker_draws = banker <= 5
        if player <= 5:
            third = rest.pop(0)
            player = (player + third) % 10
            banker_draws = banker <= 2 or str(third) in BANKER_DRAWS_AGAINST.get(banker, "")
        if banker_draws:
            banker = (banker + rest.pop(0)) % 10
    assert not rest
    return player, banker


def returned(spot, stake, cards, commission):
    player, banker = totals(cards)
    if player == banker:
        return 9 * stake if spot == "tie" else stake
    if spot != ("player" if player > banker else "banker"):
        return 0
    if spot == "banker" and commission:
        return stake + stake * 19 // 20
    return stake + (stake // 2 if spot == "banker" and banker == 6 else stake)


@dataclass
class Bet:
    who: str
    line: str
    spot: str
    stake: int
    returned: int | None = None


@dataclass
class Cash:
    who: str
    line: str
    kind: str
    amount: int


class Books:
    def __init__(self, day):
        self.day = day
        self.money = Counter()  # By player and line.
        self.line = defaultdict(lambda: "real")
        self.rounds = defaultdict(list)
        self.pending = {}
        self.past = {}
        self._flows = Counter()
        self._opening = {line: self._holdings(line) for line in ("real", "test")}

    def balance(self, who):
        return self.money[who, "real"] + self.money[who, "test"]

    def open_bets(self):
        return [bet for bets in self.rounds.values() for bet in bets if bet.returned is None]

    def is_clear(self, who):
        waiting = [*self.open_bets(), *self.pending.values()]
        return self.balance(who) == 0 and all(each.who != who for each in waiting)

    def stake(self, round, who, stakes):
        for spot, stake in stakes.items():
            self.rounds[round].append(Bet(who, self.line[who], spot, stake))
            self.money[who, self.line[who]] -= stake

    def settle(self, round, cards, *, commission):
        for bet in self.rounds[round]:
            bet.returned = returned(bet.spot, bet.stake, cards, commission)
            self.money[bet.who, bet.line] += bet.returned
            self._flows[bet.line, "house_win"] += bet.stake - bet.returned

    def crossing(self, round):
        """By player: what a void would give them from the line that they are no longer on."""
        gains = Counter()
        for bet in self.rounds[round]:
            if bet.line != self.line[bet.who]:
                gains[bet.who] += bet.stake - bet.returned
        return {who: gain for who, gain in gains.items() if gain}

    def can_void(self, round):
        return all(
            self.line[who] == "real" and (gain < 0 or self.balance(who) >= 0)
            for who, gain in self.crossing(round).items()
        )

    def undo(self, round, who=None):
        """Void a round, or take back one player's bets."""
        for tester, gain in self.crossing(round).items():
            self.money[tester, "test"] -= gain
            self._flows["test", "adjustments"] -= gain
        for bet in [bet for bet in self.rounds[round] if who in (None, bet.who)]:
            self.rounds[round].remove(bet)
            self.money[bet.who, bet.line] += bet.stake - (bet.returned or 0)
            if bet.returned is not None:
                self._flows[bet.line, "house_win"] -= bet.stake - bet.returned

    def ask(self, key, who, kind, amount):
        self.pending[key] = Cash(who, self.line[who], kind, amount)
        if kind == "paid_withdrawals":
            self.money[who, self.line[who]] -= amount

    def can_complete(self, key):
        cash = self.pending[key]
        if cash.kind == "paid_withdrawals":
            return self.balance(cash.who) >= 0
        return cash.amount > 0 or self.balance(cash.who) >= -cash.amount

    def complete(self, key):
        cash = self.pending.pop(key)
        self._flows[cash.line, cash.kind] += cash.amount
        if cash.kind != "paid_withdrawals":
            self.money[cash.who, cash.line] += cash.amount

    def drop(self, key):
        cash = self.pending.pop(key)
        if cash.kind == "paid_withdrawals":
            self.money[cash.who, cash.line] += cash.amount

    def move_to(self, day):
        while self.day < day:
            closing = {line: self._holdings(line) for line in self._opening}
            self.past[self.day] = {
                line: {"opening": self._opening[line], "closing": closing[line]}
                | {name: self._flows[line, name] for name in FLOWS}
                for line in closing
            }
            self.day, self._opening, self._flows = self.day + timedelta(days=1), closing, Counter()

    def _holdings(self, line):
        held = [cash for cash in self.pending.values() if cash.kind == "paid_withdrawals"]
        return {
            "wallets": sum(amount for (_, of), amount in self.money.items() if of == line),
            "open_stakes": sum(bet.stake for bet in self.open_bets() if bet.line == line),
            "held_withdrawals": sum(cash.amount for cash in held if cash.line == line),
        }
