"""Worked cases, and a plain model of a round that shares no code with the engine."""

import json
from pathlib import Path

from baccarat.engine.coup import deal

# Banker's total down, the points of Player's third card across. D draws.
TABLEAU = [
    "DDDDDDDDDD",
    "DDDDDDDDDD",
    "DDDDDDDDDD",
    "DDDDDDDD-D",
    "--DDDDDD--",
    "----DDDD--",
    "------DD--",
    "----------",
]
OUTCOME_CARDS = {"B": "Ks Qd 6h 7c", "P": "Ks Qd 7h 6c", "T": "Ks Qd 7h 7c"}


def vectors(name):
    return json.loads((Path(__file__).parent / "vectors" / f"{name}.json").read_bytes())["cases"]


def coups(outcomes):
    return [deal(OUTCOME_CARDS[outcome].split()) for outcome in outcomes]


def plain_total(hand):
    return sum("A23456789".find(card[0]) + 1 for card in hand) % 10


def plain_hands(cards):
    player, banker, rest = [cards[0], cards[2]], [cards[1], cards[3]], list(cards[4:])
    if plain_total(player) < 8 and plain_total(banker) < 8:
        if plain_total(player) < 6:
            player.append(rest.pop(0))
            if TABLEAU[plain_total(banker)][plain_total(player[2:])] == "D":
                banker.append(rest.pop(0))
        elif plain_total(banker) < 6:
            banker.append(rest.pop(0))
    return player, banker
