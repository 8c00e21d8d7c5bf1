"""The floor's named shifts, and which dealer is signed on to each table."""
