"""Sums of play that a job keeps, and that readers bring up to date from the few bets that it has not reached.

A figure is therefore exact whether or not the job is running. Play neither writes the summaries nor waits for them.
"""

from baccarat.summaries.keeping import catch_up, discard
from baccarat.summaries.reading import of_day, of_period, of_player

__all__ = ["catch_up", "discard", "of_day", "of_period", "of_player"]
