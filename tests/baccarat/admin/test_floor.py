"""Ending a shoe, and what the back office shows of rounds in every state."""

import re

import pytest

from accounts.core.refusals import Code, Refusal
from accounts.models import AuditEvent
from baccarat import shoes
from baccarat.models import Bet, Round, Shoe
from baccarat.play import dealer, voiding
from baccarat.rounds.lifecycle import active_shoe
from baccarat.tables.shoe_change import end_shoe
from baccarat.terms import Terms
from tests.support import floor
from tests.support.admin import listed, office, submit
from tests.support.cast import play

ROUNDS = "/admin/baccarat/round/"


def page(record, rest="change"):
    return f"/admin/baccarat/{record._meta.model_name}/{record.pk}/{rest}/"


def faces(client, record):
    response = client.get(page(record))
    assert response.status_code == 200
    baize = re.search(r'<section class="baize".*?</section>', response.text, re.DOTALL)
    cards = re.findall(r'class="playing-card [^>]*>([^<]*)', baize[0] if baize else response.text)
    return [face or "?" for face in cards]


def test_a_private_shoe_ends_at_once_and_play_goes_on(cast):
    play(cast.player, cast.super_six, tie="1")
    shoe, manager = Shoe.objects.get(), office(cast.manager)
    assert page(shoe) in manager.get(page(cast.super_six)).text
    assert page(shoe, "end") in manager.get(page(shoe)).text
    assert "reason" in submit(manager, page(shoe, "end"), reason=" ").context["form"].errors

    assert submit(manager, page(shoe, "end"), reason="Audit").status_code == 302

    text = manager.get(page(shoe)).text
    assert bytes(shoe.secret.seed).hex() in text
    assert page(shoe, "end") not in text
    assert AuditEvent.objects.get(action="shoe_ended").reason == "Audit"
    assert "already ended" in submit(manager, page(shoe, "end"), reason="Again").text
    play(cast.player, cast.super_six, tie="1")
    assert Round.objects.latest("pk").shoe != shoe


def test_an_idle_shared_shoe_ends_at_once_and_its_empty_round_is_hidden(cast):
    withdrawn, manager = floor.in_play(cast.main_floor), office(cast.manager)
    assert page(withdrawn.shoe, "end") in manager.get(page(cast.main_floor)).text
    submit(manager, page(withdrawn.shoe, "end"), reason="Audit")
    fresh = floor.in_play(cast.main_floor)
    assert (fresh.number, fresh.shoe != withdrawn.shoe) == (1, True)
    assert Shoe.objects.exclude(ended_at=None).get().end_reason == "Audit"
    assert listed(manager, ROUNDS) == [fresh.pk]
    assert listed(manager, ROUNDS, withdrawn="shown") == [fresh.pk, withdrawn.pk]
    assert listed(manager, ROUNDS, q=withdrawn.pk) == [withdrawn.pk]
    assert faces(manager, withdrawn) == []


def test_a_round_with_bets_finishes_before_its_shoe_ends(cast):
    round = floor.bet(cast.player, cast.main_floor, banker="10").round
    due = shoes.next_coup(round.shoe)
    end_shoe(cast.manager, round.shoe, "Audit")
    assert floor.reveal(cast.main_floor) == round
    assert shoes.published_seed(Shoe.objects.get()) is None

    assert floor.finish(cast.main_floor).coup == due

    ended = Shoe.objects.get(pk=round.shoe_id)
    assert (ended.end_reason, ended.rounds_dealt) == ("Audit", 1)
    assert shoes.published_seed(ended)
    assert Bet.objects.get().result
    assert floor.in_play(cast.main_floor).shoe != ended


def test_only_a_manager_ends_a_shoe(cast):
    shoe, client = active_shoe(cast.main_floor), office(cast.dealer)
    assert page(shoe, "end") not in client.get(page(shoe)).text + client.get(page(cast.main_floor)).text
    assert client.post(page(shoe, "end"), {"reason": "Mine"}).status_code == 403
    with pytest.raises(Refusal) as refused:
        end_shoe(cast.dealer, shoe, "Mine")
    assert refused.value.code == Code.FORBIDDEN


def test_a_round_in_play_shows_only_what_the_table_sees(cast):
    placed, manager = floor.bet(cast.player, cast.main_floor, banker="10"), office(cast.manager)
    round, (bet,) = placed.round, placed.bets
    assert faces(manager, round) == []
    floor.step(cast.main_floor)
    assert faces(manager, round) == ["?"] * 4
    floor.step(cast.main_floor)
    assert [face == "?" for face in faces(manager, round)] == [False, True, True, True]
    assert len(faces(manager, round.shoe)) == 1  # The burn card.
    assert bytes(round.shoe.secret.seed).hex() not in manager.get(page(round.shoe)).text
    floor.reveal(cast.main_floor)
    assert manager.get(page(round)).context["verdict"] == "No result yet"
    assert dict(manager.get(page(bet)).context["facts"])["result"] == "Open"


def test_physical_and_void_rounds_have_pages(cast):
    table, manager = cast.new_table("salon", Terms.preset("commission"), mode="dealer"), office(cast.manager)
    shoe = dealer.start_shoe(cast.dealer, table.pk)
    void = floor.bet(cast.player, table, tie="1").round
    voiding.void(cast.manager, void.pk, "Spilt drink")
    round = floor.bet(cast.player, table, tie="1").round
    dealer.close_betting(cast.dealer, round.pk)
    dealer.enter_card(cast.dealer, round.pk, 0, "Ts")
    assert "The dealer then starts a new shoe" in manager.get(page(shoe, "end")).text
    end_shoe(cast.manager, shoe, "Marked card")
    assert [faces(manager, each) for each in (void, round, shoe)] == [[], ["10♠"], []]
    assert listed(manager, ROUNDS) == [round.pk, void.pk]
    outcomes = [dict(manager.get(page(bet)).context["facts"])["result"] for bet in Bet.objects.order_by("pk")]
    assert outcomes == ["Void", "Open"]
    dealer.submit_cards(cast.dealer, round.pk, ["Ts", "Kd", "9h", "7c"])
    assert active_shoe(table) is None
    assert dict(manager.get(page(shoe)).context["facts"])["seed"] == "–"
