"""The game's JSON API."""
