"""Pages word each entry from its kind and cause, and say what its stored memo says."""

from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

import accounts
from accounts import cashier, ledger
from accounts.calendar import days
from accounts.controls import approvals
from accounts.core.sql.batch import Batch
from accounts.ledger import descriptions
from accounts.models import Entry
from baccarat.play import shared, voiding
from tests.support.admin import office
from tests.support.cast import play, play_to, slip


def test_every_kind_is_described_as_its_memo_without_reading_it(cast, django_assert_num_queries):
    player = cast.player
    won = play_to("banker", player, cast.signature, banker="10", tie="1").round
    approvals.approve(cast.finance, voiding.void(cast.manager, won.pk, "Dispute")[1].pk)
    open_round = cast.main_floor.rounds.get()
    shared.place(player, open_round.pk, slip(player="10"))
    shared.take_back(player, open_round.pk)
    cashier.cancel_withdrawal(player, cashier.request_withdrawal(player, 100).pk)
    cashier.decline(cast.cashier, cashier.request_withdrawal(player, 200).pk, "No papers")
    adjustment = cashier.adjust(cast.cashier, player.pk, 300, "Goodwill", "A1")
    approvals.approve(cast.finance, approvals.pending(cashier.APPROVAL_KIND, adjustment.pk).pk)

    entries = list(Entry.objects.defer("memo").order_by("pk"))
    with django_assert_num_queries(2):
        descriptions.describe(entries)

    assert {entry.kind for entry in entries} == set(Entry.Kind)
    memos = Entry.objects.order_by("pk").values_list("memo", flat=True)
    assert [entry.description for entry in entries] == list(memos)


def test_pages_show_the_cause_and_the_api_the_memo(cast, client, api):
    (bet,) = play(cast.player, cast.signature, tie="1").bets
    wallet, batch = ledger.lock(cast.player.pk), Batch()
    stake = Entry.objects.get(kind="stake")
    ledger.reverse(batch, wallet, days.enter(), stake, "old wording")
    ledger.post(batch, wallet, days.enter(), Entry.Kind.STAKE, -1, "old wording", is_test=False, bet_id=10**9)
    batch.write()
    client.force_login(cast.player)
    staff, reversal = office(cast.finance), Entry.objects.get(kind="reversal")

    record = staff.get(f"/admin/accounts/entry/{reversal.pk}/change/")
    for page in (
        client.get("/wallet/"),
        staff.get(f"/admin/accounts/wallet/{cast.player.pk}/change/"),
        staff.get("/admin/accounts/entry/"),
        staff.get(f"/admin/baccarat/bet/{bet.pk}/change/"),
        record,
    ):
        assert f"Round {bet.round_id}, Tie: void" in page.text
        assert "old wording" not in page.text
    assert f"/admin/baccarat/bet/{bet.pk}/change/" in record.text
    assert "Bet 1000000000" in client.get("/wallet/").text
    assert api(cast.player).get("statement/").json()["results"][-1]["description"] == "old wording"


def test_a_cancelled_withdrawal_is_not_called_declined(cast, client):
    cashier.cancel_withdrawal(cast.player, cashier.request_withdrawal(cast.player, 100).pk)
    cashier.decline(cast.cashier, cashier.request_withdrawal(cast.rival, 200).pk, "No papers")
    staff = office(cast.finance)

    for player, right, wrong in (cast.player, "cancelled", "declined"), (cast.rival, "declined", "cancelled"):
        client.force_login(player)
        entry = Entry.objects.get(wallet=player.pk, kind="release")
        for page in client.get("/wallet/"), staff.get(f"/admin/accounts/entry/{entry.pk}/change/"):
            assert f"Withdrawal {right}" in page.text
            assert f"Withdrawal {wrong}" not in page.text
    both = staff.get("/admin/accounts/entry/?kind__exact=release")
    assert "Withdrawal declined or cancelled" in both.text
    assert len(both.context["cl"].result_list) == 2


def test_accounts_never_names_the_game():
    files = Path(accounts.__file__).parent.rglob("*.py")
    assert [file.name for file in files if "baccarat" in file.read_text().lower()] == []


def test_a_kind_of_approval_cannot_be_taken_over():
    with pytest.raises(ImproperlyConfigured, match="'void'"):
        approvals.register(voiding.APPROVAL_KIND, cashier.movements.decide)
