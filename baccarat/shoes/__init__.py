"""Shuffling and drawing, checking real cards, proofs, and the house edge in a part-dealt shoe."""

from baccarat.shoes.software import (
    active_for,
    begin,
    end,
    end_with_session,
    next_coup,
    outlasts_session,
    private_in_use,
    private_seats,
    published_seed,
    shuffle,
    use,
    was_left,
)

__all__ = [
    "active_for",
    "begin",
    "end",
    "end_with_session",
    "next_coup",
    "outlasts_session",
    "private_in_use",
    "private_seats",
    "published_seed",
    "shuffle",
    "use",
    "was_left",
]
