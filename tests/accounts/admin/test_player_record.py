from datetime import date

from django.test import Client

from accounts.calendar import days
from accounts.identity import records
from accounts.models import AuditEvent, PlayerRecord, Tier, User
from tests.accounts.identity.login.support import sign_up
from tests.support.admin import form_values, listed, office, submit
from tests.support.cast import PASSWORD
from tests.support.records import DETAILS, EMAIL, describe, page_of

PLAYERS = "/admin/accounts/wallet/"


def test_each_role_sees_only_what_it_needs(cast):
    player = describe(cast, cast.player)
    login = {"login": "player1", "password": PASSWORD}
    Client().post("/accounts/login/", login, REMOTE_ADDR="203.0.113.9", HTTP_USER_AGENT="Lynx\x00")
    anyone, desk = {"Méi-Ling Quaxford", "M-40417"}, {"1981-03-29", "2ZQ5", "2099-08-14"}
    whole = anyone | desk | {"LX 907 2ZQ5", "New Zealand", EMAIL, "night owl", "Prefers oolong"}
    everything = whole | {"203.0.113.9", "Lynx"}
    roles = {
        "auditor": anyone,
        "finance": anyone,
        "cashier": anyone | desk,
        "manager": whole,
        "compliance": everything,
    }
    for role, wanted in roles.items():
        client = office(getattr(cast, role))
        pages = client.get(page_of(player)).text + client.get(PLAYERS).text
        assert {value for value in everything if value in pages} == wanted, role
    assert office(cast.cashier).get(PLAYERS, {"tag": "night owl"}).status_code == 400


def test_players_are_found_by_name_number_address_tier_and_tag(cast):
    mei, chan, plain = describe(cast, cast.player), cast.rival, cast.new_player("plain", "0")
    records.change_details(cast.manager, chan.pk, {"legal_name": "陈 大文"})
    client = office(cast.manager)
    submit(client, "/admin/accounts/tier/add/", name="Jade", rank="2")
    assert "That name is taken" in submit(client, "/admin/accounts/tier/add/", name="JADE", rank="3").text
    jade = Tier.objects.get()
    submit(client, page_of(chan, "tier"), tier=jade.pk)
    submit(client, page_of(mei, "verification"), verification="verified")
    for term in ("quaxford MEI", "Méi-Ling", "m-４０４１７", "MeiLing+x@googlemail.com"):
        assert listed(client, PLAYERS, q=term) == [mei.pk], term
    for term in ("mei.ling@gmail", "M-404", "%", "LX 907 2ZQ5"):
        assert listed(client, PLAYERS, q=term) == [], term
    assert listed(client, PLAYERS, q="大文") == listed(client, PLAYERS, tier=jade.pk) == [chan.pk]
    assert (
        listed(client, PLAYERS, tag="night owl")
        == listed(client, PLAYERS, verification="verified")
        == [mei.pk]
    )
    assert listed(client, PLAYERS, verification="unverified") == [plain.pk, chan.pk]
    assert listed(client, PLAYERS, tier="x") == []


def test_bad_details_are_refused_beside_their_field(cast):
    describe(cast, cast.rival)
    client = office(cast.compliance)
    for field, typed in [
        ("member_number", {"member_number": "m-40417"}),
        ("date_of_birth", {"date_of_birth": "2981-03-29"}),
        ("legal_name", {"legal_name": "A\x07B"}),
        ("document_kind", {"document_number": "123"}),
        ("document_number", {"document_kind": "passport", "document_number": "--"}),
    ]:
        response = submit(client, page_of(cast.player, "details"), **typed)
        assert list(response.context["form"].errors) == [field]
    assert not PlayerRecord.objects.filter(user=cast.player).exists()


def test_a_verification_covers_only_the_details_that_were_seen_and_lapses_with_the_document(cast):
    client, url = office(cast.manager), page_of(cast.player, "verification")
    assert (
        "first enter their legal name"
        in submit(client, url, verification="verified").context["form"].errors["__all__"][0]
    )
    player = describe(cast, cast.player)

    def change(**values):
        records.change_details(cast.compliance, player.pk, values)
        return PlayerRecord.objects.get().verification

    opened = form_values(client.get(url)) | {"verification": "verified"}
    change(document_number="LX 1")
    assert "changed since you opened it (the details)" in client.post(url, opened).text
    submit(client, url, verification="verified")
    record = PlayerRecord.objects.get()
    assert record.is_verified(date(2099, 8, 14))
    assert not record.is_verified(date(2099, 8, 15))
    assert change(member_number="M-2") == "verified"
    assert change(document_expiry=days.today() - days.ONE_DAY) == "pending"
    assert "has expired" in submit(client, url, verification="verified").text
    change(document_expiry=None, date_of_birth=days.today() - days.ONE_DAY * 6000)
    assert "under the minimum age" in submit(client, url, verification="verified").text
    assert PlayerRecord.objects.get().verification == "pending"


def test_correcting_the_birth_date_of_a_sign_up_undoes_its_verification(cast):
    sign_up(Client(), born="1981-03-29")
    player = User.objects.get(username="Zoë")
    records.change_details(cast.manager, player.pk, DETAILS)
    records.set_verification(cast.manager, player.pk, "verified")
    sign_up(Client(), born="1990-05-17")
    assert PlayerRecord.objects.get().verification == "pending"


def test_the_log_names_the_fields_that_changed(cast):
    player = describe(cast, cast.player)
    submit(office(cast.admin), f"/admin/accounts/user/{player.pk}/change/", email="new@example.com")
    events = AuditEvent.objects.filter(action__in=["record_changed", "user_changed"]).order_by("pk")
    details, tags, user = ((event.before, event.after) for event in events)
    assert (details[0], set(details[1]["fields"])) == ({}, set(DETAILS))
    assert (tags, user) == (({}, {"fields": ["tags"]}), ({}, {"fields": ["email"]}))


def test_a_username_or_member_number_is_not_also_taken_for_an_id(cast):
    stranger = cast.new_player("stranger", "0")
    wanted = cast.new_player(f"player{stranger.pk:05}", "0")
    records.change_details(cast.manager, wanted.pk, {"member_number": f"{stranger.pk:05}"})
    desk = office(cast.cashier)
    for term, player in (
        (wanted.username, wanted),
        (f"{stranger.pk:05}", wanted),
        (f"player {stranger.pk}", stranger),
    ):
        assert desk.get("/admin/accounts/wallet/", {"q": term}).context["cl"].result_list == [player.wallet]
