"""What protects a player: limits, breaks and time played. `enforcement.py` applies them to bets and deposits."""

from accounts.protection.enforcement import admit_deposit, require_free_to_bet, require_room_for_stake

__all__ = ["admit_deposit", "require_free_to_bet", "require_room_for_stake"]
