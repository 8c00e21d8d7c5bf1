"""What the checks of the books report."""

from typing import NamedTuple


class Difference(NamedTuple):
    subject: str
    problem: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.problem}"


def owner(id_column: str) -> str:
    """SQL for the name of a wallet's player. Damaged books may have only the id."""
    return f"coalesce((SELECT username FROM accounts_user WHERE id = {id_column}), 'user ' || {id_column}) AS owner"
