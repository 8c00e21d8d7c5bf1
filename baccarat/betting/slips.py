"""A slip: the stakes that a player sends at once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from accounts.core.refusals import Refusal


@dataclass(frozen=True)
class Slip:
    """The stakes of one request, which succeed or fail together, and the terms that the player saw."""

    stakes: Mapping[str, int]
    rules_version: int | None = None
    commitment: str | None = None

    @classmethod
    def read(
        cls,
        written: Mapping[str, Any],
        reader: Callable[[Any], int],
        version: int | None,
        commitment: str | None,
    ) -> "Slip":
        stakes = {}
        for spot, amount in written.items():
            try:
                stakes[spot] = reader(amount)
            except Refusal as refusal:
                refusal.field = spot
                raise
        return cls(stakes, version, commitment)
