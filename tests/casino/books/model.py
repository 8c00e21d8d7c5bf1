"""The casino's books, kept by hand in memory. It imports nothing of the product's.

The product sums each day's flows from its rows. This keeps who is owed what, and writes it down at each cut-off.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from fractions import Fraction

FLOWS = ("deposits", "paid_withdrawals", "adjustments", "house_win")
BANKER_DRAWS_AGAINST = {3: "012345679", 4: "234567", 5: "4567", 6: "67"}
# The ordered six-card sequences of eight decks, by how they end.
BANKER, BANKER_SIX, PLAYER, TIE = (
    2_292_252_566_437_888,
    269_232_304_455_680,
    2_230_518_282_592_256,
    475_627_426_473_216,
)
GROUPINGS = ("day", "month", "table", "player", "dealer", "shift", "partner")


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


def any_cards(rng):
    """One complete round."""
    cards = [rng.choice("A23456789TJQK") + rng.choice("shdc") for _ in range(6)]
    for count in (4, 5):
        with suppress(IndexError):
            totals(" ".join(cards[:count]))
            return " ".join(cards[:count])
    return " ".join(cards)


def returned(spot, stake, cards, commission):
    player, banker = totals(cards)
    if player == banker:
        return 9 * stake if spot == "tie" else stake
    if spot != ("player" if player > banker else "banker"):
        return 0
    if spot == "banker" and commission:
        return stake + stake * 19 // 20
    return stake + (stake // 2 if spot == "banker" and banker == 6 else stake)


def house_edge(spot, commission):
    banker_pay = Fraction(19, 20) * BANKER if commission else BANKER - Fraction(BANKER_SIX, 2)
    kept = {"player": BANKER - PLAYER, "banker": PLAYER - banker_pay, "tie": BANKER + PLAYER - 8 * TIE}
    return Fraction(kept[spot], BANKER + PLAYER + TIE)


def _gain(bet, cards):
    """From a correction to these cards, which only the commission table has, or else from a void."""
    due = returned(bet.spot, bet.stake, cards, commission=True) if cards else bet.stake
    return due - (bet.returned or 0)


@dataclass
class Bet:
    who: str
    line: str
    spot: str
    stake: int
    placed_on: date
    returned: int | None = None
    settled_on: date | None = None
    cards: str = ""
    commission: bool = True
    table: str = ""
    dealer: str | None = None
    shift: str = ""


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
        self.partner = {}  # By player, for those who have one.
        self.partners_past = {}  # By day: each partner's running totals, and what its players held.
        self._partners = Counter()
        self.past = {}
        self.exceptions = Counter()  # By day, line, cause and the report's column.
        self.play = {}  # By day: what it added to the play that stands.
        self.shift, self.tax_rate = "", Fraction(0)  # As they are now.
        self.tax_rates = {}  # By day, as it ended.
        self._revenue = defaultdict(
            Counter
        )  # Exact, by day, month, table, player, dealer, shift and partner.
        self._flows, self._stood = Counter(), Counter()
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
            self.rounds[round].append(Bet(who, self.line[who], spot, stake, self.day))
            self.money[who, self.line[who]] -= stake

    def settle(self, round, cards, table, dealer=None, *, commission):
        for bet in self.rounds[round]:
            bet.returned = returned(bet.spot, bet.stake, cards, commission)
            bet.settled_on, bet.cards = self.day, cards
            bet.table, bet.dealer, bet.shift, bet.commission = table, dealer, self.shift, commission
            self._count(bet, 1)
            self.money[bet.who, bet.line] += bet.returned
            self._flows[bet.line, "house_win"] += bet.stake - bet.returned

    def can_change(self, round, cards=None):
        """Whether a round may be corrected to these cards or, with none, voided."""
        return all(
            self.line[who] == "real" and (gain < 0 or self.balance(who) >= 0)
            for who, gain in self._crossing(round, cards).items()
        )

    def correct(self, round, cards):
        self._write_off(round, cards)
        for bet in self.rounds[round]:
            gain = _gain(bet, cards)
            self._give(bet, gain, "corrected_cards")
            self._count(bet, -1)
            bet.returned, bet.cards = bet.returned + gain, cards
            self._count(bet, 1)

    def undo(self, round, who=None):
        """Void a round, or take back one player's bets."""
        self._write_off(round, None)
        for bet in [bet for bet in self.rounds[round] if who in (None, bet.who)]:
            self.rounds[round].remove(bet)
            self._count(bet, -1)
            self._give(bet, _gain(bet, None), "void" if who is None else "taken back")

    def bring_in(self, who, balance):
        self.money[who, "real"] += balance
        self._flows["real", "adjustments"] += balance
        self.exceptions[self.day, "real", "opening_balance", "amount"] += balance

    def spending(self):
        """By player and day placed, as limits count it: what is staked, and what has come back."""
        sums = Counter()
        for bets in self.rounds.values():
            for bet in bets:
                sums[bet.who, bet.placed_on, "staked"] += bet.stake
                sums[bet.who, bet.placed_on, "returned"] += bet.returned or 0
        return sums

    def revenue(self, by, first, last):
        """Real play by group and figure. Each line is rounded, and the lines are added."""
        sums = Counter()
        for key, exact in self._revenue.items():
            if first <= key[0] <= last:
                won = exact["turnover"] - exact["returned"]
                figures = {name: round(amount) for name, amount in exact.items()}
                figures |= {"house_win": won, "tax": round(won * self.tax_rates[key[0]])}
                figures["variance"] = won - figures["theoretical_win"]
                sums.update({(key[GROUPINGS.index(by)], name): amount for name, amount in figures.items()})
        return sums

    def accounts(self, day):
        """What an accountant's books hold at the end of a day. A credit is below zero."""
        days = [figures["real"] for each, figures in self.past.items() if each <= day]
        deposits, paid, adjustments, won = (sum(figures[name] for figures in days) for name in FLOWS)
        tax = sum(amount for (_, name), amount in self.revenue("day", date.min, day).items() if name == "tax")
        owed = days[-1]["closing"]
        receivable = sum(amount for (_, name), amount in self.partners_past[day].items() if name == "owed")
        return {
            "cage": deposits - paid - receivable,
            "partner_receivable": receivable,
            "player_liability": -owed["wallets"],
            "open_stakes": -owed["open_stakes"],
            "pending_withdrawals": -owed["held_withdrawals"],
            "gaming_revenue": -won,
            "adjustments": adjustments,
            "tax_expense": tax,
            "tax_payable": -tax,
        }

    def statements(self, first, last):
        """By partner and column."""
        start, end = self.partners_past.get(first - timedelta(days=1), Counter()), self.partners_past[last]
        play, due = self.revenue("partner", first, last), {}
        for partner in set(self.partner.values()):
            for name in ("owed", "balances", "open_stakes"):
                due[partner, f"opening_{name}"] = start[partner, name]
                due[partner, f"closing_{name}"] = end[partner, name]
            for name in ("transfers_in", "transfers_out", "adjustments"):
                due[partner, name] = end[partner, name] - start[partner, name]
            due[partner, "net_transfers"] = end[partner, "owed"] - start[partner, "owed"]
            due |= {(partner, name): play[partner, name] for name in ("turnover", "returned", "house_win")}
        return due

    def transfer(self, who, direction, amount):
        line, change = self.line[who], amount if direction == "in" else -amount
        self.money[who, line] += change
        self._flows[line, "deposits" if direction == "in" else "paid_withdrawals"] += amount
        if line == "real":
            self._partners[self.partner[who], f"transfers_{direction}"] += amount
            self._partners[self.partner[who], "owed"] += change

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
        if cash.kind == "adjustments":
            self.exceptions[self.day, cash.line, "adjustment", "amount"] += cash.amount
            if cash.line == "real":
                self._partners[self.partner.get(cash.who), "adjustments"] += cash.amount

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
            held = self.partners_past[self.day] = self._partners.copy()
            for who, partner in self.partner.items():
                held[partner, "balances"] += self.money[who, "real"]
            for bet in self.open_bets():
                held[self.partner.get(bet.who), "open_stakes"] += bet.stake * (bet.line == "real")
            self.tax_rates[self.day] = self.tax_rate
            stands = self._standing()
            self.play[self.day] = {key: stands[key] - self._stood[key] for key in {*stands, *self._stood}}
            self._stood = stands
            self.day, self._opening, self._flows = self.day + timedelta(days=1), closing, Counter()

    def _count(self, bet, sign):
        """A change on the round's own day mends its own shift. A later one counts when it is made."""
        if bet.settled_on and bet.line == "real":
            shift = bet.shift if bet.settled_on == self.day else self.shift
            line = self._revenue[
                self.day,
                f"{self.day:%Y-%m}",
                bet.table,
                bet.who,
                bet.dealer,
                shift,
                self.partner.get(bet.who),
            ]
            pays_commission = bet.spot == "banker" and bet.commission and bet.returned > bet.stake
            line["turnover"] += sign * bet.stake
            line["valid_turnover"] += sign * bet.stake * (bet.returned != bet.stake)
            line["returned"] += sign * bet.returned
            line["commission"] += sign * (2 * bet.stake - bet.returned) * pays_commission
            line["theoretical_win"] += sign * bet.stake * house_edge(bet.spot, bet.commission)

    def _give(self, bet, gain, cause):
        self.money[bet.who, bet.line] += gain
        if cause != "taken back":
            self.exceptions[self.day, bet.line, cause, "amount"] += gain
        if bet.settled_on:
            self._flows[bet.line, "house_win"] -= gain
            if bet.settled_on < self.day:
                self.exceptions[self.day, bet.line, cause, "house_win_correction"] -= gain

    def _crossing(self, round, cards):
        """By player: what the change would give them from the line that they are no longer on."""
        gains = Counter()
        for bet in self.rounds[round]:
            if bet.line != self.line[bet.who]:
                gains[bet.who] += _gain(bet, cards)
        return {who: gain for who, gain in gains.items() if gain}

    def _write_off(self, round, cards):
        for tester, gain in self._crossing(round, cards).items():
            self.money[tester, "test"] -= gain
            self._flows["test", "adjustments"] -= gain
            self.exceptions[self.day, "test", "adjustment", "amount"] -= gain

    def _standing(self):
        """All play so far, as if each round had been dealt right and no void round had happened."""
        sums = Counter()
        for bets in self.rounds.values():
            settled = [bet for bet in bets if bet.settled_on]
            for bet in settled:
                sums[bet.line, "staked"] += bet.stake
                sums[bet.line, "returned"] += bet.returned
                sums[bet.line, "pushes"] += bet.returned == bet.stake
            for _, line, cards in {(bet.who, bet.line, bet.cards) for bet in settled}:
                player, banker = totals(cards)
                sums[line, "rounds"] += 1
                sums[line, "banker_wins"] += banker > player
                sums[line, "ties"] += banker == player
        return sums

    def _holdings(self, line):
        held = [cash for cash in self.pending.values() if cash.kind == "paid_withdrawals"]
        return {
            "wallets": sum(amount for (_, of), amount in self.money.items() if of == line),
            "open_stakes": sum(bet.stake for bet in self.open_bets() if bet.line == line),
            "held_withdrawals": sum(cash.amount for cash in held if cash.line == line),
        }
