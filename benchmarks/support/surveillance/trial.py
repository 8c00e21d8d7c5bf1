"""One seeded run, and who was flagged in it."""

import random
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.support.surveillance import cheats, people
from benchmarks.support.surveillance.floor import Floor
from benchmarks.support.surveillance.people import Person, Plan
from casino.risk.models import Alert


class Outcome(NamedTuple):
    found: list[str]
    missed: list[str]
    flagged: list[tuple[Person, set[str]]]
    """Honest players with an alert of any kind, whether or not its rule was rightly applied."""


def run(
    seed: int,
    plan: Plan,
    rounds_between_jobs: int,
    plant: Callable[[list[list[Person]]], list[list[Person]]] = list,
) -> Outcome:
    """It needs a casino with no play. `plant` may choose among the cheats."""
    chance = random.Random(seed)
    honest, planted = list(people.honest(chance, plan)), plant(cheats.planted(chance, plan))
    Floor(chance, plan, [*honest, *(person for cheat in planted for person in cheat)]).run(
        rounds_between_jobs
    )
    alerts = [
        (alert.kind, {each.pk for each in alert.players.all()})
        for alert in Alert.objects.prefetch_related("players")
    ]
    kinds = defaultdict(set)
    for kind, players in alerts:
        for player in players:
            kinds[player].add(kind)
    outcome = Outcome([], [], [(person, kinds[person.pk]) for person in honest if kinds[person.pk]])
    for cheat in planted:
        is_found = (cheat[0].cheat, {person.pk for person in cheat}) in alerts
        (outcome.found if is_found else outcome.missed).append(f"{cheat[0].cheat}: {cheat[0].habit}")
    return outcome
