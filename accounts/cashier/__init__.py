"""Deposits, withdrawals and adjustments, the thresholds that govern them, and cashiers' drawers."""

from accounts.cashier.checks import why_not_at_the_desk
from accounts.cashier.movements import (
    PERMISSION,
    USUAL_DEPOSIT_REASON,
    adjust,
    cancel_withdrawal,
    decline,
    deposit,
    hand_over,
    pay,
    pay_out,
    request_withdrawal,
    withdrawals_of,
    write_off_test_money,
)
from accounts.cashier.references import MAX_REFERENCE_LENGTH
from accounts.cashier.steps import APPROVAL_KIND, TO_HAND_OVER, Outcome, is_notes, outcome_of
from accounts.cashier.transfers import transfer

__all__ = [
    "APPROVAL_KIND",
    "MAX_REFERENCE_LENGTH",
    "PERMISSION",
    "TO_HAND_OVER",
    "USUAL_DEPOSIT_REASON",
    "Outcome",
    "adjust",
    "cancel_withdrawal",
    "decline",
    "deposit",
    "hand_over",
    "is_notes",
    "outcome_of",
    "pay",
    "pay_out",
    "request_withdrawal",
    "transfer",
    "why_not_at_the_desk",
    "withdrawals_of",
    "write_off_test_money",
]
