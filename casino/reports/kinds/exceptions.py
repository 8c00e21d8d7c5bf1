"""Exceptions: each void, correction, adjustment and large win, with who and why."""

from collections.abc import Generator

from django.conf import settings

from accounts.models import AuditEvent, CashMovement
from baccarat.models.corrections import STANDING_BET
from baccarat.records.dated_bets import Cause
from casino.reports.kinds.common import AT_TABLE, OF_PLAYER, Slugs, fetch
from casino.reports.layout import CURRENCY, TEST_PLAYER, Column, Kind, Row, Type, amount
from casino.reports.models import Report

OPENING_BALANCE = "opening_balance"

COLUMNS = [
    Column("gaming_day", Type.DAY, "The day on which it took effect."),
    Column("at", Type.TIME, "When, in the casino's time zone."),
    Column(
        "type",
        Type.TEXT,
        "void, correction, adjustment or large_win. The first two have a row for each player in the round.",
    ),
    Column("player", Type.TEXT, "The player's username; empty for a round with no bets."),
    Column("amount", Type.AMOUNT, "What the player gained by it or, if negative, lost."),
    Column("requested_by", Type.TEXT, "Who asked for the void, correction or adjustment."),
    Column("approved_by", Type.TEXT, "The second person, where one was needed."),
    Column("reason", Type.TEXT, "The reason given.", is_prose=True),
    Column(
        "reference",
        Type.TEXT,
        "An adjustment's number and reference, a correction's number, or a large win's bet and spot.",
        is_prose=True,
    ),
    Column("table", Type.TEXT, "The table's slug on that day."),
    Column("round", Type.ID, "The round's number.", links_to="baccarat.round"),
    Column("settled_day", Type.DAY, "The day on which the round settled; empty if it never did."),
    amount("voided_stakes", "Stakes that a void gave back."),
    amount("voided_returns", "Pay-outs that a void took back."),
    amount(
        "house_win_correction",
        "What voiding or correcting an earlier day's round added to this day's house win.",
    ),
    amount("adjustments", "The amount, if this is an adjustment. It is no part of house win."),
    amount("large_wins", "The amount, if this is a large win. A void or correction of it has its own row."),
    CURRENCY,
    TEST_PLAYER,
    Column(
        "cause",
        Type.TEXT,
        "void, corrected_cards (also on a large win that they gave), opening_balance or empty.",
    ),
    amount("corrections", "The amount, if this is a correction."),
    amount("opening_balances", "The amount, if this adjustment is a balance that an import brought in."),
    Column("import", Type.ID, "That import's number."),
    Column("previous_cards", Type.TEXT, "The cards that a correction replaced, in dealing order."),
    Column("cards", Type.TEXT, "The cards that it put in their place."),
]

# A cancelled round is left out: nobody voided it, and it has no cards and no bets.
_VOIDS = f"""
    SELECT round.voided_day AS gaming_day, voided_at AS at, 'void' AS type, round.id AS source,
        player_id, coalesce(is_test, false) AS test_player, table_id, round.id AS round, round.settled_day,
        coalesce(stake, 0) AS stake, coalesce(returned, 0) AS returned, coalesce(stake - returned, 0) AS amount,
        voided_by_id AS requester_id,
        (
            SELECT after ->> 'approved_by' FROM accounts_auditevent
            WHERE subject_type = 'baccarat.round' AND subject_id = round.id::text AND action = 'round_voided'
        ) AS approved_by,
        void_reason AS reason, NULL AS reference,
        '{Cause.VOID}' AS cause, NULL::bigint AS import, NULL AS previous_cards, NULL AS cards
    FROM baccarat_round round LEFT JOIN LATERAL (
        SELECT player_id, is_test, sum(stake)::bigint AS stake, sum(standing.returned)::bigint AS returned
        FROM baccarat_bet bet, {STANDING_BET}
        WHERE round_id = round.id AND NOT taken_back GROUP BY player_id, is_test
    ) bets ON true
    WHERE round.voided_day BETWEEN %(first)s AND %(last)s
        AND (voided_by_id IS NOT NULL OR round.position IS NOT NULL OR player_id IS NOT NULL)
"""
_CORRECTIONS = f"""
    SELECT gaming_day, corrected_at, 'correction', fix.id, player_id, coalesce(is_test, false), table_id, round.id,
        round.settled_day, 0, 0, coalesce(gained, 0), requested_by_id, approver.username, reason,
        'Correction ' || fix.number, '{Cause.CORRECTED_CARDS}', NULL, previous_cards, fix.cards
    FROM baccarat_correction fix
    JOIN baccarat_round round ON round.id = fix.round_id
    JOIN accounts_user approver ON approver.id = approved_by_id
    LEFT JOIN LATERAL (
        SELECT player_id, is_test, sum(change.returned - previous_returned)::bigint AS gained
        FROM baccarat_correctedbet change JOIN baccarat_bet bet ON bet.id = bet_id
        WHERE correction_id = fix.id GROUP BY player_id, is_test
    ) bets ON true
    WHERE gaming_day BETWEEN %(first)s AND %(last)s
"""
_ADJUSTMENTS = f"""
    SELECT decided_day, decided_at, 'adjustment', cash.id, wallet_id, is_test, NULL, NULL, NULL, 0, 0, amount,
        requested_by_id, decider.username, reason, concat_ws(': ', 'Adjustment ' || cash.id, nullif(reference, '')),
        CASE WHEN player_import_id IS NOT NULL THEN '{OPENING_BALANCE}' END, player_import_id, NULL, NULL
    FROM accounts_cashmovement cash JOIN accounts_user decider ON decider.id = decided_by_id
    LEFT JOIN accounts_openingbalance ON cash_id = cash.id
    WHERE kind = 'adjustment' AND status = 'done' AND decided_day BETWEEN %(first)s AND %(last)s
"""
# A win that a correction gave is shown as that correction paid it, whatever became of it later.
_LARGE_WINS = f"""
    SELECT event.gaming_day, at, 'large_win', bet.id, player_id, is_test, table_id, round_id, bet.settled_day, 0, 0,
        coalesce(change.returned, bet.returned) - stake, NULL, NULL, NULL, 'Bet ' || bet.id || ': ' || spot,
        CASE WHEN change.id IS NOT NULL THEN '{Cause.CORRECTED_CARDS}' END, NULL, NULL, NULL
    FROM accounts_auditevent event
    JOIN baccarat_bet bet ON bet.id = CASE WHEN action = 'large_win' THEN subject_id::bigint END
    JOIN baccarat_round round ON round.id = round_id
    LEFT JOIN baccarat_correctedbet change ON bet_id = bet.id AND correction_id::text = after ->> 'correction'
    WHERE action = 'large_win' AND event.gaming_day BETWEEN %(first)s AND %(last)s
"""
_QUERY = f"""
    SELECT events.*, person.username AS player, requester.username AS requested_by
    FROM ({_VOIDS} UNION ALL {_CORRECTIONS} UNION ALL {_ADJUSTMENTS} UNION ALL {_LARGE_WINS}) events
    LEFT JOIN accounts_user person ON person.id = player_id
    LEFT JOIN accounts_user requester ON requester.id = requester_id
    WHERE {AT_TABLE} AND {OF_PLAYER}
    ORDER BY gaming_day, at, type, source, player_id, test_player, amount
"""


def rows(report: Report) -> Generator[Row, None, None]:
    slugs = Slugs()
    with fetch(_QUERY, report) as events:
        for event in events:
            day, gained = event["gaming_day"], event["amount"]
            corrects = event["type"] in ("void", "correction") and (event["settled_day"] or day) < day
            yield event | {
                "table": event["table_id"] and slugs.on(day, event["table_id"]),
                "voided_stakes": event["stake"],
                "voided_returns": event["returned"],
                "house_win_correction": -gained if corrects else 0,
                "adjustments": gained if event["type"] == "adjustment" else 0,
                "large_wins": gained if event["type"] == "large_win" else 0,
                "corrections": gained if event["type"] == "correction" else 0,
                "opening_balances": gained if event["cause"] == OPENING_BALANCE else 0,
                "currency": settings.CASINO_CURRENCY,
            }


def expected_rows(report: Report) -> int:
    period = (report.first_day, report.last_day)
    events = AuditEvent.objects.filter(
        action__in=["round_voided", "round_corrected", "large_win"], gaming_day__range=period
    )
    adjustments = CashMovement.objects.filter(kind=CashMovement.Kind.ADJUSTMENT, decided_day__range=period)
    return events.count() + adjustments.count()


KIND = Kind("exceptions", "Exceptions", COLUMNS, rows, expected_rows)
