"""A player's record in the back office: finding it, showing it and changing it."""
