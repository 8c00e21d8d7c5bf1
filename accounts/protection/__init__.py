"""What protects a player: limits, breaks and time played."""

from accounts.protection.checks import admit_deposit, require_free_to_bet, require_room_for_stake

__all__ = ["admit_deposit", "require_free_to_bet", "require_room_for_stake"]
