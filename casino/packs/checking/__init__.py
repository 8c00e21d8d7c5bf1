"""Checking a pack. Nothing here reads a database, a key or a setting, and nothing in the pack is trusted."""
