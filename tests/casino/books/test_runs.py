import re
from unittest import mock

import pytest
from django.core.management import CommandError, call_command

from accounts.core.refusals import Refusal
from accounts.models import AuditEvent, Reconciliation
from baccarat.play import dealer, shared, voiding
from casino.books import reconcile, runs
from tests.casino.books.history import tamper
from tests.support import floor
from tests.support.admin import listed, office

LIST = "/admin/accounts/reconciliation/"


def test_finance_starts_a_run_and_reads_what_it_found(cast):
    client, player = office(cast.finance), cast.player
    tamper("UPDATE accounts_wallet SET balance = 1")
    page, again = (client.post(f"{LIST}add/").url for _ in range(2))
    assert page == again
    assert "Waiting or running" in client.get(page).text
    assert Reconciliation.latest_finished() is None
    run = runs.run_next()
    assert (runs.run_next(), Reconciliation.latest_finished()) == (None, run)
    assert f"Wallet of {player}: holds 0.01" in office(cast.auditor).get(page).text
    assert listed(office(cast.manager), LIST) == [run.pk]
    assert AuditEvent.objects.get(action="reconciliation_requested").actor == cast.finance


def test_only_finance_starts_one(cast):
    for staff in (cast.manager, cast.auditor, cast.cashier):
        assert office(staff).post(f"{LIST}add/").status_code == 403
        with pytest.raises(Refusal):
            runs.request(staff)


def test_the_command_prints_every_difference_and_keeps_the_first(cast, capsys):
    cast.new_player("one"), cast.new_player("two")
    tamper("UPDATE accounts_wallet SET balance = 1")
    with mock.patch.object(Reconciliation, "MAX_KEPT", 1), pytest.raises(CommandError):
        call_command("reconcile")
    run = Reconciliation.objects.get()
    assert (capsys.readouterr().out.count("holds 0.01"), run.difference_count, len(run.differences)) == (
        2,
        2,
        1,
    )


def test_a_killed_run_is_redone_and_a_failed_one_does_not_pass(cast):
    runs.request(cast.finance)
    with mock.patch.object(runs, "differences", side_effect=SystemExit), pytest.raises(SystemExit):
        runs.run_next()
    with mock.patch.object(runs, "differences", side_effect=KeyError("a secret")):
        runs.run_next()
    run = Reconciliation.latest_finished()
    assert run.difference_count == 1
    assert "KeyError" in run.differences[0]
    assert "secret" not in run.differences[0]


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        (
            "UPDATE baccarat_round SET cards = 'Ks 9h Kd Kh' WHERE cards LIKE '9s%'",
            "Bet .* cards give no_win",
        ),
        ("UPDATE baccarat_shoe SET decks = 1 WHERE commitment = ''", "Shoe .* more often than its decks"),
        ("UPDATE baccarat_bet SET taken_back = false", "Bet .* did not settle with its round"),
        (
            "DELETE FROM accounts_entry WHERE kind = 'reversal' AND amount = 300",
            "lacks its reversal entry of 3",
        ),
        (
            "UPDATE baccarat_bet SET voided_day = NULL WHERE stake = 700",
            "Bet .* undecided in a finished round",
        ),
        ("UPDATE baccarat_round SET cards = translate(cards, 'shdc', 'hdcs')", "Round .* not those of shoe"),
    ],
)
def test_tampering_at_shared_and_dealer_tables_is_named(cast, sql, expected):
    dealt = floor.bet(cast.player, cast.studio, player="5.00", tie="3.00").round
    shared.take_back(cast.player, dealt.pk, ["tie"])
    dealer.close_betting(cast.dealer, dealt.pk)
    dealer.submit_cards(cast.dealer, dealt.pk, ["9s", "Kh", "Kd", "Kh"])
    voiding.void(cast.manager, floor.bet(cast.player, cast.main_floor, banker="7.00").round.pk, "A fault")
    floor.bet(cast.player, cast.main_floor, banker="2.00")
    floor.finish(cast.main_floor)
    assert reconcile() == []
    tamper(sql)
    assert re.search(expected, "\n".join(map(str, reconcile())))
