import json
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client

from accounts import cashier
from accounts.calendar import days
from accounts.core.keys import packed_json
from accounts.core.refusals import Refusal
from accounts.identity import addresses, closing, erasure, export, invitations, players, records, tokens
from accounts.models import AuditEvent, CacheEntry, Entry, Operation, PlayerRecord, User, Wallet
from accounts.protection import breaks, limits
from casino import books
from casino.risk.detectors import same_person
from tests.accounts.identity.login.support import SECRET, enrol, is_signed_in, sign_up
from tests.support import floor, sql
from tests.support.admin import office, submit
from tests.support.cast import PASSWORD, balance, play
from tests.support.records import EMAIL, describe, page_of

PERSONAL = [
    "quaxford",
    "M-40417",
    "1981-03-29",
    "907 2ZQ5",
    "2099-08-14",
    "mei.ling",
    "night owl",
    "oolong",
    "203.0.113.9",
    SECRET,
]


def stored_anywhere():
    """Every row of every table, with sessions and stored answers unpacked."""
    tables = [f"SELECT whole::text FROM {name} whole" for name in connection.introspection.table_names()]
    text = str([sql.run(" UNION ALL ".join(tables)), [each.get_decoded() for each in Session.objects.all()]])
    text += str([packed_json.unpack(bytes(each.packed)[8:]) for each in Operation.objects.all()])
    return [value for value in PERSONAL if value.lower() in text.lower()]


def pay_out(cast, player):
    amount = Wallet.objects.get(pk=player.pk).balance
    cashier.pay(cast.cashier, cashier.request_withdrawal(player, amount).pk, "W1")


def test_erasing_leaves_no_personal_value_in_any_table_and_the_books_whole(cast):
    player, compliance = describe(cast, cast.player), office(cast.compliance)
    submit(compliance, page_of(player, "details"), legal_name="Mei Quaxford")
    submit(office(cast.admin), f"/admin/accounts/user/{player.pk}/change/", email="mei.ling@example.com")
    signed_in, half_way = Client(), Client()
    signed_in.post("/accounts/login/", {"login": "player1", "password": PASSWORD}, REMOTE_ADDR="203.0.113.9")
    enrol(player)
    half_way.post("/accounts/login/", {"login": "player1", "password": PASSWORD})
    tokens.make(player, "Bot")
    invitations.invite(player)
    play(player, cast.signature, banker="10")
    assert stored_anywhere() == PERSONAL

    erase = {"username": "Player1", "reason": "Asked"}
    assert "is not closed" in compliance.post(page_of(player, "erase"), erase | {"key": "k"}).text
    assert "must clear it first" in submit(compliance, page_of(player, "close"), reason="Asked").text
    pay_out(cast, player)
    submit(compliance, page_of(player, "close"), reason="Asked")
    assert (
        "not this player" in submit(compliance, page_of(player, "erase"), username="x", reason="Asked").text
    )
    entries, events = list(Entry.objects.values()), list(AuditEvent.objects.order_by("pk").values())
    assert submit(compliance, page_of(player, "erase"), **erase).status_code == 302

    CacheEntry.objects.all().delete()  # Sign-ins are counted by address for a minute, under nobody's name.
    assert stored_anywhere() == []
    assert not Session.objects.filter(
        pk__in=[each.cookies["sessionid"].value for each in (signed_in, half_way)]
    )
    assert not is_signed_in(signed_in)
    assert list(Entry.objects.values()) == entries
    assert list(AuditEvent.objects.order_by("pk").values())[:-1] == events
    assert books.reconcile() == []
    assert PlayerRecord.objects.values_list("document_hash", "mailbox_hash").get() == ("", "")
    assert "details were erased" in compliance.get(page_of(player)).text
    assert "have been erased" in compliance.get(page_of(player, "reopen")).text
    assert "have been erased" in compliance.post(page_of(player, "note"), {"text": "x", "key": "n"}).text
    assert (
        "have been erased"
        in submit(office(cast.admin), f"/admin/accounts/user/{player.pk}/change/", is_active="on").text
    )
    assert not User.objects.get(username="player1").is_active
    assert page_of(player, "deposit") not in office(cast.cashier).get(page_of(player)).text
    with pytest.raises(Refusal, match="have been erased"):
        cashier.deposit(cast.cashier, player.pk, 10_00, "Cash", "D9")


def test_staff_are_told_that_what_they_type_outlasts_an_erasure(cast):
    player, admin = cast.new_player("mei", "0"), office(cast.admin)
    for form, fields in {"deposit": 2, "pay_out": 2, "adjust": 2, "block": 1, "break": 1, "close": 1}.items():
        assert admin.get(page_of(player, form)).text.count("leave personal details out") == fields
    players.block(cast.manager, player.pk, "Quaxford's brother rang")
    closing.close(cast.manager, player.pk, "Asked")
    assert "every reason and payment reference" in admin.get(page_of(player, "erase")).text
    erasure.erase(cast.compliance, player.pk, "Asked")
    page = office(cast.cashier).get(page_of(player)).text
    assert "Quaxford" not in page
    assert "The reason is in the audit log" in page


def test_an_erased_player_stays_excluded_under_a_new_secret_key(cast, clock, settings, mailoutbox):
    player = describe(cast, cast.new_player("mei", "0"))
    breaks.take(player, 183)
    closing.close(cast.manager, player.pk, "Asked")
    erasure.erase(cast.compliance, player.pk, "Asked")
    assert stored_anywhere() == []
    settings.SECRET_KEY = "another key"

    respelt = "MeiLing+2@googlemail.com"
    assert addresses.barred([respelt, EMAIL, "other@gmail.com"]) == {respelt, EMAIL}
    sign_up(Client(), "again", respelt)
    assert "cannot have a second" in mailoutbox[-1].body
    again = User.objects.get(username="again")
    with pytest.raises(Refusal, match="Another account has that address"):
        addresses.confirm(again.emailaddress_set.get())
    records.change_details(
        cast.manager, again.pk, {"document_kind": "other", "document_number": "lx-9072ZQ5"}
    )
    (finding,) = same_person.search(days.now())
    assert finding.players == [player.pk, again.pk]

    clock.advance(timedelta(days=184))
    assert addresses.barred([EMAIL]) == set()


def test_an_account_with_anything_unsettled_stays_open_and_another_app_can_refuse_an_erasure(
    cast, monkeypatch
):
    staked, waiting = cast.new_player("staked", "10"), cast.new_player("waiting", "10")
    floor.bet(staked, cast.main_floor, banker="10")
    withdrawal = cashier.request_withdrawal(waiting, 10_00)
    for player, why in ((staked, "bet in play"), (waiting, "pending cash")):
        with pytest.raises(Refusal, match=why):
            closing.close(cast.manager, player.pk, "Asked")
    cashier.pay(cast.cashier, withdrawal.pk, "W1")
    describe(cast, waiting)
    closing.close(cast.manager, waiting.pk, "Asked")

    def refuse(player):
        player.notes.all().delete()
        raise Refusal("wrong_state", "Held")

    monkeypatch.setattr(erasure, "_steps", [])
    erasure.register(refuse)
    with pytest.raises(Refusal, match="Held"):
        erasure.erase(cast.compliance, waiting.pk, "Asked")
    closing.reopen(cast.manager, waiting.pk, "Came back")
    assert (waiting.notes.count(), User.objects.get(pk=waiting.pk).is_active) == (1, True)


def test_the_export_has_all_of_one_players_data(cast, monkeypatch):
    monkeypatch.setattr(export, "ROWS_PER_READ", 2)
    player = describe(cast, cast.player)
    limits.choose(player, {"daily_wager": 500_00, "daily_minutes": 90})
    for each in (player, cast.rival, player, player):
        play(each, cast.signature, banker="10", player="10", tie="5")

    def download(**options):
        return b"".join(
            office(cast.compliance).post(page_of(player, "export"), options).streaming_content
        ).decode()

    data = json.loads(download(with_remarks="on"))
    wanted = {
        "email": EMAIL,
        "legal_name": "Méi-Ling Quaxford",
        "balance": balance(player),
        "tags": ["night owl"],
    }
    assert data["account"].items() >= wanted.items()
    assert [note["text"] for note in data["notes"]] == ["Prefers oolong"]
    assert [limit["own"] for limit in data["limits"]] == [90, "500.00"]
    assert sorted(bet["stake"] for bet in data["bets"]) == ["10.00"] * 6 + ["5.00"] * 3
    assert [entry["sequence"] for entry in data["entries"]] == list(
        range(1, player.wallet.entries.count() + 1)
    )
    assert ([cash["amount"] for cash in data["cash_movements"]], len(data["sessions"])) == (["1000.00"], 1)
    assert not any(remark in download() for remark in ("oolong", "night owl"))
    assert AuditEvent.objects.filter(action="player_exported").count() == 3
