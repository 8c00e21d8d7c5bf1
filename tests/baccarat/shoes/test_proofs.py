"""Proofs of shoes that were really played, and what the table says of its shoe."""

from datetime import UTC, datetime, timedelta

from django.test import Client

from accounts.admin.common.columns import admin_url
from accounts.controls import approvals
from baccarat.betting import sessions
from baccarat.engine.proof import read_proof
from baccarat.engine.shoe import ShoePlan, burn_size
from baccarat.engine.verify import verify
from baccarat.models import Shoe, Table
from baccarat.play import private, voiding
from baccarat.shoes import proofs
from baccarat.tables import shoe_change
from baccarat.templatetags.cards import face
from baccarat.terms import Terms
from tests.support import floor
from tests.support.api import refusal
from tests.support.cast import play


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def test_a_shoe_dealt_to_its_end_proves_itself_through_page_and_api(cast, api):
    table = cast.new_table(
        "short", Terms.preset("commission", ("player", "banker", "tie"), ShoePlan(decks=1))
    )
    shoe = private.take_seat(cast.player, table, " mine 八 ").shoe
    client, rounds = browser_of(cast.player), []
    while private.take_seat(cast.player, table).shoe == shoe:
        corner = client.get("/tables/short/state/").text
        rounds.append(play(cast.player, table, banker="1").round)
        assert ("is the last of this shoe" in corner) == bool(rounds[-1].shoe.ended_at)

    download = client.get(f"/shoes/{shoe.pk}/proof/")
    proof = read_proof(download.content)
    assert download["Content-Disposition"] == f'attachment; filename="shoe-{shoe.pk}.json"'
    assert proof == api(cast.player).get(f"shoes/{shoe.pk}/proof/").json()
    assert (proof["commitment"], proof["client_seed"]) == (shoe.commitment, " mine 八 ")
    assert [" ".join(round["cards"]) for round in proof["rounds"]] == [round.cards for round in rounds]
    assert verify(proof) == ([], False)
    assert f'href="/shoes/{shoe.pk}/"' in client.get(f"/history/{rounds[0].pk}/").text


def test_a_shared_shoe_with_voids_and_an_early_end_verifies(cast):
    table = cast.main_floor
    shoe = floor.in_play(table).shoe
    voiding.void(cast.manager, floor.in_play(table).pk, "Before any card")
    floor.bet(cast.player, table, banker="10")
    _, approval = voiding.void(cast.manager, floor.step(table).pk, "After the close")
    approvals.approve(cast.second_manager, approval.pk)
    floor.bet(cast.player, table, banker="10")
    shoe_change.end_shoe(cast.manager, shoe, "A test")
    floor.finish(table)

    proof = proofs.of(Shoe.objects.get(pk=shoe.pk))
    assert [round["status"] for round in proof["rounds"]] == ["void", "settled"]
    assert verify(proof) == ([], True)
    for user in (cast.player, cast.auditor):
        link = f"/tables/main-floor/shoe-before/{floor.in_play(table).shoe_id}/"
        assert browser_of(user).get(link).url == f"/shoes/{shoe.pk}/"


def test_a_shoe_in_play_shows_its_commitment_and_nothing_else(cast, api):
    shoe = play(cast.player, cast.super_six, banker="1").round.shoe
    for user in (cast.player, cast.admin):
        client = browser_of(user)
        page = client.get(f"/shoes/{shoe.pk}/").text
        assert shoe.commitment in page
        assert bytes(shoe.secret.seed).hex() not in page
        assert "application/json" not in page
        assert client.get(f"/shoes/{shoe.pk}/proof/").status_code == 409
        assert refusal(api(user).get(f"shoes/{shoe.pk}/proof/")) == "wrong_state"


def test_only_its_players_and_staff_find_a_shoe(cast, api):
    shoe = play(cast.player, cast.signature, banker="1").round.shoe
    assert verify(api(cast.auditor).get(f"shoes/{shoe.pk}/proof/").json()) == ([], False)
    assert refusal(api(cast.rival).get(f"shoes/{shoe.pk}/proof/")) == "not_found"
    record = browser_of(cast.auditor).get(admin_url("baccarat.shoe", "change", shoe.pk))
    assert f'href="/shoes/{shoe.pk}/"' in record.text
    rival = browser_of(cast.rival)
    for path in (f"/shoes/{shoe.pk}/", f"/shoes/{shoe.pk}/proof/"):
        assert rival.get(path).status_code == 404
        assert Client().get(path).status_code == 302
    page = rival.get(f"/tables/signature/shoe-before/{shoe.pk + 1}/", follow=True).text
    assert "You have no earlier shoe at Signature." in page
    assert shoe.commitment[:8] not in page


def test_a_physical_shoe_cannot_be_proved(cast, api):
    table = cast.new_table("real", Terms.preset("commission"), mode=Table.Mode.DEALER)
    now = cast.player.date_joined
    shoe = Shoe.objects.create(table=table, decks=8, reshuffle=False, cut_card=14, started_at=now)
    client = browser_of(cast.auditor)
    for path in (f"/shoes/{shoe.pk}/", "/tables/real/"):
        assert "cannot be proved" in client.get(path).text
    assert refusal(api(cast.auditor).get(f"shoes/{shoe.pk}/proof/")) == "wrong_mode"


def test_a_client_seed_goes_only_to_the_shoe_it_was_meant_for(cast, api):
    table, player = cast.super_six, api(cast.player)
    seen = private.take_seat(cast.player, table, "first").shoe
    shoe_change.end_shoe(cast.manager, seen, "A test")
    stale = {"client_seed": "second", "commitment": seen.commitment}
    assert refusal(player.post("tables/super-six/shoe/", stale)) == "shoe_changed"
    assert browser_of(cast.player).post("/tables/super-six/client-seed/", stale).status_code == 409
    assert private.take_seat(cast.player, table).shoe.client_seed == ""
    sessions.leave(cast.player, table)
    # Seeded but never dealt, it is still the player's to check.
    assert proofs.shoes_of(cast.player, {}, 25).rows == [seen]
    assert verify(player.get(f"shoes/{seen.pk}/proof/").json()) == ([], True)


def test_a_shared_table_shows_its_burn_and_commitment_before_the_first_bet(cast):
    shoe = floor.in_play(cast.main_floor).shoe
    page = browser_of(cast.player).get("/tables/main-floor/").text
    assert f"burn {face(shoe.burn_card)} +{burn_size(shoe.burn_card) - 1}<" in page
    assert f"{burn_size(shoe.burn_card)} of 416 cards used" in page
    assert f"<code>{shoe.commitment}</code>" in page
    assert "client-seed" not in page


def test_the_list_of_shoes_pages_through_each_one_once(cast, clock, monkeypatch):
    monkeypatch.setattr(proofs, "BETS_PER_READ", 1)
    clock.set(datetime(2040, 3, 1, 12, 0, tzinfo=UTC))
    long, quick = cast.super_six, cast.signature
    ids = set()
    # The first shoe is dealt from both before and after the shorter ones.
    for table in (long, quick, quick, quick, long, quick):
        ids.add(play(cast.player, table, tie="1").round.shoe_id)
        clock.advance(timedelta(minutes=2))
    ids.add(private.take_seat(cast.player, quick, "seeded").shoe.pk)

    first = proofs.shoes_of(cast.player, {}, 2)
    second = proofs.shoes_of(cast.player, {"before": str(first.older)}, 2)
    third = proofs.shoes_of(cast.player, {"before": str(second.older)}, 2)
    assert [shoe.pk for page in (first, second, third) for shoe in page.rows] == sorted(ids, reverse=True)
    assert third.older is None
    assert proofs.shoes_of(cast.player, {"after": str(third.newer)}, 2) == second
