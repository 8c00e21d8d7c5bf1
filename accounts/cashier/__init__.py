"""Deposits, withdrawals and adjustments, and the thresholds that govern them."""

from accounts.cashier.movements import (
    APPROVAL_KIND,
    MAX_REFERENCE_LENGTH,
    PERMISSION,
    TO_HAND_OVER,
    Outcome,
    adjust,
    cancel_withdrawal,
    decline,
    deposit,
    hand_over,
    outcome_of,
    pay,
    request_withdrawal,
    withdrawals_of,
    write_off_test_money,
)

__all__ = [
    "APPROVAL_KIND",
    "MAX_REFERENCE_LENGTH",
    "PERMISSION",
    "TO_HAND_OVER",
    "Outcome",
    "adjust",
    "cancel_withdrawal",
    "decline",
    "deposit",
    "hand_over",
    "outcome_of",
    "pay",
    "request_withdrawal",
    "withdrawals_of",
    "write_off_test_money",
]
