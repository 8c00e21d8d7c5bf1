"""Tables and their play in the back office."""

from baccarat.admin import audit, play, players, sign_ons, tables, tiers

__all__ = ["audit", "play", "players", "sign_ons", "tables", "tiers"]
