"""Checks that rounds agree with their bets, and with what the engine makes of their cards."""

from collections.abc import Iterator
from datetime import date
from itertools import chain, groupby
from operator import attrgetter
from typing import Any

from accounts.core.money import to_text
from accounts.core.sql.snapshots import stream
from baccarat.engine import payouts
from baccarat.engine.coup import Coup, OutOfCardsError, deal
from baccarat.engine.rules import Rules
from baccarat.models import RuleSet
from casino.books import corrections, recent
from casino.books.differences import Difference

_STRAY_BETS = f"""
    SELECT * FROM (
        SELECT bet.id, bet.round_id, CASE
            WHEN round.id IS NULL THEN 'belongs to a round that does not exist'
            WHEN taken_back THEN CASE WHEN bet.voided_day IS NULL THEN 'was taken back but not voided' END
            WHEN status IN ('settled', 'void') AND bet.settled_day IS NULL AND bet.voided_day IS NULL
                THEN 'is undecided in a finished round'
            WHEN bet.settled_day IS DISTINCT FROM round.settled_day THEN 'did not settle with its round'
            WHEN bet.voided_day IS DISTINCT FROM round.voided_day THEN 'was not voided with its round'
            WHEN bet.settled_day IS NOT NULL AND (session.player_id, session.table_id, session.gaming_day)
                IS DISTINCT FROM (bet.player_id, round.table_id, bet.settled_day)
                THEN 'is in the session of another player, table or day'
        END AS problem
        FROM baccarat_bet bet
        LEFT JOIN baccarat_round round ON round.id = bet.round_id
        LEFT JOIN baccarat_session session ON session.id = bet.session_id
        WHERE {recent.BETS}
            OR bet.round_id = ANY(ARRAY(SELECT id FROM baccarat_round WHERE voided_day >= %(since)s))
    ) bets WHERE problem IS NOT NULL ORDER BY id
"""
_SETTLED = f"""
    SELECT round.id, 0 AS number, rules_id, cards, winner, round."natural", player_pair, banker_pair,
        bet.id AS bet_id, spot, stake, result, returned, commission
    FROM baccarat_round round
    LEFT JOIN baccarat_bet bet ON bet.round_id = round.id AND bet.settled_day IS NOT NULL
        AND {recent.dated("bet.settled_day")}
    WHERE round.settled_day IS NOT NULL AND {recent.dated("round.settled_day")} ORDER BY round.id
"""
_CORRECTED = f"""
    SELECT round.id, fix.number, rules_id, fix.cards, fix.winner, fix."natural", fix.player_pair, fix.banker_pair,
        bet.id AS bet_id, spot, stake, change.result, change.returned, change.commission
    FROM baccarat_correction fix JOIN baccarat_round round ON round.id = fix.round_id
    LEFT JOIN baccarat_correctedbet change ON change.correction_id = fix.id
    LEFT JOIN baccarat_bet bet ON bet.id = change.bet_id
    WHERE {recent.dated("fix.gaming_day")} ORDER BY round.id, fix.number
"""


def check_decisions(since: date = date.min) -> Iterator[Difference]:
    for row in stream(_STRAY_BETS, recent.params(since)):
        yield Difference(f"Bet {row.id}", f"{row.problem} (round {row.round_id})")


def check_results(since: date = date.min) -> Iterator[Difference]:
    """Replay every round that was ever settled, those voided since included, and then every correction."""
    pay_tables = {rule_set.pk: _pay_table(rule_set) for rule_set in RuleSet.objects.iterator()}
    versions = chain(stream(_SETTLED, recent.params(since)), stream(_CORRECTED, recent.params(since)))
    for (round_id, number), group in groupby(versions, attrgetter("id", "number")):
        rows = list(group)
        round, subject = rows[0], corrections.name(number, round_id) if number else f"Round {round_id}"
        coup, rules = _replay(round.cards), pay_tables.get(round.rules_id)
        if coup is None:
            yield Difference(subject, "its cards are not one complete round")
            continue
        outcome = (coup.score.winner, coup.score.natural, bool(coup.pairs.player), bool(coup.pairs.banker))
        if (round.winner, round.natural, round.player_pair, round.banker_pair) != outcome:
            yield Difference(subject, "its recorded outcome is not that of its cards")
        if rules is None:
            yield Difference(subject, "its rule version is missing or unreadable")
            continue
        for bet in rows:
            if bet.bet_id is not None and (problem := _mispaid(bet, rules, coup)):
                yield Difference(f"Bet {bet.bet_id}", f"{problem} ({subject.lower()})")


def _pay_table(rule_set: RuleSet) -> Rules | None:
    try:
        return rule_set.terms.rules
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return None


def _replay(text: str) -> Coup | None:
    cards = tuple(text.split())
    try:
        coup = deal(cards)
    except (KeyError, OutOfCardsError):
        return None
    return coup if coup.cards == cards else None


def _mispaid(bet: Any, rules: Rules, coup: Coup) -> str | None:
    if bet.spot not in rules.odds:
        return f"is on {bet.spot!r}, which its rules do not offer"
    paid, due = (bet.result, bet.returned, bet.commission), payouts.settle(rules, bet.spot, bet.stake, coup)
    return None if paid == due else f"records {_describe(*paid)}, but the cards give {_describe(*due)}"


def _describe(result: str, returned: int, commission: int) -> str:
    return f"{result} returning {to_text(returned)} with commission {to_text(commission)}"
