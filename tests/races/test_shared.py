import os
import signal
import subprocess
import sys
from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest
from django.db import transaction

from accounts.controls import approvals
from accounts.models import Entry
from baccarat import shoes, tables
from baccarat.models import Bet, Round, Table
from baccarat.play import runner, shared, voiding
from baccarat.terms import Limits
from casino import books
from tests.support.cast import balance, slip
from tests.support.floor import bet, finish, in_play, make_due, reveal, table_where
from tests.support.races import race
from tests.support.sql import run
from tests.support.stack import CHECKOUT, clean_environment, wait_until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def crowd(cast):
    return [cast.new_player(f"guest{number}") for number in range(12)]


def player_wins(coup):
    return coup.score.winner == "player"


def test_a_bet_racing_the_deadline_is_either_paid_or_refused(cast, crowd, clock, patient):
    table = table_where(cast, player_wins)
    round = bet(cast.player, table, tie="1.00").round

    def close():
        wait_until(lambda: Bet.objects.count() > 3)
        clock.advance(timedelta(seconds=15))
        wait_until(lambda: runner.advance(table.pk) or in_play(table).status == "closed")

    def keep_betting(player):
        while True:
            patient(partial(shared.place, player, round.pk, slip(player="1.00")))()

    assert race(close, *(partial(keep_betting, player) for player in crowd))[1:] == ["betting_closed"] * 12
    finish(table)
    for player in crowd:
        assert balance(player) == f"{1000 + Bet.objects.filter(player=player).count()}.00"
    assert not Bet.objects.exclude(round=round, placed_at__lt=round.due_at).exists()
    assert books.reconcile() == []


def test_racing_bets_cannot_pass_the_differential(cast, crowd, patient):
    round = in_play(table_where(cast, player_wins, differential=3000))
    answers = race(
        *(patient(partial(shared.place, player, round.pk, slip(banker="10.00"))) for player in crowd)
    )
    assert (answers.count("differential"), Bet.objects.count()) == (9, 3)


def test_several_runners_take_each_step_once(cast, monkeypatch):
    for pause in ("DEALING_TIME", "TURNING_TIME", "READING_TIME"):
        monkeypatch.setattr(f"baccarat.play.reveal.{pause}", timedelta(hours=1))
    table = table_where(cast, player_wins)
    round = bet(cast.player, table, player="10.00").round
    steps = 0
    while (current := in_play(table)).pk == round.pk:
        make_due(current)
        race(*[partial(runner.advance, table.pk)] * 4)
        steps += 1
    assert steps == len(Round.objects.get(pk=round.pk).cards.split()) + 2
    assert (balance(cast.player), Round.objects.count()) == ("1010.00", 2)
    assert books.reconcile() == []


def test_a_rule_edit_racing_bets_never_reprices_one(cast, crowd, patient):
    table = table_where(cast, player_wins)
    round, terms = in_play(table), table.rule_set.terms
    dearer = replace(terms, limits=terms.limits | {"player": Limits(5000, 100000)})
    edit = partial(tables.configure, cast.manager, Table.objects.get(), dearer)
    seen = replace(slip(player="10.00"), rules_version=1)
    answers = race(
        patient(edit), *(patient(partial(shared.place, player, round.pk, seen)) for player in crowd)
    )
    # The edit came first and withdrew the empty round, or a bet did and the round kept its rules.
    assert (answers.count("rules_changed"), Bet.objects.count()) in [(12, 0), (0, 12)]
    finish(table)
    assert in_play(table).rule_set.version == 2
    assert books.reconcile() == []


def test_a_void_racing_the_settlement_returns_the_stake_once(cast, patient):
    table = table_where(cast, player_wins)
    bet(cast.player, table, player="10.00")
    make_due(round := reveal(table))
    _, approval = voiding.void(cast.manager, round.pk, "Malfunction")
    deciders = (cast.finance, cast.second_manager)
    race(
        partial(runner.advance, table.pk),
        *(patient(partial(approvals.approve, who, approval.pk)) for who in deciders),
    )
    assert (balance(cast.player), Round.objects.get(pk=round.pk).status) == ("1000.00", "void")
    assert books.reconcile() == []


def test_a_runner_killed_in_mid_settlement_pays_once_with_the_same_cards(cast, django_db_setup, tmp_path):
    table = table_where(cast, player_wins)
    bet(cast.player, table, player="10.00")
    due = shoes.next_coup(in_play(table).shoe).cards
    make_due(round := reveal(table))
    settings = {"DATABASE_URL": django_db_setup, "CASINO_HOME": str(tmp_path), "CASINO_SECRET_KEY": "test"}
    settings |= {"CASINO_MODE": "local"}
    # Its write waits for the bet's row, which this holds, with the round already marked settled.
    blocked = (
        "SELECT pid FROM pg_stat_activity WHERE wait_event = 'transactionid' AND query LIKE 'WITH step0%%'"
    )
    with transaction.atomic():
        run("SELECT FROM baccarat_bet FOR UPDATE")
        command = [sys.executable, CHECKOUT / "manage.py", "runner"]
        with subprocess.Popen(command, env=clean_environment() | settings) as process:
            try:
                wait_until(lambda: run("SELECT pg_stat_clear_snapshot()") and run(blocked))
            finally:
                os.kill(process.pid, signal.SIGKILL)
    assert not Entry.objects.filter(kind="payout").exists()
    wait_until(lambda: runner.advance(table.pk) or in_play(table).pk != round.pk)
    assert tuple(Round.objects.get(pk=round.pk).cards.split()) == due
    assert balance(cast.player) == "1010.00"
    assert books.reconcile() == []
