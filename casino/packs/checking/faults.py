"""What the checks report."""

from typing import NamedTuple


class Fault(NamedTuple):
    subject: str
    problem: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.problem}"


class UnreadableError(Exception):
    """A file that cannot be read any further."""

    def __init__(self, subject: str, problem: str) -> None:
        self.fault = Fault(subject, problem)
        super().__init__(str(self.fault))
