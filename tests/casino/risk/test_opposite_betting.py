"""Pairs that act together, beside strangers and couples who look much like them."""

import random

from benchmarks.support.surveillance.floor import Floor
from benchmarks.support.surveillance.habits import SIDES, flat
from benchmarks.support.surveillance.people import Plan, Visit, anyone
from casino.risk.models import Alert

BUSY, QUIET = "busy", "quiet"
FLAT = flat("banker"), flat("player")


def swapping(which):
    def stakes(seat):
        while True:
            yield {SIDES[(seat.view.tick + which) % 2]: seat.unit}

    return stakes


def test_flat_stakes_are_flagged_only_with_a_sign_of_acting_together(db):
    chance, everyone = random.Random(1), []

    def seat(name, unit, strategy, start, rounds, table=BUSY, days=1):
        visits = [Visit(day, table, start, rounds, strategy) for day in range(days)]
        everyone.append(anyone(chance, name, unit=unit, payments=[], visits=visits))

    def pair(name, unit, strategies, start, rounds, early=0, **where):
        seat(name, unit, strategies[0], start - early, rounds + early, **where)
        seat(name, unit, strategies[1], start, rounds, **where)

    for _ in range(3):
        seat("crowd", 100, FLAT[0], 0, 210)
        seat("crowd", 1, FLAT[0], 20, 20, days=3)
    pair("arrive together", 100, FLAT, 5, 14)
    pair("regulars", 500, FLAT, 25, 10, early=3, days=3)
    pair("couple", 25, FLAT, 20, 20, days=3)
    pair("swap", 10, (swapping(0), swapping(1)), 45, 12)
    pair("swap, apart", 10, (swapping(0), swapping(1)), 70, 14, early=5)
    pair("swap, apart, briefly", 10, (swapping(0), swapping(1)), 95, 13, early=5)
    pair("strangers", 200, FLAT, 120, 30, early=5)
    pair("friends who read the road", 10, (flat("follow"), flat("oppose")), 160, 40)
    pair("alone", 100, FLAT, 5, 14, early=5, table=QUIET)
    pair("joined after a long time", 100, FLAT, 60, 30, early=30, table=QUIET)
    pair("joined for longer still", 100, FLAT, 130, 30, early=12, table=QUIET)

    Floor(chance, Plan(0, 3, (BUSY, QUIET)), everyone).run(320)

    names = {person.pk: person.habit for person in everyone}
    found = {
        " and ".join({names[player.pk] for player in alert.players.all()}): figure["value"]
        for alert in Alert.objects.filter(kind="opposite_betting")
        for figure in alert.evidence.latest("pk").figures
        if figure["label"] == "Signs of acting together"
    }
    assert found == {
        "arrive together": "They began together",
        "regulars": "They met on 3 visits",
        "swap": "They changed sides together; they began together",
        "swap, apart": "They changed sides together",
        "alone": "They had the table almost to themselves",
        "joined for longer still": "They had the table almost to themselves",
    }
