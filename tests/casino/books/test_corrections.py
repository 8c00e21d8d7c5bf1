"""One round, corrected twice and then voided, with an import: the reports' rows worked out in full, and tampering."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from django.db import transaction

from accounts.calendar import days
from accounts.models import House
from baccarat import summaries
from casino.books import closing, reconcile
from casino.dashboard import takings
from casino.reports.kinds import KINDS
from casino.reports.models import Report
from tests.casino.books.history import bring_in, correct, deal, tamper, void
from tests.support import floor

PLAYER_WINS, TIE_WITH_PAIRS, BANKER_WINS_ON_FIVE = "4s Kd 5h Kc", "3s 3d 3h 3c", "3s 2d 3h 3c 2c"
FIRST, SECOND = (f"correction_id = (SELECT id FROM baccarat_correction WHERE number = {n})" for n in (1, 2))
TAMPERING = [
    ("UPDATE baccarat_correction SET winner = 'player'", "Correction 1 of round .* recorded outcome"),
    ("UPDATE baccarat_correction SET player_pair = false", "Correction 1 of round .* recorded outcome"),
    (
        "UPDATE baccarat_correction SET cards = 'Ks' WHERE number = 2",
        "Correction 2 .* not one complete round",
    ),
    ("UPDATE baccarat_correction SET previous_cards = 'Ks'", "Correction 1 .* not follow from the version"),
    ("UPDATE baccarat_correction SET number = 3 WHERE number = 2", "Correction 3 .* not follow"),
    ("UPDATE baccarat_correction SET gaming_day = gaming_day - 2", "Correction 1 .* dated before"),
    ("UPDATE baccarat_correction SET gaming_day = gaming_day + 5", "Correction 2 .* dated after the void"),
    ("UPDATE baccarat_correction SET corrected_at = corrected_at + '2 hours'", "Day .* summaries by hour"),
    ("UPDATE baccarat_correction SET round_id = 0", "Correction 1 of round 0: belongs to no settled round"),
    ("UPDATE baccarat_round SET dealer_id = NULL", "Correction 1 .* no dealer dealt"),
    ("UPDATE baccarat_correctionrequest SET cards = 'Ks'", "Correction 1 .* not what a second person"),
    ("DELETE FROM baccarat_correction WHERE number = 2", "Round .* lacks the correction that approval"),
    ("DELETE FROM baccarat_correction", "Bet .* that no correction of its round gave"),
    (f"DELETE FROM baccarat_correctedbet WHERE {FIRST}", "Correction 1 .* leaves out bet"),
    ("UPDATE baccarat_correctedbet SET gaming_day = gaming_day + 1", "Bet .* not corrected on the day"),
    ("UPDATE baccarat_correctedbet SET previous_commission = 1", "Bet .* not follow from the one before"),
    (
        "UPDATE baccarat_correctedbet SET commission = 0",
        r"Bet .* cards give win returning 195.00 with commission 5.00 \(correction 2 of round",
    ),
    (
        "UPDATE baccarat_correctedbet SET returned = 19501 WHERE returned = 19500",
        "Day .* changed since it closed: real house win from -30.00 to -30.01",
    ),
    (
        f"DELETE FROM accounts_entry WHERE kind = 'reversal' AND {SECOND}",
        "Bet .* lacks its reversal entry of -100.00 .* for a correction",
    ),
    ("UPDATE accounts_entry SET correction_id = NULL WHERE kind = 'reversal'", "Bet .* unexplained reversal"),
    ("UPDATE baccarat_shoe SET extra_cards = 0", r"Shoe .* counts \+0 cards .* come to \+1"),
    ("UPDATE accounts_playerday SET returned = 1", "Wallet .* its totals for"),
    ("UPDATE accounts_playerimport SET total = total + 1", "Import .* add up to 12.50, not 12.51"),
    ("UPDATE accounts_playerimport SET status = 'failed'", "Import .* add up to 12.50, not 0.00"),
    ("DELETE FROM accounts_openingbalance", "Import .* add up to 0.00, not 12.50"),
    ("UPDATE accounts_playerimport SET gaming_day = gaming_day + 1", "Cash .* not an opening balance"),
]


@pytest.fixture
def period(cast, clock):
    clock.set(datetime(2031, 7, 9, 12, tzinfo=UTC))
    first = days.today()
    House.objects.update(large_win_threshold=90_00)
    floor.bet(cast.player, cast.studio, banker="100.00")
    floor.bet(cast.rival, cast.studio, player="20.00", tie="5.00")
    round = deal(cast, PLAYER_WINS)
    correct(cast, round, TIE_WITH_PAIRS)
    for step in (
        lambda: (correct(cast, round, BANKER_WINS_ON_FIVE), bring_in(cast, {"ann": "12.50"})),
        lambda: void(cast, round),
        summaries.catch_up,
    ):
        clock.advance(timedelta(days=1))
        closing.close_due()
        step()
    return first, days.today()


def shown(kind, period, names):
    """Each row's day of the month, if it has one, and these cells."""
    rows = KINDS[kind].rows(Report(kind=kind, first_day=period[0], last_day=period[1]))
    return [
        " ".join(
            "-" if row[name] is None else str(getattr(row[name], "day", row[name])) for name in names.split()
        )
        for row in rows
    ]


def test_the_reports_show_each_step_on_its_own_day(period):
    names = "gaming_day player row_type cause rounds banker_wins ties banker_pairs pushes voids corrections"
    assert shown("sessions", period, f"{names} staked returned commission") == [
        "9 player1 session - 1 0 1 1 1 0 1 10000 10000 0",
        "9 player2 session - 1 0 1 1 1 0 1 2500 6500 0",
        "10 player1 correction corrected_cards 0 1 -1 -1 -1 0 1 0 9500 500",
        "10 player2 correction corrected_cards 0 1 -1 -1 -1 0 1 0 -6500 0",
        "11 player1 correction void -1 -1 0 0 0 1 0 -10000 -19500 -500",
        "11 player2 correction void -1 -1 0 0 0 1 0 -2500 0 0",
    ]
    assert shown("tables", period, "spot row_type cause rounds bets turnover house_win")[3:6] == [
        "banker play - 1 1 10000 0",
        "banker correction corrected_cards 0 0 0 -9500",
        "banker correction void -1 -1 -10000 9500",
    ]
    names = "gaming_day player returns reversals corrections adjustments opening_balances house_win"
    assert shown("wallets", period, names)[:5] == [
        "9 player1 10000 0 10000 0 0 0",
        "9 player2 10500 -4000 2500 0 0 -4000",
        "10 player1 19500 -10000 9500 0 0 -9500",
        "10 player2 0 -6500 -6500 0 0 6500",
        "10 ann 0 0 0 1250 1250 0",
    ]
    names = "gaming_day type cause player amount house_win_correction voided_returns requested_by approved_by"
    assert shown("exceptions", period, names) == [
        "9 correction corrected_cards player1 10000 0 0 manager finance",
        "9 correction corrected_cards player2 2500 0 0 manager finance",
        "10 correction corrected_cards player1 9500 -9500 0 manager finance",
        "10 correction corrected_cards player2 -6500 6500 0 manager finance",
        "10 large_win corrected_cards player1 9500 0 0 - -",
        "10 adjustment opening_balance ann 1250 0 0 admin finance",
        "11 void void player1 -9500 9500 19500 manager finance",
        "11 void void player2 2500 -2500 0 manager finance",
    ]
    assert shown("exceptions", period, "reference reason previous_cards cards")[2] == (
        f"Correction 2 Misread {TIE_WITH_PAIRS} {BANKER_WINS_ON_FIVE}"
    )
    corrected = takings.of_day(period[0] + days.ONE_DAY).corrections
    assert (corrected.turnover, corrected.house_win) == (0, -30_00)


def test_reconciliation_names_each_kind_of_tampering(period, subtests):
    assert reconcile() == []
    for sql, expected in TAMPERING:
        with subtests.test(sql=sql), transaction.atomic():
            tamper(sql)
            report = "\n".join(map(str, reconcile()))
            transaction.set_rollback(True)
            assert re.search(expected, report)
            assert not re.search(r"\b[2-9TJQKA][shdc]\b", report)
