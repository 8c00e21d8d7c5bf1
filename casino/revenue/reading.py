"""Reading revenue: the summaries of the days that are kept, with the later days worked out from their bets.

A figure is therefore exact whether or not the job is running. Every grouping adds up the same rounded lines, so it
takes them from the coarsest summary that has what it needs.
"""

from collections.abc import Generator, Mapping, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Count, Q

from accounts.calendar.days import ONE_DAY
from accounts.core.sql import snapshots
from accounts.models import Wallet
from casino.revenue import lines
from casino.revenue.figures import ANY_LEFT, COLUMNS, NEGATED, SUMS, Figures
from casino.revenue.models import RevenueMark
from casino.revenue.scope import NO_DEALER, NO_PARTNER, Scope, month_end

_KEYS = {
    "day": "day",
    "month": "date_trunc('month', day::timestamp)::date",
    "table": "table_id",
    "player": "player_id",
    "dealer": f"coalesce(dealer_id, {NO_DEALER})",
    "shift": "shift::text",
}
_FROM_TEXT: dict[str, Any] = {"day": date.fromisoformat, "month": date.fromisoformat, "shift": str}
_DERIVED = {
    "house_win": "turnover - returned",
    "variance": "turnover - returned - theoretical_win",
    "win_percent": "(turnover - returned)::numeric / nullif(greatest(turnover, 0), 0)",
}
ORDERS = {name: name for name in ("key", *Figures._fields)} | _DERIVED

Groups = dict[Any, Figures]
"""By a day, a month's first day, an id or a shift's name."""


class Listing(NamedTuple):
    """Some of a grouping's rows. `order` is one of `ORDERS`, with a minus for the largest first."""

    by: str
    order: str = "key"
    limit: int | None = None
    offset: int = 0
    keys: list[int] | None = None
    """Only these ids."""


class Line(NamedTuple):
    day: date
    table: int
    player: int
    dealer: int
    shift: str
    figures: Figures

    @property
    def scope(self) -> Scope:
        return Scope(self.day, self.day, self.table, self.player, self.dealer, self.shift)


def snapshot() -> AbstractContextManager[None]:
    """The mark and the rows must be of one instant, or a day that is kept in between would count twice."""
    return snapshots.snapshot(jit="off", work_mem="32MB")


def by_day(first: date, last: date) -> dict[date, Figures]:
    """Each day that had any real play, open or closed, in order."""
    return grouped(Scope(first, last), "day")


def grouped(scope: Scope, by: str) -> Groups:
    return listed(scope, {by: Listing(by)})[by]


def listed(scope: Scope, listings: Mapping[str, Listing]) -> dict[str, Groups]:
    """In one statement, so that the open days' bets are read only once."""
    with snapshot(), connection.cursor() as cursor:
        source = _Source(scope)
        # Partners are added up from players, so that comes first. PostgreSQL skips an entry that nothing reads.
        groupings = dict.fromkeys(["player", *(listing.by for listing in listings.values())])
        tables = [source.live, *(f"by_{by} AS ({source.groups(by, 'by_player')})" for by in groupings)]
        parts = []
        for number, listing in enumerate(listings.values()):
            direction = "DESC NULLS LAST" if listing.order.startswith("-") else "ASC"
            order = f"ORDER BY {ORDERS[listing.order.removeprefix('-')]} {direction}, key"
            wanted = "true" if listing.keys is None else f"key = ANY(%(keys{number})s::bigint[])"
            source.parameters |= {f"{name}{number}": value for name, value in listing._asdict().items()}
            parts.append(f"""(
                SELECT {number}, row_number() OVER ({order}), key::text, {COLUMNS} FROM (
                    SELECT * FROM by_{listing.by} WHERE {wanted} {order}
                    LIMIT %(limit{number})s OFFSET %(offset{number})s
                ) chosen
            )""")
        statement = (
            f"WITH {', '.join(tables)} SELECT * FROM ({' UNION ALL '.join(parts)}) parts ORDER BY 1, 2"
        )
        rows = cursor.execute(statement, source.parameters).fetchall()
    names = list(listings)
    found: dict[str, Groups] = {name: {} for name in names}
    for number, _, key, *figures in rows:
        found[names[number]][_FROM_TEXT.get(listings[names[number]].by, int)(key)] = Figures(*figures)
    return found


def stream(scope: Scope, by: str) -> Generator[tuple[Any, str | None, Figures], None, None]:
    """Every group in flat memory: its key, a person's username, and its figures. Call it inside a snapshot."""
    source = _Source(scope)
    name = "(SELECT username FROM accounts_user WHERE id = key)" if by in ("player", "dealer") else "NULL"
    statement = f"WITH {source.live} SELECT {name}, * FROM ({source.groups(by)}) groups ORDER BY 1, key"
    with closing(snapshots.stream(statement, source.parameters)) as rows:
        for username, key, *figures in rows:
            yield key, username, Figures(*figures)


def total_and_lines(scope: Scope, limit: int, offset: int = 0) -> tuple[Figures, list[Line]]:
    """The figures of the whole scope, and some of its lines. In one statement, like `listed`."""
    with snapshot(), connection.cursor() as cursor:
        source = _Source(scope)
        statement = f"""
            WITH {source.live}, chosen AS (
                (
                    SELECT {lines.KEY}, {COLUMNS} FROM revenue_revenueline WHERE {scope.of_lines}
                    ORDER BY {lines.KEY} LIMIT %(limit)s + %(offset)s
                ) UNION ALL SELECT * FROM live ORDER BY {lines.KEY} LIMIT %(limit)s OFFSET %(offset)s
            )
            SELECT * FROM chosen
            UNION ALL SELECT NULL, NULL, NULL, NULL, NULL, {SUMS} FROM ({source.groups("day")}) days
            ORDER BY {lines.KEY}
        """
        rows = cursor.execute(statement, source.parameters | {"limit": limit, "offset": offset}).fetchall()
    sums = rows.pop()[-len(Figures._fields) :]  # It has no day, so it sorts last.
    return Figures(*(each or 0 for each in sums)), [
        Line(day, table, player, dealer or NO_DEALER, shift, Figures(*figures))
        for day, table, player, dealer, shift, *figures in rows
    ]


def bets_of(wanted: Sequence[Line], limit: int, offset: int = 0) -> dict[Scope, list[Any]]:
    """Some of each line's bets, with signed amounts, by the line's scope. `of_count` is how many the line has."""
    found: dict[Scope, list[Any]] = {line.scope: [] for line in wanted}
    if not wanted:
        return found
    statement = f"""
        SELECT * FROM (
            SELECT {lines.KEY}, bet_id, round_id, counted_at, cause, sign, spot, result, sign * stake AS turnover,
                sign * valid_stake AS valid_turnover, sign * returned AS returned, sign * commission AS commission,
                sign * (stake - returned) AS house_win, count(*) OVER line AS of_count,
                row_number() OVER (line ORDER BY counted_at, round_id, sign, bet_id) AS number
            FROM ({lines.bets_sql()}) bet WHERE player_id = ANY(%(players)s::bigint[])
            WINDOW line AS (PARTITION BY {lines.KEY})
        ) numbered WHERE number > %(offset)s AND number <= %(offset)s + %(limit)s ORDER BY number
    """
    with snapshot():
        for day in {line.day for line in wanted}:
            players = [line.player for line in wanted if line.day == day]
            parameters = {"first": day, "last": day, "players": players, "limit": limit, "offset": offset}
            for bet in snapshots.stream(statement, parameters):
                scope = Scope(day, day, bet.table_id, bet.player_id, bet.dealer_id or NO_DEALER, bet.shift)
                found.get(scope, []).append(bet)
    return found


class _Source:
    """SQL for a scope's rows. `live` is the WITH entry for the days that are not kept, which `groups` reads."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.kept_through = scope, RevenueMark.day()
        self.parameters = scope.parameters
        if scope.last > self.kept_through:
            self.parameters |= lines.parameters(max(scope.first, self.kept_through + ONE_DAY), scope.last)
            live = f"SELECT * FROM ({lines.sql(scope.of_bets)}) line WHERE {scope.of_lines}"
        else:
            live = f"SELECT {lines.KEY}, {COLUMNS} FROM revenue_revenueline WHERE false"
        self.live = f"live AS MATERIALIZED ({live})"

    def groups(self, by: str, players: str = "") -> str:
        """`players` names a WITH entry that already has the groups by player."""
        scope = self.scope
        if by == "partner":
            players = players or f"({self.groups('player')})"
            # A player's partner never changes, so the summaries need not hold it.
            return f"""
                SELECT coalesce(partner_id, {NO_PARTNER}) AS key, {SUMS}
                FROM {players} players LEFT JOIN accounts_wallet ON player_id = key GROUP BY 1
            """
        columns = f"{_KEYS[by]} AS key, {COLUMNS}"
        if by == "player" and scope.table is scope.player is scope.dealer is None:
            kept = self._by_whole_months(columns)
        elif by != "player" and self._is_most_of_the_floor:
            kept = self._floor_less_others(_KEYS[by])
        else:
            needs_players = by == "player" or scope.player or scope.partner is not None
            table = "revenue_revenueline" if needs_players else "revenue_floorday"
            kept = f"SELECT {columns} FROM {table} WHERE {scope.of_lines}"
        return f"SELECT key, {SUMS} FROM ({kept} UNION ALL SELECT {columns} FROM live) parts GROUP BY key"

    @cached_property
    def _is_most_of_the_floor(self) -> bool:
        """Whether the scope is of a partner who has most of the players. It decides only how long a read takes."""
        if self.scope.partner is None or self.scope.player:
            return False
        theirs = Q(partner_id=self.scope.partner or None)
        counts = Wallet.objects.aggregate(theirs=Count("pk", filter=theirs), everyone=Count("pk"))
        return bool(2 * counts["theirs"] > counts["everyone"])

    def _floor_less_others(self, key: str) -> str:
        """All play, less the lines of the other partners' players. A group in which only they played drops out."""
        everyone = replace(self.scope, partner=None).of_lines
        return f"""
            SELECT key, {SUMS} FROM (
                SELECT {key} AS key, {COLUMNS} FROM revenue_floorday WHERE {everyone}
                UNION ALL
                SELECT {key}, {NEGATED} FROM revenue_revenueline
                WHERE {everyone} AND player_id IN ({self.scope.other_players})
            ) sides GROUP BY key HAVING {ANY_LEFT}
        """

    def _by_whole_months(self, columns: str) -> str:
        """The months whose kept days all lie in the scope, and the lines of the days at either end."""
        first, last = self.scope.first, self.scope.last
        start = first if first.day == 1 else month_end(first) + ONE_DAY
        ends_a_month = last >= min(month_end(last), self.kept_through)
        end = max(start, last + ONE_DAY if ends_a_month else last.replace(day=1))
        self.parameters |= {"months_start": start, "months_end": end}
        months = "revenue_shiftmonth" if self.scope.shift else "revenue_playermonth"
        return f"""
            SELECT {columns} FROM {months}
            WHERE month >= %(months_start)s AND month < %(months_end)s AND {self.scope.of_any_day}
            UNION ALL
            SELECT {columns} FROM revenue_revenueline WHERE {self.scope.of_lines} AND day < %(months_start)s
            UNION ALL
            SELECT {columns} FROM revenue_revenueline WHERE {self.scope.of_lines} AND day >= %(months_end)s
        """
