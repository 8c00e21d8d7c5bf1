"""Checks that each correction was approved, follows the version before it, and covers its round's bets."""

from collections.abc import Iterator

from accounts.core.sql.snapshots import stream
from casino.books.differences import Difference

_CORRECTIONS = """
    SELECT * FROM (
        SELECT fix.round_id, fix.number, CASE
            WHEN round.settled_day IS NULL THEN 'belongs to no settled round'
            WHEN round.dealer_id IS NULL OR EXISTS (SELECT FROM baccarat_shoeseed WHERE shoe_id = round.shoe_id)
                THEN 'changes a round that no dealer dealt'
            WHEN (fix.number, fix.previous_cards)
                <> (row_number() OVER in_turn, lag(fix.cards, 1, round.cards) OVER in_turn)
                THEN 'does not follow from the version before it'
            WHEN fix.gaming_day < lag(fix.gaming_day, 1, round.settled_day) OVER in_turn
                THEN 'is dated before the version that it replaces'
            WHEN fix.gaming_day > round.voided_day THEN 'is dated after the void'
            WHEN (approval.status, approval.requested_by_id, approval.decided_by_id, asked.round_id, asked.cards)
                IS DISTINCT FROM ('approved', fix.requested_by_id, fix.approved_by_id, fix.round_id, fix.cards)
                THEN 'is not what a second person approved'
        END AS problem
        FROM baccarat_correction fix
        LEFT JOIN baccarat_round round ON round.id = fix.round_id
        LEFT JOIN accounts_approval approval ON approval.id = fix.approval_id
        LEFT JOIN baccarat_correctionrequest asked ON asked.approval_id = fix.approval_id
        WINDOW in_turn AS (PARTITION BY fix.round_id ORDER BY fix.id)
    ) corrections WHERE problem IS NOT NULL ORDER BY round_id, number
"""
_LEFT_OUT = """
    SELECT bet.id, fix.round_id, fix.number
    FROM baccarat_correction fix JOIN baccarat_bet bet ON bet.round_id = fix.round_id AND bet.settled_day IS NOT NULL
    WHERE NOT EXISTS (SELECT FROM baccarat_correctedbet WHERE bet_id = bet.id AND correction_id = fix.id)
    ORDER BY bet.id, fix.number
"""
_CORRECTED_BETS = """
    SELECT * FROM (
        SELECT change.bet_id, change.correction_id, CASE
            WHEN bet.settled_day IS NULL OR bet.round_id IS DISTINCT FROM fix.round_id
                THEN 'has a corrected result that no correction of its round gave it'
            WHEN change.gaming_day <> fix.gaming_day THEN 'was not corrected on the day that its round was'
            WHEN (previous_returned, previous_commission) <> (
                lag(change.returned, 1, bet.returned) OVER in_turn,
                lag(change.commission, 1, bet.commission) OVER in_turn
            ) THEN 'has a corrected result that does not follow from the one before it'
        END AS problem
        FROM baccarat_correctedbet change
        LEFT JOIN baccarat_bet bet ON bet.id = change.bet_id
        LEFT JOIN baccarat_correction fix ON fix.id = change.correction_id
        WINDOW in_turn AS (PARTITION BY change.bet_id ORDER BY change.correction_id)
    ) bets WHERE problem IS NOT NULL ORDER BY bet_id, correction_id
"""
_NOT_MADE = """
    SELECT round_id, approval_id FROM baccarat_correctionrequest asked
    JOIN accounts_approval approval ON approval.id = approval_id
    WHERE status = 'approved' AND NOT EXISTS (SELECT FROM baccarat_correction WHERE approval_id = asked.approval_id)
    ORDER BY approval_id
"""


def check_corrections() -> Iterator[Difference]:
    for row in stream(_CORRECTIONS):
        yield Difference(name(row.number, row.round_id), row.problem)
    for row in stream(_NOT_MADE):
        yield Difference(
            f"Round {row.round_id}", f"lacks the correction that approval {row.approval_id} gave"
        )
    for row in stream(_LEFT_OUT):
        yield Difference(name(row.number, row.round_id), f"leaves out bet {row.id}")
    for row in stream(_CORRECTED_BETS):
        yield Difference(f"Bet {row.bet_id}", row.problem)


def name(number: int, round_id: int) -> str:
    return f"Correction {number} of round {round_id}"
