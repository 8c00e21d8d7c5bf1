"""Who the honest players are, when they come, and how they pay."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

from benchmarks.support.surveillance.habits import HABITS, Strategy

ROUNDS_A_DAY = 320
PRIVATE = "private"


class Plan(NamedTuple):
    honest: int
    days: int
    tables: tuple[str, ...]


class Visit(NamedTuple):
    day: int
    table: str
    start: int
    rounds: int
    strategy: Strategy


class Payment(NamedTuple):
    day: int
    tick: int
    kind: str
    amount: int
    tender: str
    status: str = "done"


@dataclass
class Person:
    habit: str
    name: str
    born: date
    document: str
    unit: int = 100
    tender: str = "bank"
    sits_out: float = 0
    visits: list[Visit] = field(default_factory=list)
    payments: list[Payment] | None = None
    """Without these, the player buys in as needed and often cashes out on leaving."""
    is_excluded: bool = False
    cheat: str = ""
    """The kind of alert that should be raised."""
    pk: int = 0
    balance: int = 0


def anyone(chance: random.Random, habit: str, **facts: object) -> Person:
    """Names come from a short list, so many are shared, and some birth dates are too."""
    name = f"Given{chance.randrange(60)} Family{chance.randrange(30)}"
    born = date(1950, 1, 1) + timedelta(days=chance.randrange(50 * 365))
    return Person(habit, name, born, f"P{chance.getrandbits(48)}", **facts)


def visits(chance: random.Random, plan: Plan, strategy: Strategy) -> list[Visit]:
    """Most come a few times and some daily. A stay is about 55 rounds, and anything from 5 to the whole day."""
    made = []
    for day in chance.sample(range(plan.days), min(plan.days, 1 + int(chance.expovariate(1 / 4)))):
        rounds = max(5, min(ROUNDS_A_DAY, round(chance.lognormvariate(4, 0.7))))
        table = chance.choice([*plan.tables, PRIVATE])
        made.append(Visit(day, table, chance.randint(0, ROUNDS_A_DAY - rounds), rounds, strategy))
    return made


def honest(chance: random.Random, plan: Plan) -> Iterator[Person]:
    habits = [habit for habit, (share, _) in HABITS.items() for _ in range(share)]
    partner = None
    for number in range(plan.honest):
        habit = habits[number * len(habits) // plan.honest]
        strategy, is_rich = HABITS[habit][1](chance), habit == "high roller"
        person = anyone(
            chance,
            habit,
            unit=chance.choice((200, 500, 1000))
            if is_rich
            else chance.choices((10, 25, 50, 100), (3, 4, 2, 1))[0],
            tender=chance.choices(("cash", "bank", "card"), (1, 9, 0) if is_rich else (5, 2, 3))[0],
            sits_out=chance.choice((0, 0, 0.05, 0.2)),
            visits=visits(chance, plan, strategy),
        )
        if habit == "couple" and partner:
            # They come and go together, with the same chips. Half of them also bet by one system.
            person.name, person.unit = f"Given{60 + number} {partner.name.split()[1]}", partner.unit
            shared = chance.random() < 0.5
            person.visits = [
                visit if shared else visit._replace(strategy=strategy) for visit in partner.visits
            ]
        partner = person if habit == "couple" and not partner else None
        yield person
