"""Bringing in players from a file: reading it, asking a second person, and the job that applies it."""

from accounts.imports.drafts import APPROVAL_KIND, PERMISSION, ask, check, choose, discard, upload
from accounts.imports.job import run_waiting
from accounts.imports.reading.results import Choices

__all__ = [
    "APPROVAL_KIND",
    "PERMISSION",
    "Choices",
    "ask",
    "check",
    "choose",
    "discard",
    "run_waiting",
    "upload",
]
