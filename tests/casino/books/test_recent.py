"""The daily reconciliation, which starts from the last sealed day."""

import re

from django.db import transaction

from accounts import cashier
from baccarat import summaries
from casino.books import runs
from tests.casino.books.history import tamper, void
from tests.casino.seals.support import FIRST, SECOND, THIRD, begin, found, next_day
from tests.support.cast import play_to

TODAY = f"'{THIRD}'"
TAMPERING = [
    ("UPDATE accounts_wallet SET balance = balance + 1", "Wallet .* but the ledger has"),
    (f"UPDATE accounts_entry SET balance_after = balance_after + 1 WHERE gaming_day = {TODAY}", "not follow"),
    (f"DELETE FROM accounts_entry WHERE kind = 'reversal' AND gaming_day = {TODAY}", "lacks its reversal"),
    ("UPDATE accounts_cashmovement SET amount = 1 WHERE kind = 'withdrawal'", "Cash .* lacks its withdrawal"),
    (f"UPDATE baccarat_bet SET commission = 1 WHERE settled_day = {TODAY}", "Bet .* the cards give"),
    (f"UPDATE baccarat_session SET player_id = 0 WHERE gaming_day = {TODAY}", "session of another"),
    ("UPDATE baccarat_shoeseed SET seed = sha256(seed)", "Shoe .* its commitment"),
    (f"UPDATE accounts_playerday SET staked = 1 WHERE day = {TODAY}", f"totals for {THIRD}"),
    (f"UPDATE baccarat_hoursummary SET turnover = 1 WHERE day = {TODAY}", "summaries by hour"),
    (f"UPDATE accounts_entry SET is_test = true WHERE gaming_day = {TODAY}", "money is unexplained"),
    (f"DELETE FROM accounts_auditevent WHERE gaming_day = '{SECOND}'", f"Day {SECOND}: its audit events"),
    (f"UPDATE baccarat_bet SET voided_day = NULL WHERE voided_day = {TODAY}", "not voided with its round"),
    (f"UPDATE accounts_entry SET gaming_day = '{FIRST}' WHERE kind = 'withdrawal'", "The wallets: hold"),
]


def daily():
    runs.request_daily()
    return runs.run_next()


def test_it_finds_each_kind_of_fault_in_its_days(cast, clock, subtests):
    old = begin(cast, clock)
    next_day(clock), next_day(clock)
    void(cast, old)
    play_to("banker", cast.player, cast.signature, banker="20.00")
    cashier.request_withdrawal(cast.player, 500)
    summaries.catch_up()
    assert found(SECOND) == []
    for sql, expected in TAMPERING:
        with subtests.test(sql=sql), transaction.atomic():
            tamper(sql)
            report = "\n".join(found(SECOND))
            transaction.set_rollback(True)
            assert re.search(expected, report)


def test_it_leaves_no_day_out_and_is_full_each_week_and_after_a_failure(cast, clock):
    begin(cast, clock)
    next_day(clock)
    assert daily().since is None
    tamper("UPDATE accounts_entry SET memo = ''")
    next_day(clock), next_day(clock)
    run = daily()
    assert (run.since, run.differences, run.checked) == (SECOND, [], "entries 0, bets 0, rounds 0")
    for _ in range(5):
        next_day(clock)
    for _ in range(2):
        run = daily()
        assert run.since is None
        assert run.differences == [f"Day {FIRST}: its ledger entries have changed since it was sealed"]
        next_day(clock)
