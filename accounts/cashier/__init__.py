"""Deposits, withdrawals and adjustments, the thresholds that govern them, and cashiers' drawers."""

from accounts.cashier.movements import (
    APPROVAL_KIND,
    PERMISSION,
    TO_HAND_OVER,
    USUAL_DEPOSIT_REASON,
    Outcome,
    adjust,
    cancel_withdrawal,
    decline,
    deposit,
    hand_over,
    is_notes,
    outcome_of,
    pay,
    pay_out,
    request_withdrawal,
    withdrawals_of,
    write_off_test_money,
)
from accounts.cashier.references import MAX_REFERENCE_LENGTH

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
    "withdrawals_of",
    "write_off_test_money",
]
