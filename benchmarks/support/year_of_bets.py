"""A year of settled bets, made in SQL. It has no ledger, shoes or sessions, so only revenue can read it."""

from datetime import date, timedelta

from django.db import connection, transaction

from accounts.calendar import days
from accounts.models import House, Role, User, Wallet
from baccarat.engine.payouts import Result
from benchmarks.support import people
from casino.partners.models import Partner

DAYS, TABLES, PLAYERS, DEALERS = 365, 20, 10_000, 30
SEATS, ROUNDS_IN_A_VISIT = 5, 5
PARTNERS_PLAYERS = 500

# Every other table has dealers, who change every few hours. Each round has a shoe id of its own.
_ROUNDS = f"""
    INSERT INTO baccarat_round (
        id, table_id, rules_id, dealer_id, shoe_id, number, status, position, cards, winner, "natural", player_pair,
        banker_pair, peel, void_reason, opened_at, settled_at, settled_day
    )
    SELECT n, (%(tables)s::bigint[])[place + 1], (%(rules)s::bigint[])[place + 1],
        CASE WHEN mod(place, 2) = 0 THEN (%(dealers)s::bigint[])[mod(place + n * 6 / %(daily)s, {DEALERS}) + 1] END,
        n, 1, 'settled', 0, '', CASE WHEN luck < 0.4586 THEN 'banker' WHEN luck < 0.9048 THEN 'player' ELSE 'tie' END,
        false, false, false, 0, '', at, at, %(first)s + (n / %(daily)s)::int
    FROM (
        SELECT n, mod(n / {ROUNDS_IN_A_VISIT}, {TABLES}) AS place, random() AS luck,
            %(start)s + interval '24 hours' * (n::float / %(daily)s) AS at
        FROM generate_series(0, %(daily)s::bigint * {DAYS} - 1) n
    ) numbered
"""
_BETS = f"""
    INSERT INTO baccarat_bet (
        round_id, player_id, session_id, spot, stake, result, returned, commission, placed_at, placed_day, settled_day,
        taken_back, is_test
    )
    SELECT id, %(first_player)s + mod((id / {ROUNDS_IN_A_VISIT} * {SEATS} + seat) * 7919, {PLAYERS}), 0, spot, stake,
        CASE winner WHEN spot THEN 'win' WHEN 'tie' THEN 'push' ELSE %(lost)s END,
        CASE winner WHEN spot THEN 2 * stake WHEN 'tie' THEN stake ELSE 0 END, 0,
        settled_at, settled_day, settled_day, false, false
    FROM baccarat_round, (
        VALUES (0, 'banker'), (1, 'player'), (2, 'banker'), (3, 'player'), (4, 'banker')
    ) seats (seat, spot), LATERAL (SELECT 500 * (1 + mod(id * 31 + seat, 40)) AS stake) chips
    ORDER BY id
"""


def store(bets: int) -> date:
    """The year ends with a whole day's play today, and the earlier days are closed. Returns its first day."""
    tables = [people.new_table(f"table{number}") for number in range(TABLES)]
    dealers = [
        User.objects.create(username=f"dealer{n}", role=Role.DEALER, is_demo=True) for n in range(DEALERS)
    ]
    first = days.today() - timedelta(days=DAYS - 1)
    with transaction.atomic(), connection.cursor() as cursor:
        (first_player,) = people.players(1)
        _add_regulars()
        cursor.execute(
            "SET LOCAL session_replication_role = replica; SET LOCAL statement_timeout = 0; "
            "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL work_mem = '256MB'"
        )
        values = {
            "tables": [table.pk for table in tables],
            "rules": [table.rules_id for table in tables],
            "dealers": [dealer.pk for dealer in dealers],
            "first_player": first_player.pk,
            "daily": -(-bets // (SEATS * DAYS)),
            "first": first,
            "start": days.start_of(first),
            "lost": Result.NO_WIN.value,
        }
        cursor.execute(_ROUNDS, values)
        cursor.execute(_BETS, values)
        cursor.execute("ANALYZE baccarat_round, baccarat_bet, baccarat_correction, baccarat_correctedbet")
        House.objects.update(closed_through=days.today() - days.ONE_DAY)
    return first


def _add_regulars() -> None:
    partner = Partner.objects.create(name="Acme")
    partners = {f"regular{n}": partner.pk if n <= PARTNERS_PLAYERS else None for n in range(1, PLAYERS)}
    made = User.objects.bulk_create(
        User(username=name, username_key=name, partner_id=pk) for name, pk in partners.items()
    )
    Wallet.objects.bulk_create(Wallet(player=each, partner_id=each.partner_id) for each in made)
