from collections.abc import Iterator

from accounts.core.sql.snapshots import snapshot
from casino.books import (
    closed_days,
    corrections,
    drawers,
    entries,
    imports,
    player_days,
    rounds,
    shoes,
    summaries,
)
from casino.books.differences import Difference


def reconcile() -> list[Difference]:
    """Every difference in the books, as they stand at one instant. Play does not wait for it."""
    with snapshot():
        return list(differences())


def differences() -> Iterator[Difference]:
    """Yield each difference as it is found. The caller must hold a snapshot."""
    yield from entries.check_wallets()
    yield from entries.check_bets()
    yield from entries.check_cash()
    yield from imports.check_imports()
    yield from drawers.check_drawers()
    yield from player_days.check_totals()
    yield from closed_days.check_days()
    yield from summaries.check_summaries()
    yield from rounds.check_decisions()
    yield from corrections.check_corrections()
    yield from rounds.check_results()
    yield from shoes.check_shoes()
