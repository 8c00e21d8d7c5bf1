"""What protects a player: limits, breaks and time played."""

from accounts.protection.checks import admit_deposit, admit_stake, require_free_to_bet

__all__ = ["admit_deposit", "admit_stake", "require_free_to_bet"]
