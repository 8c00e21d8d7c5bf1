"""Finding a player's rounds and events in the back office."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from accounts import cashier
from accounts.admin.common import periods
from accounts.cashier import thresholds
from accounts.controls import approvals
from accounts.identity import players
from accounts.models import AuditEvent
from baccarat.play import dealer, voiding
from tests.support import floor
from tests.support.admin import listed, office
from tests.support.cast import play, play_to

ROUNDS, AUDIT = "/admin/baccarat/round/", "/admin/accounts/auditevent/"
NOON = datetime(2031, 5, 1, 12, tzinfo=UTC)


def test_the_list_shows_when_a_round_was_played_and_names_its_coup(cast, clock):
    clock.set(NOON)
    round = floor.in_play(cast.studio)
    clock.advance(timedelta(hours=3))
    floor.bet(cast.player, cast.studio, banker="10")
    dealer.close_betting(cast.dealer, round.pk)
    dealer.submit_cards(cast.dealer, round.pk, ["2s", "9h", "3d", "Kc"])
    page = office(cast.manager).get(ROUNDS, {"q": "player1"})
    row = {column.short_description: column for column in page.context["cl"].list_display}
    assert {"round", "coup", "played"} <= row.keys()
    assert re.findall(r"<time>(.{16}):\d\d (\w+)</time>", page.text) == [("2031-05-01 15:00", "UTC")]


def test_a_player_and_a_time_are_searched_together(cast, clock):
    rounds = []
    for hours in (0, 2, 24):
        clock.set(NOON + timedelta(hours=hours))
        rounds.insert(0, play(cast.player, cast.signature, tie="1").round.pk)
        play(cast.rival, cast.signature, tie="1")
    next_day, at_two, at_noon = rounds
    client = office(cast.manager)
    for term, expected in {
        "player1 2031-05-01": [at_two, at_noon],
        "player1 2031-05-01 14:04": [at_two],
        "2031-05-01 14:00:07 UTC Player1": [at_two],
        "player1 1 May 2031, 14:00:07 UTC": [at_two],
        "player1 2031-05-01T14:00": [at_two],
        "player1 2031-05-01 14:10": [],
        "player1 2031-05-01 11:00-13:00": [at_noon],
        "player1 2031-05-01 13:00 to 12:30": [next_day, at_two],
        "player1 12:00": [next_day],
        "nobody 2031-05-01": [],
    }.items():
        assert listed(client, ROUNDS, q=term) == expected, term
    for path, count in {"baccarat/round": 2, "baccarat/bet": 2, "baccarat/session": 2}.items():
        assert len(listed(client, f"/admin/{path}/", q="2031-05-01 14:00")) == count, path
    assert listed(client, "/admin/accounts/entry/", q="player1 2031-05-01 14:00")


def test_a_time_is_the_casinos_and_covers_an_hour_that_comes_twice(settings):
    settings.TIME_ZONE = "Europe/London"
    _, period = periods.split("2031-10-26 01:10-01:20")
    assert str(period) == "2031-10-26 01:10:00 BST to 2031-10-26 01:21:00 GMT"


@pytest.mark.parametrize(
    ("path", "query"),
    [
        *((AUDIT, {name: "2031-13-01"}) for name in ("from", "to", "q")),
        (AUDIT, {"from": "2031-05-02", "to": "2031-05-01"}),
        (ROUNDS, {"day": "soon"}),
        *((ROUNDS, {"q": f"player1 {when}"}) for when in ("25:00", "1:30 pm", "31 Apr 2031", "May 1, 2031")),
        (ROUNDS, {"q": "9999-12-31 23:59"}),
        ("/admin/baccarat/bet/", {"q": "player1 01/05/2031"}),
        ("/admin/accounts/closedday/", {"q": "2031-02-30"}),
        ("/admin/accounts/cashmovement/", {"q": "2031-05"}),
    ],
)
def test_a_mistyped_date_is_an_error_and_not_an_empty_list(cast, path, query):
    client = office(cast.auditor)
    text = client.get(path, query).text
    assert re.search(r'role="alert">.*(is not a date|is not a time|is before the first)', text)
    assert "No results" not in text
    if path == AUDIT:
        assert client.get(f"{AUDIT}export/", query).status_code == 400


def test_a_reference_may_look_like_a_date(cast):
    for reference in ("12-34-56", "Slip 2001-01-01"):
        cash = cashier.deposit(cast.cashier, cast.player.pk, 1_00, "Cash", reference)
        assert listed(office(cast.cashier), "/admin/accounts/cashmovement/", q=reference) == [cash.pk]


def test_the_audit_log_finds_all_of_a_players_events_and_nobody_elses(cast):
    thresholds.change(cast.finance, 10_000_00, 5_00, "Policy")
    table, events = cast.signature, {}
    for name in ("player1", "player10", "player1.jr"):
        since = AuditEvent.objects.latest("pk").pk
        player = cast.new_player(name)
        won = play_to("player", player, table, player="5").round
        approvals.approve(cast.finance, voiding.void(cast.manager, won.pk, "Misdeal")[1].pk)
        cashier.adjust(cast.cashier, player.pk, 1_00, "Goodwill", "A1")
        players.block(cast.manager, player.pk, "Review")
        events[name] = AuditEvent.objects.filter(pk__range=(since + 1, AuditEvent.objects.latest("pk").pk))
    client = office(cast.auditor)
    for name, own in events.items():
        assert {"round_voided", "large_win", "approval_approved"} <= {event.action for event in own}
        for box in ("q", "about"):
            assert set(listed(client, AUDIT, **{box: name.upper()})) == {event.pk for event in own}, (
                name,
                box,
            )

    win = events["player10"].get(action="large_win")
    assert "player: player10;" in client.get(AUDIT, {"what": "large_win"}).text
    assert ("player", "", "player10") in client.get(f"{AUDIT}{win.pk}/change/").context["changes"]
    export = client.get(f"{AUDIT}export/", {"q": "player10", "what": "large_win"}).getvalue().decode()
    assert export.endswith(",player10\r\n")
