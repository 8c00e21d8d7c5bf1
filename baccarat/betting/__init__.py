"""Checking a slip, settling bets, players' sessions, and the house's exposure."""

from baccarat.betting.slips import Slip

__all__ = ["Slip"]
