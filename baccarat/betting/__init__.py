"""Checking a slip, settling bets, players' sessions, and the house's exposure."""

from baccarat.betting.slips import Slip, accept, require_open, require_version, take_stakes

__all__ = ["Slip", "accept", "require_open", "require_version", "take_stakes"]
