"""Table results: a row for each table, rule version and spot, with actual against theoretical RTP."""

from collections.abc import Generator
from decimal import Decimal
from fractions import Fraction
from math import sqrt
from statistics import NormalDist

from django.conf import settings

from baccarat.engine.odds import fresh_chances, percent
from baccarat.engine.spots import SPOTS
from baccarat.models import RuleSet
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
from casino.reports.layout import CURRENCY, TEST_PLAYER, Column, Kind, Row, Type, amount, count
from casino.reports.models import Report

_DEVIATIONS = NormalDist().inv_cdf(0.975)

COLUMNS = [
    Column("table", Type.TEXT, "The table's slug at the end of the period."),
    Column("rules", Type.TEXT, "The rules played."),
    Column("rules_version", Type.ID, "The version of the table's rules."),
    Column("spot", Type.TEXT, "What was bet on."),
    Column("rounds", Type.COUNT, "Rounds with a bet on this spot. Spots share rounds, so there is no total."),
    count("bets", "Bets settled. Those voided on the same day, or taken back, are left out."),
    amount("turnover", "All stakes, pushes included."),
    amount("returned", "All that went back to players, stakes included."),
    amount("commission", "Kept from Banker wins. It is already inside house_win."),
    amount("house_win", "turnover less returned."),
    THEORETICAL_WIN,
    Column("actual_rtp", Type.PERCENT, "returned as a percentage of turnover."),
    Column("theoretical_rtp", Type.PERCENT, "The exact fresh-shoe return to player, in percent."),
    Column("rtp_low", Type.PERCENT, "The low end of the 95% band, from the exact variance and the stakes."),
    Column("rtp_high", Type.PERCENT, "The high end of that band. It is a rough guide for few rounds."),
    Column("outside_band", Type.FLAG, "Whether actual_rtp is outside it, as 1 row in 20 is by chance."),
    CURRENCY,
    Column(
        "row_type",
        Type.TEXT,
        "play, or correction: the change to rounds voided or corrected after their day.",
    ),
    TEST_PLAYER,
    CAUSE,
]
_RATES = ("actual_rtp", "theoretical_rtp", "rtp_low", "rtp_high", "outside_band")

_QUERY = f"""
    WITH by_round AS (
        -- All bets on one spot in one round win or lose together, so for the variance they are one stake.
        SELECT round_id, spot, cause, is_test, sign,
            count(*) AS bets, sum(stake) AS stake, sum(returned) AS returned, sum(commission) AS commission
        FROM ({DATED_BETS}) dated WHERE sign <> 0 AND {OF_PLAYER}
        GROUP BY round_id, spot, cause, is_test, sign
    )
    SELECT table_id, rules_id, spot, cause, is_test AS test_player,
        sum(sign)::bigint AS rounds,
        sum(sign * bets)::bigint AS bets,
        sum(sign * stake)::bigint AS turnover,
        sum(sign * returned)::bigint AS returned,
        sum(sign * commission)::bigint AS commission,
        sum(stake * stake) AS squared_stakes
    FROM by_round JOIN baccarat_round round ON round.id = round_id WHERE {AT_TABLE}
    GROUP BY table_id, rules_id, spot, cause, is_test
    -- Corrected cards often leave a spot as it was.
    HAVING cause IS DISTINCT FROM '{Cause.CORRECTED_CARDS}' OR sum(sign * returned) <> 0 OR sum(sign * commission) <> 0
    ORDER BY is_test, table_id, rules_id, array_position(%(spots)s::text[], spot::text), cause NULLS FIRST
"""


def rows(report: Report) -> Generator[Row, None, None]:
    slugs = Slugs()
    with fetch(_QUERY, report, spots=list(SPOTS)) as found:
        for row in found:
            rules = rule_set(row["rules_id"])
            yield {
                **row,
                **theoretical_win_cells([(rules.pk, row["spot"], row["turnover"])]),
                **(dict.fromkeys(_RATES) if row["cause"] else _rates(row, rules)),
                "table": slugs.on(report.last_day, row["table_id"]),
                "rules": rules.style,
                "rules_version": rules.version,
                "house_win": row["turnover"] - row["returned"],
                "currency": settings.CASINO_CURRENCY,
                "row_type": "correction" if row["cause"] else "play",
            }


def _rates(row: Row, rules: RuleSet) -> Row:
    rtp = rules.terms.rtp[row["spot"]]
    actual = Fraction(row["returned"], row["turnover"])
    variance = fresh_chances(rules.decks).variance(rules.terms.rules, row["spot"])
    reach = Fraction(_DEVIATIONS * sqrt(variance * int(row["squared_stakes"])) / row["turnover"])
    shares = {
        "actual_rtp": actual,
        "theoretical_rtp": rtp,
        "rtp_low": max(rtp - reach, Fraction(0)),
        "rtp_high": rtp + reach,
    }
    return {name: Decimal(percent(share)) for name, share in shares.items()} | {
        "outside_band": abs(actual - rtp) > reach
    }


def expected_rows(report: Report) -> int:
    versions = RuleSet.objects.filter(table=report.table_id) if report.table_id else RuleSet.objects.all()
    return versions.count() * len(SPOTS)


KIND = Kind("tables", "Table results", COLUMNS, rows, expected_rows)
