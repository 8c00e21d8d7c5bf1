"""People's text stays text, and what they ask for has a size."""

from datetime import date

import pytest
from django.utils.html import escape

from accounts import cashier
from accounts.core.refusals import Refusal
from accounts.identity import players, tokens
from accounts.models import Wallet
from baccarat.betting import sessions
from baccarat.models import Table
from baccarat.play import private, voiding
from baccarat.views import events
from casino.reports import actions
from tests.support.admin import office
from tests.support.api import refusal
from tests.support.cast import play

MARKUP = "\"'></script><img src=x>"
BROKEN = ["a\0b", "a\ud800b"]


def test_markup_stays_text_on_pages_and_in_events(cast):
    player, table, shared = cast.new_player(MARKUP), cast.super_six, cast.main_floor
    cash = cashier.deposit(cast.cashier, player.pk, 100, MARKUP, MARKUP)
    tokens.make(player, MARKUP)
    private.take_seat(player, table, MARKUP)
    played = play(player, table, banker="10").round
    voiding.void(cast.manager, played.pk, MARKUP)
    Table.objects.update(name=MARKUP)
    own, staff = office(player), office(cast.admin)
    paths = [
        "",
        "tables/super-six/",
        "tables/main-floor/",
        "tables/main-floor/scoreboard/",
        "account/tokens/",
    ]
    pages = {path: own.get(f"/{path}").text for path in [*paths, "history/", f"history/{played.pk}/"]}
    sessions.leave(player, table)
    pages["proof"] = own.get(f"/shoes/{played.shoe_id}/").text
    records = {"accounts/wallet": player, "accounts/cashmovement": cash, "baccarat/round": played}
    paths = ["", "accounts/auditevent/", "accounts/approval/", "baccarat/table/"]
    for path in [*paths, *(f"{name}/{row.pk}/change/" for name, row in records.items())]:
        pages[f"admin/{path}"] = staff.get(f"/admin/{path}").text
    pages["events"] = "".join(events.render(events.Subject("scoreboard", shared.pk)).values())

    assert [name for name, page in pages.items() if "<img src=x>" in page] == []
    assert [name for name, page in pages.items() if escape("<img src=x>") not in page] == []


def test_text_that_cannot_be_stored_is_refused(cast):
    player, table, day = cast.player, cast.super_six, date(2024, 1, 1)
    for text in BROKEN:
        for attempt in [
            lambda text: tokens.make(player, text),
            lambda text: private.take_seat(player, table, text),
            lambda text: players.block(cast.manager, player.pk, text),
            lambda text: cashier.deposit(cast.cashier, player.pk, 100, "A reason", text),
            lambda text: actions.request(cast.finance, "sessions", day, day, "csv", "", text),
            lambda text: actions.request(cast.finance, "sessions", day, day, "csv", text),
        ]:
            with pytest.raises(Refusal):
                attempt(text)
    tokens.make(player, "Two\r\nlines")
    assert tokens.of(player).get().name == "Two lines"
    assert Wallet.objects.get(pk=player.pk).balance == 100_000


def test_broken_text_in_an_address_or_body_is_no_server_error(cast, api):
    player, staff, token = office(cast.player), office(cast.admin), api(cast.player)
    asked = [
        *((player, path) for path in ["/tables/%00/", "/history/?table=%00", "/wallet/?from=%00"]),
        *(
            (token.client, f"/api/v1/{path}")
            for path in ["tables/%00/", "rounds/?table=%00", "rounds/?cursor=%00"]
        ),
        *((staff, f"/admin/{path}") for path in ["accounts/wallet/?q=%00", "accounts/auditevent/?q=%00"]),
        *((staff, f"/admin/{path}") for path in ["accounts/user/%00/change/", "search/?s=%00"]),
    ]
    for client, _ in asked:
        client.raise_request_exception = False
    assert [path for client, path in asked if client.get(path).status_code >= 500] == []
    for text in BROKEN:
        assert refusal(token.post(f"tables/{cast.signature.slug}/shoe/", {"client_seed": text}))


def test_a_report_covers_two_years_at_most(cast):
    assert actions.request(cast.finance, "sessions", date(2023, 1, 1), date(2024, 12, 31), "csv").pk
    with pytest.raises(Refusal, match="at most 731 days"):
        actions.request(cast.finance, "sessions", date(2023, 1, 1), date(2025, 1, 1), "csv")
