"""Bets: a row for each settled bet, and more for each later day that voided or corrected it."""

from collections.abc import Generator
from functools import lru_cache

from django.conf import settings

from baccarat.models import Bet
from baccarat.models.tables import rule_set
from baccarat.records.dated_bets import DATED_BETS
from baccarat.records.valid_turnover import VALID_STAKE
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
from casino.reports.layout import CURRENCY, PLAYER, TEST_PLAYER, Column, Kind, Row, Type, amount
from casino.reports.models import Report

COLUMNS = [
    Column("gaming_day", Type.DAY, "The day on which the bet settled or, in a correction, was changed."),
    Column("round", Type.ID, "The round's number.", links_to="baccarat.round"),
    Column("table", Type.TEXT, "The table's slug on that day."),
    PLAYER,
    Column("spot", Type.TEXT, "What was bet on."),
    amount("stake", "Negative in a row that takes an earlier result back. Its total is turnover."),
    Column("result", Type.TEXT, "win, no_win or push; void if it was voided on the day that it settled."),
    amount("returned", "All that went back to the player, stake included."),
    amount("commission", "Kept from a Banker win. It is already inside house_win."),
    amount("house_win", "stake less returned."),
    VALID_TURNOVER,
    THEORETICAL_WIN,
    CURRENCY,
    Column("bet", Type.ID, "The bet's number.", links_to="baccarat.bet"),
    Column("session", Type.ID, "The session in which it settled.", links_to="baccarat.session"),
    Column("settled_at", Type.TIME, "When its round settled, in the casino's time zone."),
    Column("rules_version", Type.ID, "The version of the table's rules."),
    Column("row_type", Type.TEXT, "bet, or correction: a change made after the day on which it settled."),
    CAUSE,
    amount("voided_stake", "The stake of a bet voided on the day that it settled, which is no turnover."),
    TEST_PLAYER,
    PARTNER,
]

_QUERY = f"""
    SELECT day AS gaming_day, round_id AS round, table_id, person.username AS player, spot,
        sign * stake AS stake, CASE WHEN sign = 0 THEN 'void' ELSE result END AS result,
        sign * returned AS returned, sign * commission AS commission, sign * (stake - returned) AS house_win,
        sign * {VALID_STAKE} AS valid_turnover, bet_id AS bet, dated.session_id AS session, settled_at, rules_id,
        CASE WHEN correction THEN 'correction' ELSE 'bet' END AS row_type, cause,
        stake * (sign = 0)::int AS voided_stake, is_test AS test_player, {PARTNER_NAME}
    FROM ({DATED_BETS}) dated
    JOIN baccarat_round round ON round.id = round_id
    JOIN accounts_user person ON person.id = player_id
    WHERE {AT_TABLE} AND {OF_PLAYER}
    ORDER BY day, correction, round_id, version_id NULLS FIRST, sign DESC, bet_id
"""


def rows(report: Report) -> Generator[Row, None, None]:
    slug_on = lru_cache(maxsize=1024)(Slugs().on)

    @lru_cache(maxsize=4096)
    def from_rules(rules_id: int, spot: str, stake: int) -> Row:
        return {
            **theoretical_win_cells([(rules_id, spot, stake)]),
            "rules_version": rule_set(rules_id).version,
            "currency": settings.CASINO_CURRENCY,
        }

    with fetch(_QUERY, report) as found:
        for row in found:
            row.update(from_rules(row["rules_id"], row["spot"], row["stake"]))
            row["table"] = slug_on(row["gaming_day"], row["table_id"])
            yield row


def expected_rows(report: Report) -> int:
    given = [("round__table", report.table_id), ("player", report.player_id)]
    bets = Bet.objects.filter(**{name: pk for name, pk in given if pk})
    return bets.filter(settled_day__range=(report.first_day, report.last_day)).count()


KIND = Kind(
    "bets",
    "Bets",
    COLUMNS,
    rows,
    expected_rows,
    daily=False,
    lead=["player", "table", "settled_at", "stake", "house_win", "spot", "result", "returned", "round"],
)
