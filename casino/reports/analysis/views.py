"""What each view holds. A released column keeps its name, type and place, so add new ones at the end.

A view names every column that it shows. None may show a seed, a card of a round in play, free text, or anything about
a person but their username. Each has a join, so PostgreSQL will not write through it.
"""

from baccarat.models.corrections import STANDING_ROUND
from baccarat.records.dated_bets import DATED_BETS
from baccarat.records.valid_turnover import VALID_STAKE

_ALL_DAYS = DATED_BETS % {"first": "'-infinity'", "last": "'infinity'"}
_HOUSE = "CROSS JOIN accounts_house house"


def _money(**amounts: str) -> str:
    """In whole units of the currency, as the reports have them."""
    return ", ".join(
        f"round(({minor}) / 10::numeric ^ house.decimals, house.decimals) AS {name}"
        for name, minor in amounts.items()
    )


_BET_AMOUNTS = _money(
    stake="sign * stake",
    returned="sign * returned",
    commission="sign * commission",
    house_win="sign * (stake - returned)",
    valid_turnover="sign * valid_stake",
)

VIEWS = {
    "bets": f"""
        SELECT day AS gaming_day, bet_id, round_id, dated.session_id, table_id, player_id, spot::text,
            CASE WHEN sign = 0 THEN 'void' ELSE result::text END AS result, {_BET_AMOUNTS},
            CASE WHEN correction THEN 'correction' ELSE 'bet' END AS row_type, cause, is_test AS test_player
        FROM (SELECT *, {VALID_STAKE} AS valid_stake FROM ({_ALL_DAYS}) dated) dated
        JOIN baccarat_round round ON round.id = round_id {_HOUSE}
    """,
    "rounds": f"""
        SELECT round.id AS round_id, table_id, shoe_id, number::int, status::text, settled_day AS gaming_day,
            settled_at, voided_day, dealer.username::text AS dealer,
            standing_round.cards::text, standing_round.winner::text
        FROM baccarat_round round LEFT JOIN accounts_user dealer ON dealer.id = dealer_id, {STANDING_ROUND}
        WHERE settled_day IS NOT NULL
    """,
    "sessions": f"""
        SELECT session.id AS session_id, gaming_day, table_id, player_id, started_at, last_played_at, ended_at,
            nullif(ending::text, '') AS end_reason, is_test AS test_player
        FROM baccarat_session session {_HOUSE}
    """,
    "entries": f"""
        SELECT entry.id AS entry_id, gaming_day, created_at, wallet_id AS player_id, sequence, kind::text, book::text,
            {_money(amount="amount", balance_after="balance_after")},
            bet_id, cash_id AS movement_id, is_test AS test_player
        FROM accounts_entry entry {_HOUSE}
    """,
    "cash": f"""
        SELECT cash.id AS movement_id, wallet_id AS player_id, kind::text, nullif(tender::text, '') AS tender,
            {_money(amount="amount")}, status::text, requested_day, requested_at, decided_day, decided_at,
            is_test AS test_player, (SELECT partner_id FROM partners_transfer WHERE cash_id = cash.id) AS partner_id
        FROM accounts_cashmovement cash {_HOUSE}
    """,
    "players": f"""
        SELECT player_id, username::text, {_money(balance="balance")}, is_test AS test_player, wallet.partner_id
        FROM accounts_wallet wallet JOIN accounts_user person ON person.id = player_id {_HOUSE}
    """,
    "partners": f"""
        SELECT partner.id AS partner_id, name::text FROM partners_partner partner {_HOUSE}
    """,
    "tables": f"""
        SELECT each.id AS table_id, slug::text, name::text, mode::text FROM baccarat_table each {_HOUSE}
    """,
    "house": """
        SELECT currency::text, time_zone::text, day_start, closed_through FROM accounts_house CROSS JOIN (SELECT) one
    """,
}
