"""Tables and their play in the back office."""

from baccarat.admin import audit, play, players, tables

__all__ = ["audit", "play", "players", "tables"]
