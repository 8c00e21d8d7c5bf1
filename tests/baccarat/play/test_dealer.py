import pytest
from django.db import IntegrityError, transaction

from accounts.controls import approvals
from accounts.core.refusals import Refusal
from accounts.models import AuditEvent
from baccarat import tables
from baccarat.engine.shoe import ShoePlan
from baccarat.models import Round, Shoe, Table
from baccarat.play import dealer, voiding
from baccarat.rounds import lifecycle
from baccarat.tables import shoe_change
from baccarat.terms import Terms
from baccarat.views import console
from casino.books import reconcile
from tests.support.admin import listed, office, submit
from tests.support.api import refusal
from tests.support.boards import marks_in
from tests.support.cast import balance
from tests.support.floor import NATURAL, bet, closed, in_play


def deal(cast, cards=NATURAL):
    return dealer.submit_cards(cast.dealer, closed(cast).pk, cards)


def set_state(cast, state):
    table = Table.objects.get(pk=cast.studio.pk)
    table.state = state
    tables.configure(cast.manager, table, table.rule_set.terms)


def test_a_round_through_the_api_pays_once_and_opens_the_next(cast, api):
    staff, player, url = api(cast.dealer), api(cast.player), f"rounds/{in_play(cast.studio).pk}/"
    assert player.post(url + "bets/", {"bets": {"player": "10.00"}}).status_code == 200
    assert refusal(staff.post(url + "bets/", {"bets": {"player": "10.00"}})) == "forbidden"
    assert refusal(staff.post(url + "cards/", {"cards": NATURAL})) == "wrong_state"
    assert staff.client.post(f"/api/v1/{url}close/", {}, "application/json").json()["status"] == "closed"
    assert staff.post(url + "close/").json()["status"] == "closed"
    assert refusal(player.post(url + "bets/", {"bets": {"player": "10.00"}})) == "betting_closed"
    body = {"cards": ["AS", "10h", "8♠", " kc "]}
    assert refusal(staff.post(url + "cards/", body, key="")) == "key_required"
    first = staff.post(url + "cards/", body, key="k").json()
    assert (first["status"], first["player"], first["banker"]) == ("settled", ["As", "8s"], ["Th", "Kc"])
    assert staff.post(url + "cards/", body, key="k").json() == first
    assert refusal(staff.post(url + "cards/", body)) == "wrong_state"
    assert balance(cast.player) == "1010.00"
    assert Round.objects.get(pk=first["id"]).dealer == cast.dealer
    assert (in_play(cast.studio).number, in_play(cast.studio).status) == (2, "open")
    assert not list(reconcile())


def test_wrong_cards_name_their_cause_and_settle_nothing(cast, api):
    bet(cast.player, cast.studio, player="10")
    staff, url = api(cast.dealer), f"rounds/{closed(cast, '2s').pk}/cards/"
    for cards, cause in [
        ([], "Too few cards: after 0, Player"),
        (["2s", "2d", "4h", "2c"], "Too few cards: after 4, Banker"),
        (["2s", "Kd", "7h", "Kc", "3d"], "Too many cards: the round is complete after 4"),
        (["2s", "Kd", "1x", "Kc"], "Unreadable card: '1x'"),
        (["2s", "Kd", None, 7], "Unreadable card"),
        (NATURAL, "already entered: 2s"),
    ]:
        answer = staff.post(url, {"cards": cards})
        assert refusal(answer) == "wrong_cards"
        assert cause in answer.json()["detail"]
    assert refusal(staff.post(url, {})) == "invalid"
    assert (in_play(cast.studio).cards, balance(cast.player)) == ("2s", "990.00")


def test_a_ninth_ace_of_spades_counts_the_burn_and_settled_and_void_rounds(cast):
    dealer.record_burn(cast.dealer, cast.studio.pk, "As")
    deal(cast, ["As", "As", "8h", "As"])
    _, asked = voiding.void(cast.dealer, closed(cast, "As", "As", "As").pk, "Misdeal")
    approvals.approve(cast.manager, asked.pk)
    round = closed(cast, "As")
    with pytest.raises(Refusal, match="ninth ace of spades"):
        dealer.enter_card(cast.dealer, round.pk, 1, "As")
    with pytest.raises(Refusal, match="ninth ace of spades"):
        dealer.submit_cards(cast.dealer, round.pk, ["As", "As", "8h", "Kd"])
    dealer.submit_cards(cast.dealer, round.pk, ["As", "Ah", "8h", "Kd"])
    assert lifecycle.active_shoe(cast.studio).position == 2 + 4 + 3 + 4
    dealer.start_shoe(cast.dealer, cast.studio.pk)
    assert deal(cast, ["As", "As", "8h", "As"]).status == "settled"


def test_a_one_deck_shoe_holds_one_of_each(cast):
    table = cast.new_table(
        "small", Terms.preset("commission", ("player", "banker"), ShoePlan(1)), mode=Table.Mode.DEALER
    )
    dealer.start_shoe(cast.dealer, table.pk)
    with pytest.raises(Refusal, match="second 10 of hearts"):
        closed(cast, "Th", "10H", table=table)


def test_repeats_and_stale_screens_cannot_change_the_cards(cast):
    staff, id = cast.dealer, closed(cast, *NATURAL).pk
    assert dealer.enter_card(staff, id, 3, "KC").cards == "4s Kd 5h Kc"
    with pytest.raises(Refusal, match="Too many"):
        dealer.enter_card(staff, id, 4, "2c")
    for _ in range(2):
        assert dealer.undo_card(staff, id, 3).cards == "4s Kd 5h"
    assert AuditEvent.objects.get(action="card_undone").before == {"cards": "4s Kd 5h Kc"}
    with pytest.raises(Refusal, match="Too few"):
        dealer.confirm(staff, id, NATURAL[:3])
    for stale in (
        lambda: dealer.enter_card(staff, id, 2, "9c"),
        lambda: dealer.enter_card(staff, id, 4, "9c"),
        lambda: dealer.undo_card(staff, id, 1),
        lambda: dealer.confirm(staff, id, NATURAL),
    ):
        with pytest.raises(Refusal, match="have changed"):
            stale()
    dealer.enter_card(staff, id, 3, "9c")
    assert dealer.confirm(staff, id, ["4s", "Kd", "5h", "9c"]).winner == "tie"


def test_a_new_shoe_ends_the_last_unless_its_round_has_begun(cast, api):
    staff, old = api(cast.dealer), in_play(cast.studio)
    assert refusal(staff.post("tables/studio/new-shoe/", {"burn": "1x"})) == "wrong_cards"
    assert in_play(cast.studio) == old
    shoe = staff.post("tables/studio/new-shoe/", {"burn": "K♦"}).json()
    assert (shoe["burn_card"], shoe["cards_used"], shoe["commitment"]) == ("Kd", 11, None)
    assert Shoe.objects.get(pk=old.shoe_id).ended_at
    assert staff.post("tables/studio/open/").json()["id"] == shoe["round"]["id"] == in_play(cast.studio).pk
    bet(cast.player, cast.studio, tie="1")
    assert refusal(staff.post("tables/studio/new-shoe/")) == "wrong_state"
    closed(cast)
    assert refusal(staff.post("tables/studio/open/")) == "wrong_state"


def test_the_burn_can_be_recorded_and_corrected_only_before_the_first_card(cast):
    round = closed(cast, "2s")
    with pytest.raises(Refusal, match="before the first card"):
        dealer.record_burn(cast.dealer, cast.studio.pk, "3s")
    dealer.undo_card(cast.dealer, round.pk, 0)
    assert dealer.record_burn(cast.dealer, cast.studio.pk, "Ks").position == 11
    assert dealer.record_burn(cast.dealer, cast.studio.pk, "3s").position == 4
    corrected = AuditEvent.objects.filter(action="burn_recorded").latest("pk")
    assert (corrected.before, corrected.after) == ({"card": "Ks"}, {"card": "3s"})
    deal(cast)
    with pytest.raises(Refusal, match="before the first card"):
        dealer.record_burn(cast.dealer, cast.studio.pk, "4s")
    for change in ({"burn_card": "4s"}, {"position": 7}, {"rounds_dealt": 0}):
        with pytest.raises(IntegrityError), transaction.atomic():
            Shoe.objects.update(**change)
    assert not list(reconcile())


def test_the_console_is_told_of_a_declined_void_but_not_of_a_withdrawn_one(cast):
    round = closed(cast)

    def ask():
        return voiding.void(cast.dealer, round.pk, "Misdeal")[1].pk

    declined = approvals.decline(cast.manager, ask(), "The deal was good")
    assert dealer.declined_void(round) == declined
    again = ask()
    assert dealer.declined_void(round) is None
    approvals.decline(cast.dealer, again, "Withdrawn")
    assert dealer.declined_void(round) is None


def test_the_consoles_road_keeps_the_last_round_of_a_shoe(cast):
    empty = console.live_events(cast.studio.pk)["road"]
    dealer.call_last_round(cast.dealer, in_play(cast.studio).pk)
    deal(cast)
    road = console.live_events(cast.studio.pk)["road"]
    assert not marks_in(empty)
    assert {(column, row) for column, row, _ in marks_in(road)} == {(0, 0)}
    assert "The finished shoe" in road
    dealer.start_shoe(cast.dealer, cast.studio.pk)
    assert console.live_events(cast.studio.pk)["road"] == empty


@pytest.mark.parametrize(("cards_out", "rounds_left"), [(0, 1), (2, 2)])
def test_the_cut_card_ends_the_shoe(cast, api, cards_out, rounds_left):
    round = closed(cast, *NATURAL[:cards_out])
    assert api(cast.dealer).post(f"rounds/{round.pk}/cut-card/").status_code == 200
    for _ in range(rounds_left):
        deal(cast)
    assert in_play(cast.studio) is None
    with pytest.raises(Refusal, match="Start a shoe"):
        dealer.open_betting(cast.dealer, cast.studio.pk)


def test_a_dealer_can_recall_their_own_last_round_but_not_a_managers(cast):
    round = closed(cast)
    dealer.call_last_round(cast.dealer, round.pk)
    assert dealer.call_last_round(cast.dealer, round.pk, called=False).final_round is None
    shoe_change.end_shoe(cast.manager, round.shoe, "A torn card")
    with pytest.raises(Refusal, match="A manager has ended"):
        dealer.call_last_round(cast.dealer, round.pk, called=False)


def test_a_paused_table_finishes_its_round_and_opens_no_other(cast, api):
    bet(cast.player, cast.studio, player="10")
    set_state(cast, Table.State.PAUSED)
    deal(cast)
    assert balance(cast.player) == "1010.00"
    assert refusal(api(cast.dealer).post("tables/studio/open/")) == "table_closed"
    assert api(cast.dealer).post("tables/studio/new-shoe/").json()["round"] is None
    set_state(cast, Table.State.CLOSED)
    assert refusal(api(cast.dealer).post("tables/studio/new-shoe/")) == "table_closed"


def test_only_dealers_deal_and_only_at_dealer_tables(cast, api):
    for user, table, code in [
        (cast.player, cast.studio, "forbidden"),
        (cast.manager, cast.studio, "forbidden"),
        (cast.dealer, cast.main_floor, "wrong_mode"),
    ]:
        client, at, round = api(user), f"tables/{table.slug}/", f"rounds/{in_play(table).pk}/"
        for path in (at + "new-shoe/", at + "open/", round + "close/", round + "cards/", round + "cut-card/"):
            assert refusal(client.post(path, {"cards": NATURAL})) == code
        pages = office(user)
        for path in ("", "state/", "events/"):
            assert pages.get(f"/{at}console/{path}").status_code == (403 if code == "forbidden" else 409)


def test_the_way_to_the_console_shows_only_to_dealers(cast):
    link = f"/tables/{cast.studio.slug}/console/"
    for path in ("/", "/tables/studio/", "/admin/baccarat/table/"):
        assert link in office(cast.dealer).get(path).text
        assert link not in office(cast.manager).get(path).text


def test_a_waiting_void_holds_the_round_until_it_is_decided_in_the_back_office(cast):
    round = closed(cast, *NATURAL)
    _, asked = voiding.void(cast.dealer, round.pk, "Misdeal")
    with pytest.raises(Refusal, match="decided or withdrawn"):
        dealer.confirm(cast.dealer, round.pk, NATURAL)
    everything, url = "/admin/accounts/approval/", f"/admin/accounts/approval/{asked.pk}/"
    assert listed(office(cast.auditor), everything) == [asked.pk]
    assert office(cast.auditor).post(url + "approve/").status_code == 403
    assert office(cast.dealer).get(everything).status_code == 403
    finance = office(cast.finance)
    assert everything in finance.get("/admin/").text
    assert submit(finance, url + "decline/", reason="").status_code == 200
    assert submit(finance, url + "decline/", reason="The deal was good").status_code == 302
    assert "already declined" in submit(office(cast.manager), url + "approve/").text
    assert dealer.confirm(cast.dealer, round.pk, NATURAL).status == "settled"
