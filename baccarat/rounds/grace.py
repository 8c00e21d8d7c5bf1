"""A shared round's grace: it stays open a little past its deadline, to decide the slips that arrived in time.

The grace only decides when the runner closes a round. What makes a bet safe is that it is accepted under the
table's lock, while the round is open, and that closing takes the same lock before any card is dealt.
"""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from accounts.calendar import clock
from accounts.core.actions import busy
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import prepared
from baccarat.betting import checks
from baccarat.models import Round, Shoe, Table
from baccarat.rounds import lifecycle

SHORTEST = timedelta(seconds=0.4)
"""Long enough for a web process either to decide a slip that came at the last instant, or to report it."""

# A process that has died or frozen stops reporting, and then holds nothing up.
_HAS_BACKLOG = """
    SELECT 1 FROM baccarat_backlog
    WHERE coalesce(round_id, %(round)s) = %(round)s::bigint AND since < %(due)s
        AND reported_at > clock_timestamp() - interval '1 second'
    LIMIT 1
"""
_AS_THEY_STAND = f"""
    SELECT {", ".join(map(prepared.columns, (Round, Table, Shoe)))}
    FROM baccarat_round,
        LATERAL (SELECT * FROM baccarat_table WHERE id = table_id LIMIT 1) baccarat_table,
        LATERAL (SELECT * FROM baccarat_shoe WHERE id = shoe_id LIMIT 1) baccarat_shoe
    WHERE baccarat_round.id = ANY({prepared.IDS})
"""


class Arrival(NamedTuple):
    """A request at its round. The round's table is locked, unless the request is too late to need it."""

    round: Round
    at: datetime | None
    """By the database's clock. None means that the request is judged when it is decided."""


def is_deciding(round: Round, now: datetime) -> bool:
    """Whether a round whose deadline has passed should still stay open."""
    if not (round.due_at and _may_still_accept(round, now)):
        return False
    if now < round.due_at + SHORTEST:
        return True
    return bool(prepared.rows(_HAS_BACKLOG, {"round": round.pk, "due": round.due_at}))


def _may_still_accept(round: Round, now: datetime) -> bool:
    return checks.is_in_time(round, datetime.min.replace(tzinfo=UTC), now)


def lock_rounds(requests: Sequence[tuple[int, float | None]], *, wait: bool) -> list[Arrival | Refusal]:
    """Each request is a round's id, and when it arrived by `time.monotonic()`. A late one takes no lock.

    Unless it may `wait`, a request is refused as busy while its table is locked. So is a late one during the
    grace, since it may be the repeat of a slip that arrived in time and is still to be accepted.
    """
    if not requests:
        return []
    now, rounds = clock.read(), _read({pk for pk, _ in requests if abs(pk) <= checks.LARGEST_ID})
    times = [None if arrived is None else clock.instant_of(arrived) for _, arrived in requests]
    in_time = [
        pk in rounds and checks.is_in_time(rounds[pk], at or now, now)
        for (pk, _), at in zip(requests, times, strict=True)
    ]
    wanted = {pk for (pk, _), is_in_time in zip(requests, in_time, strict=True) if is_in_time}
    locked = lifecycle.lock_rounds(wanted, skip_locked=not wait)

    found: list[Arrival | Refusal] = []
    for (pk, _), at, is_in_time in zip(requests, times, in_time, strict=True):
        if pk not in rounds:
            found.append(Refusal(Code.NOT_FOUND, "There is no such round."))
        elif is_in_time:
            found.append(Arrival(locked[pk], at) if pk in locked else busy())
        elif not wait and _may_still_accept(rounds[pk], now):
            found.append(busy())
        else:  # Dated at the deadline, it stays late whatever the clock does next.
            found.append(Arrival(rounds[pk], rounds[pk].due_at))
    return found


def _read(round_ids: set[int]) -> dict[int, Round]:
    rounds = {}
    for values in prepared.rows(_AS_THEY_STAND, [list(round_ids)]):
        round, round.table, round.shoe = prepared.instances([Round, Table, Shoe], values)
        rounds[round.pk] = round
    return rounds
