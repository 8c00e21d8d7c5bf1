"""The system's reasons for a void or a shoe's end are stored as codes, and no stored sentence decides anything."""

import pytest
from django.db import connection

from accounts.calendar import days
from baccarat import shoes, tables
from baccarat.betting import sessions
from baccarat.engine.shoe import ShoePlan
from baccarat.models import Round, Shoe, Table
from baccarat.models.sessions import IDLE_LIMIT
from baccarat.play import dealer, private, recovery, shared, voiding
from baccarat.rounds import lifecycle
from baccarat.tables import shoe_change, stopping
from baccarat.terms import Terms
from casino.reports.kinds import exceptions
from casino.reports.models import Report
from tests.support import floor
from tests.support.cast import play

SIX_DECKS = Terms.preset("no-commission", plan=ShoePlan(decks=6))


def forget_reasons():
    """Leave the rows with no code, as older code wrote them, and with a sentence that nothing could know."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SET LOCAL session_replication_role = replica; "
            "UPDATE baccarat_round SET void_code = DEFAULT, void_reason = 'Annulé' WHERE status = 'void'; "
            "UPDATE baccarat_shoe SET end_code = DEFAULT, end_reason = 'Terminé' WHERE ended_at IS NOT NULL; "
            "SET LOCAL session_replication_role = origin"
        )


def close(cast, table):
    table.state = Table.State.CLOSED
    tables.configure(cast.manager, table, table.rule_set.terms)


@pytest.mark.parametrize(
    ("table", "cause", "void", "end"),
    [
        (
            "main_floor",
            lambda cast, table: stopping.stop_table(cast.manager, table.pk, "Fault"),
            ("stopped", "Play was stopped"),
            ("", ""),
        ),
        ("main_floor", close, ("stopped", "Play was stopped"), ("table_closed", "The table closed")),
        (
            "main_floor",
            lambda cast, table: tables.configure(cast.manager, table, SIX_DECKS),
            ("rules_changed", "The rules changed"),
            ("handling_changed", "The table's shoe handling changed"),
        ),
        (
            "main_floor",
            lambda cast, table: shoe_change.end_shoe(cast.manager, lifecycle.active_shoe(table), "Audit"),
            ("shoe_ended", "The shoe was ended"),
            ("", "Audit"),
        ),
        (
            "studio",
            lambda cast, table: dealer.start_shoe(cast.dealer, table.pk),
            ("shoe_changed", "The shoe was changed"),
            ("new_shoe", "The dealer started a new shoe"),
        ),
        (
            "studio",
            lambda cast, table: voiding.void(cast.manager, floor.in_play(table).pk, "Play was stopped"),
            ("", "Play was stopped"),
            ("", ""),
        ),
    ],
)
def test_the_system_gives_a_code_and_a_person_gives_none(cast, table, cause, void, end):
    table = getattr(cast, table)
    round = floor.in_play(table)
    cause(cast, table)
    round = Round.objects.get(pk=round.pk)
    assert (round.void_code, round.void_reason) == void
    assert (round.shoe.end_code, round.shoe.end_reason) == end


def test_a_restores_voids_are_told_from_cancelled_rounds_without_their_reasons(cast):
    with_bet, with_cards, emptied = (
        floor.in_play(cast.new_table(slug, SIX_DECKS, mode=Table.Mode.SHARED)) for slug in "abc"
    )
    floor.bet(cast.player, with_bet.table, banker="10")
    floor.step(with_cards.table)
    shared.take_back(cast.player, floor.bet(cast.player, emptied.table, banker="10").round.pk)
    private.take_seat(cast.player, cast.signature)

    assert recovery.retire_software_shoes() == (4, 1)
    voids = Round.objects.filter(status="void").order_by("pk")
    assert [round.void_code for round in voids] == ["restored", "restored", "shoe_ended"]
    assert [shoe.end_code for shoe in Shoe.objects.exclude(ended_at=None)] == ["restored"] * 4

    forget_reasons()
    assert list(Round.objects.filter(lifecycle.CANCELLED)) == [emptied]
    last = [lifecycle.last_finished(round.table) for round in (with_bet, with_cards, emptied)]
    assert last == [with_bet, with_cards, None]
    rows = exceptions.rows(Report(first_day=days.today(), last_day=days.today()))
    assert sorted((row["round"], row["amount"]) for row in rows) == [(with_bet.pk, 1000), (with_cards.pk, 0)]


@pytest.mark.parametrize(
    ("has_played", "how", "code"),
    [
        (True, "leave", "session_ended"),
        (False, "leave", "session_ended"),
        (True, "idle", "session_ended"),
        (True, "new rules", "handling_changed"),
        (False, "new rules", "handling_changed"),
        (False, "restore", "restored"),
        (False, "manager", ""),
    ],
)
def test_leaving_is_told_from_other_ends_of_a_shoe_without_its_reason(cast, clock, has_played, how, code):
    player, table = cast.player, cast.super_six
    shoe = private.take_seat(player, table, "mine").shoe
    if has_played:
        play(player, table, banker="10")
    {
        "leave": lambda: sessions.leave(player, table),
        "idle": lambda: (clock.advance(IDLE_LIMIT), sessions.end_lapsed()),
        "new rules": lambda: tables.configure(cast.manager, table, SIX_DECKS),
        "restore": recovery.retire_software_shoes,
        "manager": lambda: shoe_change.end_shoe(cast.manager, shoe, "The session ended"),
    }[how]()
    next_shoe = private.take_seat(player, table).shoe
    assert Shoe.objects.get(pk=shoe.pk).end_code == code
    forget_reasons()
    assert shoes.was_left(Shoe.objects.get(pk=shoe.pk), next_shoe) == (how == "leave")
