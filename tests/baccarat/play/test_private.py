import hashlib
from dataclasses import replace
from fractions import Fraction

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.calendar import days
from accounts.core.refusals import Refusal
from accounts.models import AuditEvent, House, Wallet
from baccarat import shoes, tables
from baccarat.betting.slips import Slip
from baccarat.engine.coup import deal
from baccarat.engine.shoe import ShoePlan
from baccarat.engine.shuffle import shuffled
from baccarat.models import Bet, Round, Session, Shoe
from baccarat.play import private
from baccarat.terms import Terms
from casino.books import reconcile
from tests.support.cast import balance, play, play_to


@pytest.fixture(autouse=True)
def _far_from_the_cut_off(clock):
    clock.set(days.end_of(days.today()) + days.ONE_DAY / 2)


def test_a_banker_win_pays_less_commission(cast):
    played = play_to("banker", cast.player, cast.signature, banker="10.00", tie="1.00")
    assert [(bet.result, bet.returned, bet.commission) for bet in played.bets] == [
        ("win", 1950, 50),
        ("no_win", 0, 0),
    ]
    assert balance(cast.player) == "1008.50"


def refused(call, *args, **kwargs):
    with pytest.raises(Refusal) as refusal:
        call(*args, **kwargs)
    return refusal.value.code


def test_a_tie_returns_the_stakes_on_both_hands(cast):
    played = play_to("tie", cast.player, cast.signature, banker="10.00", tie="1.00")
    assert [(bet.result, bet.returned) for bet in played.bets] == [("push", 1000), ("win", 900)]
    assert balance(cast.player) == "1008.00"


def test_a_reshuffling_table_deals_the_promised_shoe_and_then_publishes_it(cast):
    promised = private.take_seat(cast.player, cast.signature, "my ♠ seed").shoe
    assert shoes.published_seed(promised) is None
    played = private.play(cast.player, cast.signature, Slip({"banker": 100}, 1, promised.commitment))
    seed = bytes.fromhex(shoes.published_seed(Shoe.objects.get(pk=promised.pk)))
    assert hashlib.sha256(seed).hexdigest() == promised.commitment
    assert played.round.coup == deal(shuffled(seed, "my ♠ seed", 8))
    assert played.seat.shoe == Shoe.objects.get(ended_at=None) != promised
    stale = Slip({"banker": 100}, 1, promised.commitment)
    assert refused(private.play, cast.player, cast.signature, stale) == "shoe_changed"


@pytest.mark.parametrize("cut_card", range(11, 17))
def test_a_shoe_is_burnt_dealt_past_the_cut_card_and_replaced(cast, cut_card):
    table = cast.new_table("short", Terms.preset("commission", ("banker",), ShoePlan(1, cut_card=cut_card)))
    shoe = private.take_seat(cast.player, table).shoe
    while play(cast.player, table, banker="1.00").seat.shoe == shoe:
        pass
    shoe.refresh_from_db()
    order = list(shuffled(bytes.fromhex(shoes.published_seed(shoe)), "", 1))
    rounds = list(shoe.rounds.order_by("number"))
    burnt = 1 + min("A23456789TJQK".index(order[0][0]) + 1, 10)
    assert shoe.burn_card == order[0]
    assert " ".join(round.cards for round in rounds).split() == order[burnt : shoe.position]
    assert rounds[-2].position < 52 - cut_card <= rounds[-1].position
    following = play(cast.player, table, banker="1.00").round
    assert (following.number, following.session_id) == (1, rounds[0].session_id)
    assert reconcile() == []


def test_side_bets_but_tie_stop_after_round_fifty(cast):
    for _ in range(50):
        play(cast.player, cast.super_six, banker_pair="1.00")
    assert refused(play, cast.player, cast.super_six, tie="1.00", super_six="1.00") == "side_bets_closed"
    assert play(cast.player, cast.super_six, tie="1.00").round.number == 51


def test_a_client_seed_is_set_only_before_the_first_card(cast):
    for bad in ("x" * 129, "a\0b", "\ud800"):
        assert refused(private.take_seat, cast.player, cast.super_six, bad) == "invalid"
    private.take_seat(cast.player, cast.super_six, "mine")
    play(cast.player, cast.super_six, banker="1.00")
    assert refused(private.take_seat, cast.player, cast.super_six, "other") == "shoe_begun"
    assert private.take_seat(cast.player, cast.super_six, "mine").shoe.client_seed == "mine"
    assert private.take_seat(cast.rival, cast.super_six).shoe.position == 0


def test_a_rule_edit_prices_only_later_rounds(cast):
    table, terms = cast.signature, cast.signature.rule_set.terms
    before = play_to("banker", cast.player, table, banker="10.00")
    tables.configure(
        cast.manager, table, replace(terms, rules=replace(terms.rules, commission=Fraction(1, 25)))
    )
    assert refused(private.play, cast.player, table, Slip({"banker": 1000}, 1)) == "rules_changed"
    play_to("banker", cast.player, table, banker="10.00")
    assert list(Bet.objects.order_by("id").values_list("returned", flat=True)) == [1950, 1960]
    assert Round.objects.get(pk=before.round.pk).rules.version == 1
    assert reconcile() == []


def test_new_shoe_handling_ends_the_shoe_but_not_the_session(cast):
    table = cast.super_six
    first = play(cast.player, table, banker="1.00").round
    tables.configure(cast.manager, table, replace(table.rule_set.terms, plan=ShoePlan(6)))
    second = play(cast.player, table, banker="1.00").round
    assert (second.shoe.decks, second.number, second.session_id) == (6, 1, first.session_id)
    assert shoes.published_seed(Shoe.objects.get(pk=first.shoe_id))


@pytest.mark.parametrize(
    ("stakes", "code"),
    [
        ({"tie": 0}, "invalid_amount"),
        ({"tie": -100}, "invalid_amount"),
        ({"tie": 99}, "below_minimum"),
        ({"tie": 50_001}, "above_maximum"),
        ({"tie": 10**30}, "above_maximum"),
        ({"super_six": 100}, "bet_not_offered"),
        ({"red": 100}, "bet_not_offered"),
        ({"player": 40_001}, "insufficient_funds"),
    ],
)
def test_one_bad_spot_refuses_them_all(cast, stakes, code):
    shoe = private.take_seat(cast.player, cast.signature).shoe
    assert refused(private.play, cast.player, cast.signature, Slip({"banker": 60_000} | stakes)) == code
    assert (balance(cast.player), Round.objects.count(), Session.objects.count()) == ("1000.00", 0, 0)
    assert list(Shoe.objects.values_list("pk", "position")) == [(shoe.pk, 0)]


def test_who_may_play_and_when(cast):
    player, table = cast.player, cast.signature
    assert refused(play, player, table) == "invalid"
    assert refused(play, cast.admin, table, tie="1.00") == "forbidden"
    Wallet.objects.update(blocked_reason="Under review")
    assert refused(play, player, table, tie="1.00") == "player_blocked"
    closed = cast.new_table("closed", table.rule_set.terms, state="closed")
    assert refused(play, cast.rival, closed, tie="1.00") == "table_closed"
    House.objects.update(stopped_reason="Fire drill")
    assert refused(play, cast.rival, table, tie="1.00") == "table_closed"


def test_a_large_win_is_audited_with_its_round(cast):
    House.objects.update(large_win_threshold=800)
    play_to("tie", cast.player, cast.signature, tie="1.00", banker="50.00")
    assert AuditEvent.objects.get(action="large_win").after["returned"] == "9.00"


@pytest.mark.parametrize("reshuffle", [True, False])
def test_a_round_takes_seven_queries_whatever_the_spots_or_history(cast, reshuffle):
    terms = replace(Terms.preset("no-commission", plan=ShoePlan(2, reshuffle)), side_bet_rounds=50)
    player, table, counts = cast.player, cast.new_table("counted", terms), set()
    for number in range(30):
        with CaptureQueriesContext(connection) as queries:
            private.play(player, table, Slip(dict.fromkeys(list(terms.limits)[: 1 + number % 6], 100)))
        counts.add(sum("SAVEPOINT" not in query["sql"] for query in queries))
    assert counts == {7}
