from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.core.refusals import Refusal
from baccarat import tables
from baccarat.betting.slips import Slip
from baccarat.engine.shoe import ShoePlan
from baccarat.models import Bet, Round, Session, Shoe, Table
from baccarat.play import runner, shared
from baccarat.rounds import lifecycle
from baccarat.terms import Limits, Terms
from casino import books
from tests.support.api import refusal
from tests.support.cast import balance, slip
from tests.support.floor import bet, finish, in_play, make_due, reveal, step, table_where


def refused(call, *args, **kwargs):
    with pytest.raises(Refusal) as caught:
        call(*args, **kwargs)
    return caught.value.code


def player_wins(coup):
    return coup.score.winner == "player"


def edit(cast, table, terms=None, **settings):
    table = Table.objects.get(pk=table.pk)
    vars(table).update(settings)
    return tables.configure(cast.manager, table, terms or table.rule_set.terms)


def higher_minimum(table):
    terms = table.rule_set.terms
    return replace(terms, limits=terms.limits | {"player": Limits(5000, 100000)})


def test_everyone_settles_together_and_the_next_round_opens(cast):
    table = table_where(cast, player_wins)
    bet(cast.player, table, player="10.00")
    bet(cast.player, table, player="5.00", tie="1.00")
    bet(cast.rival, table, banker="20.00")
    assert (balance(cast.player), balance(cast.rival)) == ("984.00", "980.00")
    settled = finish(table)
    assert (balance(cast.player), balance(cast.rival)) == ("1014.00", "980.00")
    assert sorted(Session.objects.values_list("net", flat=True)) == [-2000, 1400]
    following = in_play(table)
    assert (following.number, following.shoe_id, following.status) == (2, settled.shoe_id, "open")
    assert books.reconcile() == []


def test_an_idle_table_waits_until_a_bet_or_a_viewer(cast, clock):
    table = cast.main_floor
    clock.advance(timedelta(hours=1))
    assert runner.due_tables() == []
    shared.start_clock(table.pk)
    deadline = in_play(table).due_at
    bet(cast.player, table, player="1.00")
    assert in_play(table).due_at == deadline
    runner.advance(table.pk)
    assert in_play(table).status == "open"
    clock.advance(timedelta(seconds=16))
    assert runner.due_tables() == [table.pk]
    finish(table)
    clock.advance(timedelta(hours=1))
    assert runner.due_tables() == []
    bet(cast.player, table, player="1.00")
    assert in_play(table).due_at


def test_a_late_bet_is_refused_and_never_slips_into_the_next_round(cast):
    table = cast.main_floor
    round = bet(cast.player, table, player="1.00").round
    make_due(round)
    for move_on in (lambda table: None, step, finish):
        move_on(table)
        assert refused(shared.place, cast.rival, round.pk, slip(player="1.00")) == "betting_closed"
        assert refused(shared.take_back, cast.player, round.pk) == "betting_closed"
    assert Bet.objects.count() == 1


def test_limits_apply_to_the_total_on_a_spot(cast):
    table = cast.main_floor
    bet(cast.player, table, tie="499.50")
    assert refused(bet, cast.player, table, tie="0.51") == "above_maximum"
    bet(cast.player, table, tie="0.50")
    assert refused(bet, cast.rival, table, tie="0.50") == "below_minimum"


def test_taking_back_by_spot_by_latest_slip_and_all(cast):
    table = cast.main_floor
    round = bet(cast.player, table, player="10.00", tie="2.00", banker_pair="3.00").round
    bet(cast.player, table, player="4.00", tie="1.00")
    bet(cast.rival, table, player="7.00")
    shared.take_back(cast.player, round.pk, latest=True)
    assert balance(cast.player) == "985.00"
    shared.take_back(cast.player, round.pk, ["tie"])
    assert balance(cast.player) == "987.00"
    assert shared.take_back(cast.player, round.pk).bets == []
    assert refused(shared.take_back, cast.player, round.pk) == "wrong_state"
    assert lifecycle.staked(round) == {"player": (700, 1)}
    finish(table)
    assert balance(cast.player) == "1000.00"
    assert books.reconcile() == []


def test_the_differential_holds_for_betting_and_for_taking_back(cast):
    table = edit(cast, cast.main_floor, differential=10000)
    round = bet(cast.player, table, banker="100.00").round
    assert refused(bet, cast.rival, table, banker="1.00") == "differential"
    bet(cast.rival, table, player="200.00")
    assert refused(shared.take_back, cast.player, round.pk) == "differential"
    edit(cast, table, differential=100)
    bet(cast.player, table, banker="1.00", tie="5.00")
    assert refused(bet, cast.rival, table, player="1.00") == "differential"


@pytest.mark.parametrize("state", ["paused", "closed"])
def test_stopping_a_table_lets_the_open_round_finish(cast, state):
    table = cast.main_floor
    bet(cast.player, table, player="1.00")
    edit(cast, table, state=state)
    assert refused(bet, cast.rival, table, player="1.00") == "table_closed"
    settled = finish(table)
    assert settled.status == "settled"
    assert (in_play(table), runner.due_tables()) == (None, [])
    assert (Shoe.objects.get(pk=settled.shoe_id).ended_at is not None) == (state == "closed")
    edit(cast, table, state="open")
    assert in_play(table).number == (1 if state == "closed" else 2)


def test_a_round_with_bets_keeps_its_rules_through_an_edit(cast, api):
    table = cast.main_floor
    bet(cast.player, table, player="1.00")
    edit(cast, table, higher_minimum(table))
    assert api(cast.rival).get("tables/main-floor/").json()["rules_version"] == 1
    shared.place(cast.rival, in_play(table).pk, Slip({"player": 100}, rules_version=1))
    assert finish(table).rule_set.version == 1
    stale = Slip({"player": 5000}, rules_version=1)
    assert refused(shared.place, cast.rival, in_play(table).pk, stale) == "rules_changed"
    assert refused(bet, cast.rival, table, player="1.00") == "below_minimum"


def test_an_edit_replaces_an_empty_round_and_uses_no_card(cast):
    table = cast.main_floor
    before = in_play(table)
    edit(cast, table, higher_minimum(table))
    after = in_play(table)
    assert (after.rule_set.version, after.number, after.shoe.position) == (2, 1, before.shoe.position)
    assert refused(shared.place, cast.player, before.pk, Slip({"player": 100}, 1)) == "rules_changed"
    assert lifecycle.last_finished(table) is None
    assert books.reconcile() == []


@pytest.mark.parametrize("reshuffle", [False, True])
def test_a_new_shoe_follows_the_last_round(cast, reshuffle):
    terms = Terms.preset(
        "commission", ("player", "banker", "tie"), ShoePlan(decks=1, reshuffle=reshuffle, cut_card=30)
    )
    table = cast.new_table("short", terms, mode="shared")
    first = in_play(table).shoe_id
    while not in_play(table).shoe.next_is_last:
        finish(table)
    assert finish(table).shoe.ended_at
    assert (in_play(table).shoe_id > first, in_play(table).number) == (True, 1)
    assert books.reconcile() == []


def test_settling_takes_the_same_statements_for_any_number_of_bets(cast):
    table, counts = cast.main_floor, []
    for players in (1, 12):
        for number in range(players):
            bet(cast.new_player(f"guest{players}-{number}"), table, player="1.00", banker="1.00", tie="1.00")
        reveal(table)
        with CaptureQueriesContext(connection) as queries:
            assert step(table).status == "settled"
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_failing_table_does_not_stop_the_others(cast, monkeypatch, caplog):
    broken, sound = cast.main_floor, cast.new_table("other", Terms.preset("commission"), mode="shared")
    make_due(in_play(broken))
    make_due(in_play(sound))
    real = runner.reveal.step
    monkeypatch.setattr(
        runner.reveal, "step", lambda round, now: 1 / 0 if round.table == broken else real(round, now)
    )
    runner.Runner().tick()
    assert (in_play(broken).status, in_play(sound).status) == ("open", "closed")
    assert f"Table {broken.pk} could not be moved on" in caplog.text


def test_betting_through_the_api(cast, api):
    table, client = cast.main_floor, api(cast.player)
    round = client.get("tables/main-floor/").json()["round"]
    assert (round["status"], round["closes_at"]) == ("open", None)
    path, body = f"rounds/{round['id']}/", {"bets": {"banker": "10.00", "tie": "1.00"}}
    placed = client.post(f"{path}bets/", body, key="one").json()
    assert (placed["balance"], len(placed["bets"]), bool(placed["closes_at"])) == ("989.00", 2, True)
    assert refusal(client.post(f"{path}bets/", body, key="")) == "key_required"
    assert client.post(f"{path}take-back/", {"spots": ["tie"]}).json()["balance"] == "990.00"
    assert api(cast.rival).get("tables/main-floor/").json()["round"]["staked"] == {"banker": "10.00"}
    assert refusal(api(cast.dealer).post(f"{path}bets/", body)) == "forbidden"
    assert refusal(client.post("rounds/999999/bets/", body)) == "not_found"
    assert refusal(client.post("tables/main-floor/play/", body)) == "wrong_mode"
    finish(table)
    assert client.post(f"{path}bets/", body, key="one").json() == placed
    assert [line["spot"] for line in client.get(path).json()["bets"]] == ["banker"]
    assert Round.objects.count() == 2


def test_a_forged_cursor_is_refused(cast, api):
    assert refusal(api(cast.player).get("tables/", cursor="cD1hYmM=")) == "not_found"
