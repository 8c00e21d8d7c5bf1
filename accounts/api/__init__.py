"""The API's routes for a player's own money and limits, and for approvals."""
