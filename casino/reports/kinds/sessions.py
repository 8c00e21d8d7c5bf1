"""Session tallies: a row for each session, and more for each later day that voided or corrected any of its rounds."""

from collections.abc import Generator
from datetime import datetime
from typing import Any

from django.conf import settings

from baccarat.engine.spots import SPOTS
from baccarat.models import Session
from baccarat.models.tables import rule_set
from baccarat.records.dated_bets import DATED_BETS, Cause
from casino.reports.kinds.common import (
    AT_TABLE,
    CAUSE,
    OF_PLAYER,
    THEORETICAL_WIN,
    Slugs,
    fetch,
    theoretical_win_cells,
)
from casino.reports.layout import CURRENCY, PLAYER, TEST_PLAYER, Column, Kind, Row, Type, amount, count
from casino.reports.models import Report

_STAKED_ON = {spot: f"staked_{spot}" for spot in SPOTS}
_STAKES = [
    amount(name, f"The part of staked on {SPOTS[spot].name}.", detail=True)
    for spot, name in _STAKED_ON.items()
]
# Released columns may not move, so a spot that is added later gets its column at the very end.
_FIRST_SPOTS = list(SPOTS).index("small") + 1

COLUMNS = [
    Column("gaming_day", Type.DAY, "The day on which the bets settled or, in a correction, were changed."),
    Column("session", Type.ID, "The number of one player's stay at one table.", links_to="baccarat.session"),
    PLAYER,
    Column("table", Type.TEXT, "The table's slug on that day."),
    Column("rules", Type.TEXT, "The rules played; joined with + if they changed during the session."),
    Column("started_at", Type.TIME, "When the session began, in the casino's time zone."),
    Column("ended_at", Type.TIME, "When the session ended; empty while it is open."),
    count("rounds", "Rounds in which the player had a bet. A round voided on the same day is left out."),
    count("banker_wins", "Those rounds that Banker won, whatever the player bet on."),
    count("player_wins", "Those rounds that Player won."),
    count("ties", "Those rounds that were tied."),
    count("banker_pairs", "Those rounds in which Banker's first two cards were a pair."),
    count("player_pairs", "Those rounds in which Player's first two cards were a pair."),
    count("naturals", "Those rounds in which either hand had 8 or 9 on two cards."),
    amount("staked", "All stakes, pushes included."),
    amount("returned", "All that went back to the player, stakes included."),
    amount("commission", "Kept from Banker wins. It is already inside house_win."),
    amount("house_win", "staked less returned."),
    THEORETICAL_WIN,
    CURRENCY,
    Column("rules_versions", Type.TEXT, "The versions of the table's rules that were played."),
    Column(
        "row_type",
        Type.TEXT,
        "session, or correction: the change to rounds voided or corrected after their day.",
    ),
    TEST_PLAYER,
    count("pushes", "Bets that were returned with no win or loss."),
    count("voids", "Settled rounds voided on this day. The exceptions report has those that never settled."),
    *_STAKES[:_FIRST_SPOTS],
    CAUSE,
    count("corrections", "Times that the cards of these rounds were corrected on this day."),
    *_STAKES[_FIRST_SPOTS:],
]

_WANTED = f"{AT_TABLE} AND {OF_PLAYER}"
_QUERY = f"""
    WITH dated AS ({DATED_BETS}), counted AS (
        -- One bet stands for its round, however many the player had on it.
        SELECT dated.*, rules_id,
            coalesce(version.winner, round.winner) AS winner,
            coalesce(version.banker_pair, round.banker_pair) AS banker_pair,
            coalesce(version.player_pair, round.player_pair) AS player_pair,
            coalesce(version.natural, round.natural) AS is_natural,
            (
                row_number() OVER (PARTITION BY dated.round_id, dated.session_id, sign, version_id ORDER BY is_test) = 1
            )::int AS once
        FROM dated JOIN baccarat_round round ON round.id = dated.round_id
        LEFT JOIN baccarat_correction version ON version.id = version_id
        WHERE {_WANTED}
    ), by_spot AS (
        SELECT day, cause, session_id, is_test, rules_id, spot,
            sum(sign * once) AS rounds,
            sum(sign * once * (winner = 'banker')::int) AS banker_wins,
            sum(sign * once * (winner = 'player')::int) AS player_wins,
            sum(sign * once * (winner = 'tie')::int) AS ties,
            sum(sign * once * banker_pair::int) AS banker_pairs,
            sum(sign * once * player_pair::int) AS player_pairs,
            sum(sign * once * is_natural::int) AS naturals,
            sum(sign * stake) AS staked,
            sum(sign * returned) AS returned,
            sum(sign * commission) AS commission,
            sum(sign * (result = 'push')::int) AS pushes,
            sum(once * (sign = 0 OR cause IS NOT DISTINCT FROM '{Cause.VOID}')::int) AS voids,
            sum(once * corrections) AS corrections
        FROM counted GROUP BY day, cause, session_id, is_test, rules_id, spot
        UNION ALL
        -- A session has a row even if no bet counts in it.
        SELECT gaming_day, NULL, id, is_test, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
        FROM baccarat_session WHERE gaming_day BETWEEN %(first)s AND %(last)s AND {_WANTED}
    ), by_session AS (
        SELECT day AS gaming_day, cause, session_id AS session, is_test AS test_player,
            sum(rounds)::bigint AS rounds,
            sum(banker_wins)::bigint AS banker_wins,
            sum(player_wins)::bigint AS player_wins,
            sum(ties)::bigint AS ties,
            sum(banker_pairs)::bigint AS banker_pairs,
            sum(player_pairs)::bigint AS player_pairs,
            sum(naturals)::bigint AS naturals,
            sum(staked)::bigint AS staked,
            sum(returned)::bigint AS returned,
            sum(commission)::bigint AS commission,
            sum(pushes)::bigint AS pushes,
            sum(voids)::bigint AS voids,
            sum(corrections)::bigint AS corrections,
            json_agg(json_build_array(rules_id, spot, staked)) FILTER (WHERE spot IS NOT NULL) AS stakes
        FROM by_spot GROUP BY day, cause, session_id, is_test
    )
    SELECT by_session.*, person.username AS player, session.table_id,
        session.gaming_day AS played_on, session.started_at, session.last_played_at, session.ended_at
    FROM by_session
    JOIN baccarat_session session ON session.id = by_session.session
    JOIN accounts_user person ON person.id = session.player_id
    ORDER BY by_session.gaming_day, cause NULLS FIRST, session, test_player
"""


def rows(report: Report) -> Generator[Row, None, None]:
    slugs = Slugs()
    with fetch(_QUERY, report) as found:
        for row in found:
            stakes = row["stakes"] or ()
            versions = sorted({(rule_set(pk).version, rule_set(pk).style) for pk, _, _ in stakes})
            by_spot = dict.fromkeys(_STAKED_ON.values(), 0)
            for _, spot, staked in stakes:
                by_spot[_STAKED_ON[spot]] += staked
            yield {
                **row,
                **by_spot,
                **theoretical_win_cells(stakes),
                "table": slugs.on(row["gaming_day"], row["table_id"]),
                "rules": " + ".join(dict.fromkeys(style for _, style in versions)),
                "rules_versions": " + ".join(f"v{version}" for version, _ in versions),
                "ended_at": row["ended_at"] or _lapsed_at(row, report.made_at),
                "house_win": row["staked"] - row["returned"],
                "currency": settings.CASINO_CURRENCY,
                "row_type": "correction" if row["cause"] else "session",
            }


def _lapsed_at(row: dict[str, Any], now: datetime | None) -> datetime | None:
    """The end a lapsed session will be given, so that its row does not depend on when that is noticed."""
    lapses_at = Session(gaming_day=row["played_on"], last_played_at=row["last_played_at"]).lapses_at
    return lapses_at if now and lapses_at <= now else None


def expected_rows(report: Report) -> int:
    filters = {name: pk for name, pk in [("table", report.table_id), ("player", report.player_id)] if pk}
    return Session.objects.filter(gaming_day__range=(report.first_day, report.last_day), **filters).count()


KIND = Kind("sessions", "Session tallies", COLUMNS, rows, expected_rows)
