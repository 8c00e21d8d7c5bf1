"""Deals every round again from its cards, and works out every pay-out from them and the sealed rules."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from datetime import date
from fractions import Fraction
from functools import lru_cache

import orjson

from baccarat.engine import payouts
from baccarat.engine.coup import Coup, deal
from baccarat.engine.messages import EngineError
from baccarat.engine.rules import Rules, Style
from casino.packs.checking.amounts import Amounts
from casino.packs.checking.faults import Fault

_CARDS = re.compile(r"[A2-9TJQK][shdc]( [A2-9TJQK][shdc]){3,5}")
# Fraction would also read an exponent, which could take for ever.
_RATIO = re.compile(r"[0-9]{1,30}([./][0-9]{1,30})?")

_ROUNDS = """
    SELECT day, id AS round, cards, winner, "natural", player_pair, banker_pair FROM round_settled
    UNION ALL
    SELECT day, round, cards, winner, "natural", player_pair, banker_pair FROM round_corrected
"""
# The last part redoes what a correction took back, which may have been paid before the period.
_PAYOUTS = """
    SELECT bet.day, bet.id, bet.round, rules, cards, spot, stake, result, returned, commission
    FROM bet_settled bet LEFT JOIN round_settled dealt ON dealt.id = bet.round AND dealt.day = bet.day
    UNION ALL
    SELECT bet.day, bet.bet, bet.round, rules, cards, spot, stake, result, returned, commission
    FROM bet_corrected bet LEFT JOIN round_corrected fix ON fix.id = correction AND fix.round = bet.round
    UNION ALL
    SELECT bet.day, bet.bet, bet.round, rules, previous_cards, spot, stake, NULL, previous_returned, previous_commission
    FROM bet_corrected bet JOIN round_corrected fix ON fix.id = correction AND fix.round = bet.round
"""
_ONCE = {
    "round_settled": "Round",
    "round_voided": "Round",
    "round_corrected": "Correction",
    "bet_placed": "Bet",
    "bet_settled": "Bet",
    "bet_voided": "Bet",
}
_SAME_BET = "(bet.round, bet.player, bet.spot, bet.stake, bet.is_test)"
_AS_PLACED = f"""
    SELECT day, id FROM {{}} bet WHERE placed_day > day OR placed_day >= :first AND NOT EXISTS (
        SELECT 1 FROM bet_placed placed WHERE placed.id = bet.id AND placed.day = bet.placed_day
            AND {_SAME_BET.replace("bet.", "placed.")} = {_SAME_BET}
    )
"""
_STOOD = """coalesce(
    (SELECT returned FROM bet_corrected WHERE bet = {bet} AND {before} ORDER BY correction DESC LIMIT 1),
    (SELECT returned FROM bet_settled WHERE id = {bet})
)"""
_STRAY_BETS = {
    "was settled, but is not the bet that was placed": _AS_PLACED.format("bet_settled"),
    "was voided, but is not the bet that was placed": _AS_PLACED.format("bet_voided"),
    "was left undecided in a finished round": """
        SELECT day, id FROM bet_placed bet
        WHERE id NOT IN (SELECT id FROM bet_settled) AND id NOT IN (SELECT id FROM bet_voided)
            AND (round IN (SELECT id FROM round_settled) OR round IN (SELECT id FROM round_voided))
    """,
    "was voided without its round": """
        SELECT day, id FROM bet_voided bet WHERE CASE WHEN taken_back THEN settled_day IS NOT NULL
            ELSE NOT EXISTS (SELECT 1 FROM round_voided WHERE id = bet.round AND day = bet.day) END
    """,
    "stands in a void round": """
        SELECT day, id FROM bet_settled
        WHERE round IN (SELECT id FROM round_voided) AND id NOT IN (SELECT id FROM bet_voided)
    """,
    "was left out of its round's correction": """
        SELECT fix.day, bet.id FROM bet_settled bet JOIN round_corrected fix ON fix.round = bet.round
        WHERE NOT EXISTS (SELECT 1 FROM bet_corrected change WHERE change.bet = bet.id AND correction = fix.id)
    """,
    "its void took back another sum than had been paid": f"""
        SELECT day, id FROM bet_voided void WHERE returned <> coalesce(
            {_STOOD.format(bet="void.id", before="true")}, CASE WHEN settled_day < :first THEN returned ELSE 0 END
        )
    """,
    "its correction took back another sum than had been paid": f"""
        SELECT day, bet FROM bet_corrected change
        WHERE previous_returned <> {_STOOD.format(bet="change.bet", before="correction < change.correction")}
    """,
}


def check_once(db: sqlite3.Connection) -> Iterator[Fault]:
    for table, noun in _ONCE.items():
        for day, id in db.execute(f"SELECT max(day), id FROM {table} GROUP BY id HAVING count(*) > 1"):
            yield Fault(f"{noun} {id}, {day}", f"has more than one {table} record")
    query = (
        "SELECT max(day), id FROM rules GROUP BY id HAVING count(DISTINCT style || commission || odds) > 1"
    )
    for day, id in db.execute(query):
        yield Fault(f"Rule version {id}, {day}", "is not the same on every day")


def check_steps(db: sqlite3.Connection, first_day: date) -> Iterator[Fault]:
    """A step that came before the period is taken as the later step's own record gives it."""
    for problem, query in _STRAY_BETS.items():
        for day, id in db.execute(query, {"first": str(first_day)}):
            yield Fault(f"Bet {id}, {day}", problem)


def check_rounds(db: sqlite3.Connection) -> Iterator[Fault]:
    for day, round, cards, *recorded in db.execute(_ROUNDS):
        if (coup := _replay(cards)) is None:
            yield Fault(f"Round {round}, {day}", "its cards are not one complete round")
        elif recorded != [coup.score.winner, coup.score.natural, *map(bool, coup.pairs)]:
            yield Fault(f"Round {round}, {day}", f"its recorded outcome is not that of its cards, {cards}")


def check_payouts(db: sqlite3.Connection, amounts: Amounts) -> Iterator[Fault]:
    rules_of = _pay_tables(db)
    for day, bet, round, version, cards, spot, stake, result, returned, commission in db.execute(_PAYOUTS):
        if cards is None:
            problem = "its round has no record of cards on that day"
        elif (coup := _replay(cards)) is None:
            problem = "its cards are not one complete round"
        elif (rules := rules_of(version)) is None or spot not in rules.odds:
            problem = "its rule version is missing or unreadable, or does not offer its spot"
        elif (due := payouts.settle(rules, spot, stake, coup)) == (
            result or due.result,
            returned,
            commission,
        ):
            continue
        else:
            paid = _describe(amounts, result or "a pay-out", returned, commission)
            problem = f"records {paid}, but the cards {cards} give {_describe(amounts, *due)}"
        yield Fault(f"Bet {bet} in round {round}, {day}", problem)


def _pay_tables(db: sqlite3.Connection) -> Callable[[int], Rules | None]:
    @lru_cache(maxsize=256)
    def rules_of(version: int) -> Rules | None:
        found = db.execute("SELECT style, commission, odds FROM rules WHERE id = ?", [version]).fetchone()
        try:
            style, commission, odds = found
            lines = {
                spot: {line: _ratio(text) for line, text in each.items()}
                for spot, each in orjson.loads(odds).items()
            }
            return Rules(Style(style), lines, _ratio(commission))
        except (AttributeError, EngineError, TypeError, ValueError, ZeroDivisionError):
            return None

    return rules_of


def _ratio(text: str) -> Fraction:
    if not _RATIO.fullmatch(text):
        raise ValueError
    return Fraction(text)


def _replay(text: str) -> Coup | None:
    if not _CARDS.fullmatch(text):
        return None
    cards = tuple(text.split())
    try:
        coup = deal(cards)
    except EngineError:
        return None
    return coup if coup.cards == cards else None


def _describe(amounts: Amounts, result: str, returned: int, commission: int) -> str:
    return f"{result} returning {amounts.text(returned)} with commission {amounts.text(commission)}"
