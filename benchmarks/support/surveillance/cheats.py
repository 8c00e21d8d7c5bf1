"""The planted cheats: three of each kind. docs/staff/detectors.md says what each does."""

import random
from collections import Counter
from collections.abc import Iterator

from baccarat.engine.odds import full_shoe, rtp_in
from benchmarks.support.surveillance import habits
from benchmarks.support.surveillance.habits import SIDES, Seat, Stakes, Strategy
from benchmarks.support.surveillance.people import ROUNDS_A_DAY, Payment, Person, Plan, Visit, anyone, visits

IN, OUT = "deposit", "withdrawal"
LATE_TABLE = "late"
"""It takes side bets to the end of the shoe."""
CROOKED_TABLE = "studio"


def _hedged(seat: Seat) -> Iterator[Stakes]:
    while True:
        yield dict.fromkeys(SIDES, 5 * seat.unit)


def _accomplice(secret: int, which: int, *, swaps: bool, varies: bool, cover: float) -> Strategy:
    def stakes(seat: Seat) -> Iterator[Stakes]:
        while True:
            agreed = random.Random(secret + seat.view.tick)
            side = agreed.randrange(2) if swaps else 0
            stake = seat.unit * (agreed.choice((1, 2, 3, 5)) if varies else 1)
            is_cover = agreed.random() < cover
            yield {SIDES[side ^ (which and not is_cover)]: round(stake * (0.95 if which else 1))}

    return stakes


def _counter(spot: str, *, cover: int, watches: bool = False) -> Strategy:
    """Counts perfectly, from the 20th round of each shoe."""

    def stakes(seat: Seat) -> Iterator[Stakes]:
        while True:
            view = seat.view
            is_good = (
                view.number >= 20
                and view.terms.side_bets_open(view.number)
                and rtp_in(full_shoe(view.terms.plan.decks) - Counter(view.seen), view.terms.rules, spot) > 1
            )
            yield {"banker": 0 if watches else seat.unit, spot: 200 if is_good else cover}

    return stakes


def _informed(share: float, *, times: int = 1, pairs: bool = False, one_dealer: bool = False) -> Strategy:
    """Knows the coming result in this share of rounds, and guesses in the rest."""

    def stakes(seat: Seat) -> Iterator[Stakes]:
        while True:
            coup, stake = seat.view.coming, {seat.chance.choice(SIDES): seat.unit}
            if coup and seat.chance.random() < share and (not one_dealer or seat.view.dealer == 0):
                if pairs:
                    stake |= {"player_pair": seat.unit} if coup.pairs.player else {}
                elif coup.score.winner in SIDES:
                    stake = {coup.score.winner.value: seat.unit * times}
            yield stake

    return stakes


def planted(chance: random.Random, plan: Plan) -> list[list[Person]]:
    """Each cheat is one account or two. The first of each kind comes first."""
    last = plan.days - 1

    def payer(
        kind: str, habit: str, payments: list[Payment], rounds: int, strategy: Strategy | None = None
    ) -> list[Person]:
        visit = Visit(last, chance.choice(plan.tables), 100, rounds, strategy or habits.flat("banker"))
        return [anyone(chance, habit, cheat=kind, payments=payments, visits=[visit])]

    def near() -> int:
        return chance.randrange(9500, 9901, 100)

    def regular(kind: str, habit: str) -> Person:
        """With honest play on every day but the last."""
        usual = visits(chance, plan._replace(days=last), habits.flat("whim"))
        return anyone(chance, habit, cheat=kind, visits=usual)

    def double(habit: str, *, by_document: bool, is_excluded: bool = False) -> list[Person]:
        first, second = regular("same_person", habit), regular("same_person", habit)
        if by_document:
            second.document = f"{first.document[:4]}-{first.document[4:]}".lower()
        else:
            second.name, second.born = ", ".join(reversed(first.name.upper().split())), first.born
        first.is_excluded = is_excluded
        return [first, second]

    def pair(
        habit: str, rounds: int, late: int, swaps: bool = False, varies: bool = False, cover: float = 0
    ) -> list[Person]:
        both = [regular("opposite_betting", habit) for _ in range(2)]
        secret, table, start = chance.getrandbits(40), chance.choice(plan.tables), chance.randrange(200)
        for which, person in enumerate(both):
            strategy = _accomplice(secret, which, swaps=swaps, varies=varies, cover=cover)
            person.visits.append(
                Visit(last, table, start + late * which, rounds + late * (1 - which), strategy)
            )
        return both

    def daily(kind: str, habit: str, table: str, days: int, strategy: Strategy) -> list[Person]:
        stays = [Visit(day, table, 0, ROUNDS_A_DAY, strategy) for day in range(plan.days)[-days:]]
        return [anyone(chance, habit, cheat=kind, visits=stays)]

    thirds = [Payment(last, tick, IN, 3800, "cash") for tick in (10, 90, 200)]
    weekly = [Payment(day, 10, IN, near(), "cash") for day in range(plan.days)[::-2][:3]]
    halves = [Payment(last - back, tick, IN, near() // 2, "cash") for back in range(3) for tick in (10, 250)]
    drip = [Payment(day, 10, IN, 8000 // plan.days, "card") for day in range(plan.days)]
    through = [Payment(last, 10, IN, 20_000, "bank"), Payment(last, 300, OUT, 19_000, "bank")]
    return [
        payer("cash_total", "three deposits in a day", thirds, 60),
        payer(
            "structuring", "four in a day", [Payment(last, 20 * n, IN, near(), "cash") for n in range(4)], 60
        ),
        payer("minimal_play", "three rounds", through, 3),
        double("one document", by_document=True),
        pair("flat, for 20 rounds", 20, 0),
        daily("advantage_play", "Banker Seven, to the end", LATE_TABLE, 7, _counter("banker_seven", cover=0)),
        daily("unusual_win", "one dealer's help", CROOKED_TABLE, 2, _informed(0.5, one_dealer=True)),
        payer("cash_total", "one deposit", [Payment(last, 10, IN, 10_500, "cash")], 60),
        payer("cash_total", "a pending pay-out", [Payment(last, 300, OUT, 12_000, "cash", "pending")], 60),
        payer("structuring", "every other day", weekly, 60),
        payer("structuring", "in halves", halves, 60),
        payer("minimal_play", "both sides at once", through, 60, _hedged),
        payer("minimal_play", "a little each day", [*drip, Payment(last, 300, OUT, 7000, "bank")], 10),
        double("name turned round", by_document=False),
        double("back after exclusion", by_document=True, is_excluded=True),
        pair("changing sides", 60, 15, swaps=True),
        pair("changing stakes, with cover", 60, 15, swaps=True, varies=True, cover=0.1),
        daily(
            "advantage_play",
            "pairs, watching",
            LATE_TABLE,
            14,
            _counter("player_pair", cover=0, watches=True),
        ),
        daily(
            "advantage_play",
            "Banker Seven, with cover",
            plan.tables[-1],
            14,
            _counter("banker_seven", cover=5),
        ),
        daily("unusual_win", "bets more when told", CROOKED_TABLE, 1, _informed(0.15, times=5)),
        daily("unusual_win", "told of pairs", CROOKED_TABLE, 2, _informed(0.4, pairs=True)),
    ]
