"""Session tallies: a row for each session, and more for each later day that voided or corrected any of its rounds."""

from collections.abc import Generator
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings

from accounts.admin.common.columns import admin_url
from baccarat.engine.spots import SPOTS
from baccarat.models import Session
from baccarat.models.sessions import IDLE_LIMIT
from baccarat.models.tables import rule_set
from baccarat.records.dated_bets import DATED_BETS, Cause
from baccarat.records.valid_turnover import PLAYERS_ROUND, VALID_STAKE
from casino.reports.kinds.common import (
    AT_TABLE,
    CAUSE,
    OF_PLAYER,
    PARTNER,
    PARTNER_NAME,
    THEORETICAL_WIN,
    VALID_TURNOVER,
    Slugs,
    fetch,
    theoretical_win_cells,
)
from casino.reports.layout import CURRENCY, PLAYER, TEST_PLAYER, Column, Fold, Kind, Row, Type, amount, count
from casino.reports.models import Report

_STAKED_ON = {spot: f"staked_{spot}" for spot in SPOTS}
_STAKES = [
    amount(
        name, f"The part of staked on {SPOTS[spot].name}.", fold=Fold.SPOTS, label=f"On {SPOTS[spot].name}"
    )
    for spot, name in _STAKED_ON.items()
]
# Released columns may not move, so a spot that is added later gets its column at the very end.
_FIRST_SPOTS = list(SPOTS).index("small") + 1


def _count(name: str, total_heading: str, meaning: str) -> Column:
    return count(name, meaning, fold=Fold.COUNTS, total_heading=total_heading)


COLUMNS = [
    Column("gaming_day", Type.DAY, "The day on which the bets settled or, in a correction, were changed."),
    Column("session", Type.ID, "The number of one player's stay at one table.", links_to="baccarat.session"),
    PLAYER,
    Column("table", Type.TEXT, "The table's slug on that day."),
    Column("rules", Type.TEXT, "The rules played; joined with + if they changed during the session."),
    Column("started_at", Type.TIME, "When the session began, in the casino's time zone.", label="Started"),
    Column("ended_at", Type.TIME, "When the session ended; empty while it is open."),
    _count(
        "rounds",
        "Players' rounds",
        "Rounds in which the player had a bet. A round voided on the same day is left out.",
    ),
    _count(
        "banker_wins",
        "Players' rounds won by Banker",
        "Those rounds that Banker won, whatever the player bet on.",
    ),
    _count("player_wins", "Players' rounds won by Player", "Those rounds that Player won."),
    _count("ties", "Players' rounds tied", "Those rounds that were tied."),
    _count(
        "banker_pairs",
        "Players' rounds with a Banker pair",
        "Those rounds in which Banker's first two cards were a pair.",
    ),
    _count(
        "player_pairs",
        "Players' rounds with a Player pair",
        "Those rounds in which Player's first two cards were a pair.",
    ),
    _count(
        "naturals",
        "Players' rounds with a natural",
        "Those rounds in which either hand had 8 or 9 on two cards.",
    ),
    amount("staked", "Turnover: all stakes, pushes included.", label="Turnover"),
    amount("returned", "All that went back to the player, stakes included."),
    amount("commission", "Kept from Banker wins. It is already inside house_win."),
    amount("house_win", "staked less returned. It is negative when the player won."),
    THEORETICAL_WIN,
    CURRENCY,
    Column("rules_versions", Type.TEXT, "The versions of the table's rules that were played."),
    Column(
        "row_type",
        Type.TEXT,
        "session, or correction: the change to rounds voided or corrected after their day.",
    ),
    TEST_PLAYER,
    _count("pushes", "Bets pushed", "Bets that were returned with no win or loss."),
    _count(
        "voids",
        "Players' rounds voided",
        "Settled rounds voided on this day. The exceptions report has those that never settled.",
    ),
    *_STAKES[:_FIRST_SPOTS],
    CAUSE,
    _count(
        "corrections",
        "Corrections to players' rounds",
        "Times that the cards of these rounds were corrected on this day.",
    ),
    Column("opening_balance", Type.AMOUNT, "The player's balance just before the session's first stake."),
    Column(
        "closing_balance",
        Type.AMOUNT,
        "Their balance just after the last stake or pay-out of its last round.",
    ),
    count(
        "minutes_played",
        "From its first round to its last, to the nearest minute.",
        label="Minutes",
        total_heading="Minutes played",
    ),
    Column("average_bet", Type.AMOUNT, "staked divided by rounds, rounded down."),
    VALID_TURNOVER,
    Column("end_reason", Type.TEXT, "left, idle, cut_off or status; empty while it is open."),
    Column(
        "other_movements",
        Type.AMOUNT,
        "closing_balance − opening_balance + house_win: cash, and play at other tables, between the two.",
    ),
    PARTNER,
    *_STAKES[_FIRST_SPOTS:],
]
_LEAD = (
    "player",
    "table",
    "started_at",
    "staked",
    "house_win",
    "theoretical_win",
    "valid_turnover",
    "average_bet",
    "minutes_played",
    "end_reason",
)

_WANTED = f"{AT_TABLE} AND {OF_PLAYER}"
_QUERY = f"""
    WITH dated AS ({DATED_BETS}), counted AS (
        -- One bet stands for its round, however many the player had on it.
        SELECT dated.*, rules_id,
            coalesce(version.winner, round.winner) AS winner,
            coalesce(version.banker_pair, round.banker_pair) AS banker_pair,
            coalesce(version.player_pair, round.player_pair) AS player_pair,
            coalesce(version.natural, round.natural) AS is_natural,
            (row_number() OVER (PARTITION BY {PLAYERS_ROUND} ORDER BY dated.is_test) = 1)::int AS once,
            {VALID_STAKE} AS valid_stake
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
            sum(once * corrections) AS corrections,
            sum(sign * valid_stake) AS valid_turnover, min(bet_id) AS first_bet, max(round_id) AS last_round
        FROM counted GROUP BY day, cause, session_id, is_test, rules_id, spot
        UNION ALL
        -- A session has a row even if no bet counts in it.
        SELECT gaming_day, NULL, id, is_test, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL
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
            sum(valid_turnover)::bigint AS valid_turnover, min(first_bet) AS first_bet, max(last_round) AS last_round,
            json_agg(json_build_array(rules_id, spot, staked)) FILTER (WHERE spot IS NOT NULL) AS stakes
        FROM by_spot GROUP BY day, cause, session_id, is_test
    )
    SELECT by_session.*, person.username AS player, {PARTNER_NAME}, session.table_id,
        session.gaming_day AS played_on, session.started_at, session.last_played_at, session.ended_at, session.ending,
        (
            SELECT balance_after - amount FROM accounts_entry
            WHERE cause IS NULL AND bet_id = first_bet AND kind = 'stake'
        ) AS opening_balance,
        (
            -- A void or a correction counts only if the player was still there, so nothing later moves this.
            SELECT balance_after FROM baccarat_bet bet JOIN accounts_entry entry ON entry.bet_id = bet.id
            WHERE cause IS NULL AND bet.round_id = last_round AND bet.player_id = session.player_id AND (
                kind <> 'reversal' AND correction_id IS NULL OR entry.gaming_day <= session.gaming_day
                    AND entry.created_at <= coalesce(session.ended_at, session.last_played_at + %(idle_limit)s)
            )
            ORDER BY sequence DESC LIMIT 1
        ) AS closing_balance
    FROM by_session
    JOIN baccarat_session session ON session.id = by_session.session
    JOIN accounts_user person ON person.id = session.player_id
    ORDER BY by_session.gaming_day, cause NULLS FIRST, session, test_player
"""


def rows(report: Report) -> Generator[Row, None, None]:
    slugs = Slugs()
    with fetch(_QUERY, report, idle_limit=IDLE_LIMIT) as found:
        for row in found:
            stakes = row["stakes"] or ()
            versions = sorted({(rule_set(pk).version, rule_set(pk).style) for pk, _, _ in stakes})
            by_spot = dict.fromkeys(_STAKED_ON.values(), 0)
            for _, spot, staked in stakes:
                by_spot[_STAKED_ON[spot]] += staked
            yield {
                **row,
                **by_spot,
                **_end(row, report.made_at),
                **_stay(row),
                **theoretical_win_cells(stakes),
                "table": slugs.on(row["gaming_day"], row["table_id"]),
                "rules": " + ".join(dict.fromkeys(style for _, style in versions)),
                "rules_versions": " + ".join(f"v{version}" for version, _ in versions),
                "house_win": row["staked"] - row["returned"],
                "currency": settings.CASINO_CURRENCY,
                "row_type": "correction" if row["cause"] else "session",
            }


def _end(row: dict[str, Any], now: datetime | None) -> Row:
    """A lapsed session gets the end that it will be given, so that its row does not depend on when that is noticed."""
    if row["ended_at"]:
        return {"end_reason": row["ending"]}
    session = Session(gaming_day=row["played_on"], last_played_at=row["last_played_at"])
    if now and session.lapses_at <= now:
        return {"ended_at": session.lapses_at, "end_reason": session.lapse.value}
    return {"end_reason": None}


def _stay(row: dict[str, Any]) -> Row:
    """The figures that describe the visit itself, which a correction row does not repeat."""
    if row["cause"]:
        return {"minutes_played": 0, "average_bet": None, "other_movements": None}
    opening, closing = row["opening_balance"], row["closing_balance"]
    has_balances = opening is not None and closing is not None
    return {
        "minutes_played": round((row["last_played_at"] - row["started_at"]) / timedelta(minutes=1)),
        "average_bet": row["staked"] // row["rounds"] if row["rounds"] else None,
        "other_movements": closing - opening + row["staked"] - row["returned"] if has_balances else None,
    }


def _links(row: Row) -> dict[str, str]:
    page = admin_url("baccarat.session", "change", row["session"])
    rounds = f"{admin_url('baccarat.round', 'changelist')}?played_in={row['session']}"
    return {"Session": page, "Rounds": rounds, "Roads": f"{page}#roads"}


def expected_rows(report: Report) -> int:
    filters = {name: pk for name, pk in [("table", report.table_id), ("player", report.player_id)] if pk}
    return Session.objects.filter(gaming_day__range=(report.first_day, report.last_day), **filters).count()


KIND = Kind(
    "sessions",
    "Session tallies",
    COLUMNS,
    rows,
    expected_rows,
    lead=_LEAD,
    links=_links,
    counts_note="Totals count players' rounds: a round in which two players had bets counts twice, as does its void.",
)
