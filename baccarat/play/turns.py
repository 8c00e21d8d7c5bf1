"""A take-back or a squeeze in a group of requests, waiting its turn for a table without holding up the others."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from django.db import transaction

from accounts import ledger
from accounts.core import groups
from accounts.core.actions import action
from accounts.models import User
from baccarat.rounds import backlog, lifecycle

T = TypeVar("T")


def take(player: User, round_id: int, act: Callable[[], T], arrived: float | None = None) -> T:
    """If `act` meets a lock, it is tried again only once the lock is free. With `arrived`, the round waits for it."""
    with backlog.undecided(round_id, arrived):
        return groups.until_free(act, partial(groups.together, _are_free, (player.pk, round_id)))


@action
def _are_free(waiting: Sequence[tuple[int, int]]) -> list[bool]:
    """One look for all who wait costs far less than an attempt by each."""
    rounds = lifecycle.lock_rounds({round_id for _, round_id in waiting}, skip_locked=True)
    wallets = ledger.lock_all({player_id for player_id, _ in waiting}, skip_locked=True)
    transaction.set_rollback(True)
    return [round_id in rounds and player_id in wallets for player_id, round_id in waiting]
