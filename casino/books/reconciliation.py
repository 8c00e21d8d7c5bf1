from collections.abc import Iterator, Sequence
from datetime import date

from accounts.core.sql.snapshots import snapshot
from casino.books import (
    closed_days,
    corrections,
    drawers,
    entries,
    imports,
    partners,
    player_days,
    revenue,
    rounds,
    seals,
    shoes,
    summaries,
)
from casino.books.differences import Difference
from casino.seals import copies


def reconcile(since: date = date.min) -> list[Difference]:
    """Every difference in the books, as they stand at one instant. Play does not wait for it."""
    copied = copies.days_if_readable()
    with snapshot():
        return list(differences(copied, since))


def differences(copied: Sequence[date] | None, since: date = date.min) -> Iterator[Difference]:
    """Yield each difference as it is found. The caller must hold a snapshot.

    `copied` is the days whose seals had copies before that was taken. Days before `since` are taken as right.
    Imports and corrections are few, so all are always checked.
    """
    yield from seals.check_seals(copied, since)
    yield from entries.check_wallets(since)
    yield from entries.check_bets(since)
    yield from entries.check_cash(since)
    yield from imports.check_imports()
    yield from partners.check_partners(since)
    yield from drawers.check_drawers(since)
    yield from player_days.check_totals(since)
    yield from closed_days.check_days(since)
    yield from summaries.check_summaries(since)
    yield from revenue.check_revenue(since)
    yield from rounds.check_decisions(since)
    yield from corrections.check_corrections()
    yield from rounds.check_results(since)
    yield from shoes.check_shoes(since)
