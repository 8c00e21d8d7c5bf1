"""What a seal covers: one record for each dated step, with only the fields that are final once it is taken.

People and tables appear by id, since they can be renamed. Every step is dated inside the day gate.

These queries are part of the format. To add a field or a type, raise `FORMAT` and give it a new entry in `TYPES`:
seals that exist are checked with the entry that made them. A migration must keep every entry's results the same.
"""

from typing import NamedTuple


class Type(NamedTuple):
    noun: str
    """In the plural, for people."""
    sql: str
    """Gives the records from `first` to `last`. Each has a `day`, and an `id` that is unique within that day."""


def _at(column: str, name: str = "at") -> str:
    return f"""to_char({column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"') AS {name}"""


def _dated(noun: str, day: str, fields: str, source: str, only: str = "true") -> Type:
    return Type(
        noun,
        f"SELECT {day} AS day, {fields} FROM {source} WHERE {day} BETWEEN %(first)s AND %(last)s AND ({only})",
    )


def _logged(noun: str, fields: str, table: str, key: str, instant: str, subject: str, actions: str) -> Type:
    """For a step that stores only its time. That may be read before the gate, so its audit event gives the day.

    A row that has no such event was not made by the casino. It counts on the day of its time, and so breaks that seal.
    """
    its_event = f"subject_type = '{subject}' AND action IN ({actions})"
    return Type(
        noun,
        f"""
        SELECT event.day, {fields}, {_at(instant)} FROM {table} JOIN (
            SELECT DISTINCT gaming_day AS day, subject_id AS logged FROM accounts_auditevent
            WHERE {its_event} AND gaming_day BETWEEN %(first)s AND %(last)s
        ) event ON logged = {key}::text
        UNION ALL
        SELECT day, {fields}, {_at(instant)} FROM {table},
            LATERAL (SELECT (({instant} AT TIME ZONE %(zone)s) - %(day_start)s::interval)::date AS day) dated
        WHERE day BETWEEN %(first)s AND %(last)s
            AND NOT EXISTS (SELECT FROM accounts_auditevent WHERE {its_event} AND subject_id = {table}.{key}::text)
        """,
    )


_BET = "bet.id, bet.round_id AS round, player_id AS player, spot, stake, is_test"
_CASH = "id, wallet_id AS player, kind, amount, is_test"
_OUTCOME = 'fix.cards, fix.winner, fix."natural", fix.player_pair, fix.banker_pair'
_ROUND = (
    "round.id, round.table_id AS table, shoe_id AS shoe, rules_id AS rules, number, round.position, cards"
)
# As text, because a JSON number may not survive being read and written again.
_EVENT = f"""id, {_at("at")}, actor_id AS actor, action, subject_type, subject_id, subject, reason,
    before::text AS before, after::text AS after"""
# Events about alerts are secret, and a failed login names a network address.
_IS_WITHHELD = "starts_with(action, 'alert_') OR action IN ('audit_export_filtered', 'login_failed')"
# The casino never dates a setting back. One that was would change that day's figures, so it must break that seal.
_SET_OR_BACKDATED = "least(gaming_day, first_day)"

WITHHELD = "withheld"
"""The type whose records never leave the database. A seal gives neither their number nor their plain hash."""

_FORMAT_1 = {
    "closing": _dated(
        "closing figures", "day", f"1 AS id, {_at('closed_at')}, figures", "accounts_closedday"
    ),
    "rules": Type(
        "rule versions",
        """
        SELECT day, id, table_id AS table, version, style, commission, odds, limits, decks, reshuffle, cut_card,
            side_bet_rounds
        FROM baccarat_ruleset JOIN (
            SELECT settled_day AS day, rules_id FROM baccarat_round WHERE settled_day BETWEEN %(first)s AND %(last)s
            UNION
            SELECT gaming_day, rules_id FROM baccarat_correction JOIN baccarat_round round ON round.id = round_id
            WHERE gaming_day BETWEEN %(first)s AND %(last)s
        ) used ON rules_id = id
        """,
    ),
    "entry": _dated(
        "ledger entries",
        "gaming_day",
        f"""id, {_at("created_at")}, wallet_id AS player, sequence, kind, book, amount, balance_after, is_test,
        bet_id AS bet, correction_id AS correction, cash_id AS cash, reverses_id AS reverses, memo""",
        "accounts_entry",
    ),
    "session": _dated(
        "sessions",
        "gaming_day",
        f"id, {_at('started_at')}, player_id AS player, table_id AS table, is_test",
        "baccarat_session",
    ),
    "round_settled": _dated(
        "settled rounds",
        "settled_day",
        f"""{_ROUND}, {_at("settled_at")}, {_at("opened_at", "opened_at")}, winner, "natural", player_pair,
        banker_pair, dealer_id AS dealer, round.session_id AS session, commitment""",
        "baccarat_round round LEFT JOIN baccarat_shoe shoe ON shoe.id = shoe_id",
    ),
    "round_voided": _dated(
        "void rounds",
        "voided_day",
        f"{_ROUND}, {_at('voided_at')}, settled_day, voided_by_id AS by, void_reason AS reason, void_code AS code",
        "baccarat_round round",
    ),
    "bet_placed": _dated(
        "placed bets",
        "placed_day",
        f"{_BET}, {_at('placed_at')}",
        "baccarat_bet bet",
        # The day of placing has no index, but each of these two halves has.
        """settled_day BETWEEN %(first)s AND %(last)s AND settled_day = placed_day
        OR placed_day BETWEEN %(first)s AND %(last)s AND (settled_day IS NULL OR settled_day > placed_day)""",
    ),
    "bet_settled": _dated(
        "settled bets",
        "settled_day",
        f"{_BET}, placed_day, session_id AS session, result, returned, commission",
        "baccarat_bet bet",
    ),
    "bet_voided": _dated(
        "void bets",
        "voided_day",
        f"""{_BET}, placed_day, settled_day, taken_back, coalesce(latest.result, bet.result) AS result,
        coalesce(latest.returned, bet.returned) AS returned, coalesce(latest.commission, bet.commission) AS commission
        """,
        """baccarat_bet bet LEFT JOIN LATERAL (
            SELECT result, returned, commission FROM baccarat_correctedbet WHERE bet_id = bet.id
            ORDER BY correction_id DESC LIMIT 1
        ) latest ON true""",
    ),
    "correction_requested": _dated(
        "requests for corrections",
        "gaming_day",
        "approval_id AS id, round_id AS round, cards",
        "baccarat_correctionrequest",
    ),
    "round_corrected": _dated(
        "corrections",
        "gaming_day",
        f"""fix.id, {_at("corrected_at")}, round_id AS round, round.table_id AS table, rules_id AS rules, fix.number,
        previous_cards, {_OUTCOME}, reason, approval_id AS approval, requested_by_id AS requested_by,
        approved_by_id AS approved_by""",
        "baccarat_correction fix LEFT JOIN baccarat_round round ON round.id = round_id",
    ),
    "bet_corrected": _dated(
        "corrected bets",
        "gaming_day",
        """change.id, bet_id AS bet, correction_id AS correction, round_id AS round, player_id AS player, spot, stake,
        is_test, settled_day, previous_returned, previous_commission, change.result, change.returned, change.commission
        """,
        "baccarat_correctedbet change LEFT JOIN baccarat_bet bet ON bet.id = bet_id",
    ),
    "cash_requested": _dated(
        "cash requests",
        "requested_day",
        f"{_CASH}, {_at('requested_at')}, requested_by_id AS by, reason, player_import_id AS import",
        "accounts_cashmovement LEFT JOIN accounts_openingbalance ON cash_id = id",
    ),
    "cash_taken_up": _dated(
        "cash movements taken up at the desk",
        "desk_day",
        "id, cashier_id AS by, tender, reference",
        "accounts_cashmovement",
        "decided_day IS NULL OR decided_day >= %(first)s AND decided_day >= desk_day",  # For its index.
    ),
    "cash_decided": _dated(
        "cash decisions",
        "decided_day",
        f"""{_CASH}, {_at("decided_at")}, decided_by_id AS by, status, decision_note AS note, requested_day,
        tender, reference, cashier_id AS cashier,
        EXISTS (SELECT FROM accounts_handover WHERE cash_id = id) AS needs_handover""",
        "accounts_cashmovement",
    ),
    "cash_handed_over": _logged(
        "handovers",
        "cash_id AS id, done_by_id AS by",
        "accounts_handover",
        "cash_id",
        "done_at",
        "accounts.cashmovement",
        "'deposit_handed_back', 'withdrawal_handed_over'",
    ),
    "approval_requested": _logged(
        "requests for approval",
        "id, kind, subject_id AS subject, summary, reason, requested_by_id AS by",
        "accounts_approval",
        "id",
        "requested_at",
        "accounts.approval",
        "'approval_requested'",
    ),
    "approval_decided": _logged(
        "decisions on approvals",
        "id, status, decision_note AS note, decided_by_id AS by",
        "accounts_approval",
        "id",
        "decided_at",
        "accounts.approval",
        "'approval_approved', 'approval_declined'",
    ),
    "period_signed_off": _logged(
        "sign-offs of periods",
        f"""id, first_day, last_day, seal, note, status, decided_by_id AS by, requested_by_id AS requested_by,
        {_at("requested_at", "requested_at")}, reconciliation_id AS reconciliation,
        (SELECT difference_count FROM accounts_reconciliation run WHERE run.id = reconciliation_id) AS differences""",
        "packs_signoff",
        "id",
        "decided_at",
        "packs.signoff",
        "'period_signed_off', 'period_sign_off_declined'",
    ),
    "drawer_opened": _dated(
        "opened drawers",
        "gaming_day",
        f"id, {_at('opened_at')}, cashier_id AS cashier, opening_float",
        "accounts_drawer",
    ),
    "drawer_entry": _dated(
        "drawer entries",
        "gaming_day",
        f"id, {_at('recorded_at')}, drawer_id AS drawer, kind, amount, cash_id AS cash, reason, recorded_by_id AS by",
        "accounts_drawerentry",
    ),
    "drawer_counted": _dated(
        "drawer counts",
        "gaming_day",
        f"drawer_id AS id, {_at('counted_at')}, counted, expected, note, counted_by_id AS by",
        "accounts_drawercount",
    ),
    "drawer_signed_off": _dated(
        "sign-offs of drawers",
        "gaming_day",
        f"count_id AS id, {_at('signed_at')}, reason, signed_by_id AS by",
        "accounts_drawersignoff",
    ),
    "shifts_set": _dated(
        "changes of shifts",
        _SET_OR_BACKDATED,
        f"id, {_at('set_at')}, first_day, names, starts::text[] AS starts, set_by_id AS by",
        "baccarat_shiftplan",
    ),
    "tax_rate_set": _dated(
        "tax rates",
        _SET_OR_BACKDATED,
        f"id, {_at('set_at')}, first_day, percent::text AS percent, reason, set_by_id AS by",
        "revenue_taxrate",
    ),
    "account_codes_set": _dated(
        "account codes",
        _SET_OR_BACKDATED,
        f"id, {_at('set_at')}, first_day, codes, reason, set_by_id AS by",
        "journal_chart",
    ),
    "dealer_signed_on": _dated(
        "dealers' sign-ons",
        "gaming_day",
        f"id, {_at('started_at')}, table_id AS table, dealer_id AS dealer, shift",
        "baccarat_signon",
    ),
    "dealer_signed_off": _dated(
        "dealers' sign-offs", "ended_day", f"id, {_at('ended_at')}, ended_by_id AS by", "baccarat_signon"
    ),
    "event": _dated("audit events", "gaming_day", _EVENT, "accounts_auditevent", f"NOT ({_IS_WITHHELD})"),
    WITHHELD: _dated("withheld audit events", "gaming_day", _EVENT, "accounts_auditevent", _IS_WITHHELD),
}

_FORMAT_2 = _FORMAT_1 | {
    "transfer": _dated(
        "partners' transfers",
        "gaming_day",
        f"""id, {_at("created_at")}, partner_id AS partner, external_id AS reference, player_id AS player,
        cash_id AS cash, direction, amount, balance_after, is_test""",
        "partners_transfer",
    ),
    # A bet that is carried over and lost moves its player's money without an entry.
    "partner_player": Type(
        "partners' players",
        """
        SELECT day, player_id AS id, partner_id AS partner, partner.name AS partner_name FROM (
            SELECT gaming_day AS day, player_id, partner_id
            FROM accounts_entry JOIN accounts_wallet ON player_id = wallet_id
            WHERE gaming_day BETWEEN %(first)s AND %(last)s AND partner_id IS NOT NULL
            UNION
            SELECT settled_day, player_id, partner_id FROM baccarat_bet JOIN accounts_wallet USING (player_id)
            WHERE settled_day BETWEEN %(first)s AND %(last)s AND settled_day > placed_day AND partner_id IS NOT NULL
        ) active LEFT JOIN partners_partner partner ON partner.id = partner_id
        """,
    ),
}

TYPES = {1: _FORMAT_1, 2: _FORMAT_2}
"""For each format, its types of record by name."""
