"""A round's page, and voiding from it."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import cashier
from accounts.controls import approvals
from accounts.identity import players
from accounts.models import Approval, Entry
from baccarat import shoes
from baccarat.play import dealer
from tests.support.admin import form_values, office, submit
from tests.support.cast import balance
from tests.support.floor import bet, in_play, step

FIND = "/admin/baccarat/round/find/"


def page_of(round):
    return f"/admin/baccarat/round/{round.pk}/change/"


def void(user, round, reason="Misdeal"):
    return submit(office(user), f"/admin/baccarat/round/{round.pk}/void/", reason=reason)


@pytest.fixture
def settled(cast):
    """Banker wins, 9 to 5."""
    bet(cast.player, cast.studio, banker="100.00", tie="10.00")
    round = bet(cast.rival, cast.studio, player="40.00").round
    dealer.close_betting(cast.dealer, round.pk)
    return dealer.submit_cards(cast.dealer, round.pk, ["2s", "9h", "3d", "Kc"])


def test_a_number_leads_to_cards_rules_bets_entries_and_balances(cast, settled):
    page = office(cast.manager).get(FIND, {"number": f" Round #{settled.pk}"}, follow=True)

    assert page.context["hands"] == [("player", ["2s", "3d"], 5), ("banker", ["9h", "Kc"], 9)]
    assert "Banker wins · natural" in page.text
    assert "commission, version 1" in page.text
    assert [
        (row.bet.spot, row.outcome, [(entry.amount, entry.before, entry.after) for entry in row.entries])
        for row in page.context_data["bets"]
    ] == [
        ("banker", "Win", [(-100_00, 1000_00, 900_00), (195_00, 890_00, 1085_00)]),
        ("tie", "No win", [(-10_00, 900_00, 890_00)]),
        ("player", "No win", [(-40_00, 1000_00, 960_00)]),
    ]
    assert "$1,085.00" in page.text
    to_dealer = office(cast.dealer).get(page_of(settled)).text
    assert "Banker wins" in to_dealer
    assert "player1" not in to_dealer
    assert "$1,085.00" not in to_dealer


def test_a_wrong_number_is_explained(cast):
    client = office(cast.manager)
    assert "There is no round 77." in client.get(FIND, {"number": "77"}, follow=True).text
    for typed in ("", "seven", "-1", "9" * 30, "\x00"):
        assert "such as 1042" in client.get(FIND, {"number": typed}, follow=True).text


def test_a_face_down_card_stays_so(cast):
    bet(cast.player, cast.main_floor, banker="10.00")
    step(cast.main_floor)
    round = step(cast.main_floor)
    first = shoes.next_coup(round.shoe).cards[0]

    page = office(cast.admin).get(page_of(round))

    assert page.context["hands"] == [("player", [first, None], None), ("banker", [None, None], None)]


def test_a_settled_round_is_voided_once_and_by_two_people(cast, settled):
    form = office(cast.manager).get(f"/admin/baccarat/round/{settled.pk}/void/")
    assert "Players in this round will see it" in form.text
    void(cast.manager, settled)
    void(cast.manager, settled)
    approve = f"/admin/accounts/approval/{Approval.objects.get().pk}/approve/"
    assert approve not in office(cast.manager).get(page_of(settled)).text
    assert approve in office(cast.second_manager).get(page_of(settled)).text
    assert "Someone else must approve" in submit(office(cast.manager), approve).text
    assert balance(cast.player) == "1085.00"

    submit(office(cast.second_manager), approve)
    entries = Entry.objects.count()
    submit(office(cast.finance), approve)
    void(cast.second_manager, settled, "Again")

    assert (Entry.objects.count(), Approval.objects.count()) == (entries, 1)
    assert balance(cast.player) == balance(cast.rival) == "1000.00"
    page = office(cast.manager).get(page_of(settled))
    assert "This round is void.</strong> Misdeal" in page.text
    assert (page.context["staked"], page.context["returned"], page.context["buttons"]) == (0, 0, [])
    for path in ("/history/", f"/history/{settled.pk}/"):
        assert "Misdeal" in office(cast.player).get(path).text


def test_a_manager_voids_alone_while_betting_is_open(cast):
    round = bet(cast.player, cast.studio, banker="100.00").round
    assert "required" in void(cast.manager, round, reason="").text
    assert balance(cast.player) == "900.00"

    void(cast.manager, round)

    assert balance(cast.player) == "1000.00"
    assert in_play(cast.studio) != round
    assert not Approval.objects.exists()


def test_more_bets_take_no_more_queries(cast):
    client, round = office(cast.manager), bet(cast.player, cast.studio, banker="10.00").round

    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert client.get(page_of(round)).status_code == 200
        return len(captured)

    few = queries()
    for name in "abcd":
        bet(cast.new_player(name), cast.studio, player="5.00", tie="5.00")
    assert queries() == few


def test_both_people_see_what_a_void_will_change(cast, settled):
    players.block(cast.manager, cast.player.pk, "Under review")
    cashier.request_withdrawal(cast.player, 1085_00)
    asking = office(cast.manager).get(f"/admin/baccarat/round/{settled.pk}/void/")
    void(cast.manager, settled)
    approve = f"/admin/accounts/approval/{Approval.objects.get().pk}/approve/"
    for page in (asking, office(cast.finance).get(approve)):
        for shown in (page_of(settled), "Studio", "Banker wins", "Tie $10.00", "Under review", "Below zero"):
            assert shown in page.text
        assert [each.balance_after for each in page.context["review"].affected] == [-85_00, 1000_00]
    submit(office(cast.finance), approve)
    assert (balance(cast.player), balance(cast.rival)) == ("-85.00", "1000.00")


def test_someone_elses_void_is_not_reported_as_mine(cast, settled):
    client, url = office(cast.second_manager), f"/admin/baccarat/round/{settled.pk}/void/"
    old = form_values(client.get(url)) | {"reason": "Mine"}
    void(cast.manager, settled)
    assert "manager has already asked to void this round: Misdeal" in client.post(url, old).text
    approvals.approve(cast.finance, Approval.objects.get().pk)
    refused = client.post(url, old).text
    assert "already voided by manager" in refused
    assert "Your reason was not recorded" in refused


def test_the_pay_table_shows_the_commission_or_the_half_pay(cast, settled):
    client = office(cast.manager)
    assert "1 to 1, less 5% of the win" in client.get(page_of(settled)).text
    assert "0.5 to 1 on a win with 6" in client.get(page_of(in_play(cast.main_floor))).text
