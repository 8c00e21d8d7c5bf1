"""A refusal's sentence follows the reader's language, right down to what fills its gaps."""

import pytest
from django.test import Client
from django.utils import translation
from rest_framework import exceptions, serializers

from accounts import cashier
from accounts.core import rights
from accounts.core.refusals import Refusal
from accounts.models import Role, User
from accounts.models.protection import SCOPES
from accounts.protection import breaks, limits
from baccarat import tables
from baccarat.engine.cards import DECK
from baccarat.models import Table
from baccarat.play import dealer
from baccarat.shoes import real_cards
from baccarat.terms import Terms
from tests.languages.chinese import BOTH, english_in, has_chinese
from tests.support import floor
from tests.support.cast import play
from tests.support.protection import switch


def details(action, *args, **options):
    """In Simplified and Traditional Chinese. The refusal is raised in English, as it is in a group of bets."""
    with pytest.raises(Refusal) as refused:
        action(*args, **options)
    return [translation.override(language)(str)(refused.value) for language in BOTH]


def assert_all_chinese(sentences, *names):
    assert all(map(has_chinese, sentences))
    assert english_in(" ".join(sentences), *names) == []


def test_spots_and_amounts_are_worded(cast):
    assert details(play, cast.player, cast.signature, banker="0.01") == [
        "“庄”的最低注额为 US$1.00。",
        "「莊」的最低注額為 US$1.00。",
    ]
    assert_all_chinese(details(play, cast.player, cast.signature, lucky_six="10"))
    narrow = cast.new_table("narrow", Terms.preset("commission"), mode="shared", differential=100)
    assert_all_chinese(details(floor.bet, cast.player, narrow, banker="10"))


def test_what_was_typed_is_quoted_as_it_is_even_if_it_names_a_spot(cast):
    assert "'Banker'" in details(play, cast.player, cast.signature, Banker="10")[0]


def test_a_table_is_given_its_name_in_the_language_if_it_has_one(cast):
    switch(cast, one_table_at_a_time=True)
    play(cast.player, cast.signature, banker="10")
    Table.objects.filter(pk=cast.signature.pk).update(names={"zh-hans": "至尊厅"})

    simplified, traditional = details(play, cast.player, cast.super_six, banker="10")

    assert "至尊厅" in simplified
    assert (english_in(simplified), english_in(traditional)) == ([], ["Signature"])


@pytest.mark.parametrize("mode", Table.Mode.values)
def test_each_kind_of_table_is_worded(mode):
    assert_all_chinese(details(tables.require_mode, Table(mode=mode)))


@pytest.mark.parametrize("role", Role.values)
def test_each_role_is_worded(role):
    assert_all_chinese(details(rights.require, User(role=role)))


def test_limits_and_their_amounts_minutes_and_times_are_worded(cast):
    for name in SCOPES:
        assert_all_chinese(details(limits.choose, cast.player, {name: -1}))
    limits.choose(cast.player, {"daily_wager": 500})
    assert_all_chinese(details(play, cast.player, cast.signature, banker="10"))
    limits.choose(cast.player, {"daily_wager": None})
    assert_all_chinese(details(limits.confirm, cast.player, "daily_wager"))


def test_breaks_and_withdrawals_are_worded(cast):
    for days in (7, 365):
        breaks.take(cast.player, days)
        assert_all_chinese(details(play, cast.player, cast.signature, banker="10"))
        assert_all_chinese(details(breaks.take, cast.player, 1))
    cash = cashier.cancel_withdrawal(cast.player, cashier.request_withdrawal(cast.player, 100).pk)
    assert_all_chinese(details(cashier.cancel_withdrawal, cast.player, cash.pk))


def test_cards_are_worded_for_the_dealer(cast):
    round = dealer.close_betting(cast.dealer, floor.in_play(cast.studio).pk)
    assert_all_chinese(details(real_cards.read, "1"), "As", "Td")
    assert_all_chinese(details(real_cards.check, round, ["2s"] * 4, whole=True))
    for card in DECK:
        assert_all_chinese(details(real_cards.check, round, [*["4s"] * 4, card], whole=False))
    round.shoe.decks = 1
    assert (
        details(real_cards.check, round, ["Qh"] * 2, whole=False)[0]
        == "这将是第二张红心 Q（Qh），但此牌靴只有 1 张。"
    )


@pytest.mark.parametrize("language", BOTH)
def test_the_apis_problems_change_only_their_detail(cast, api, settings, language):
    player, bet = api(cast.player), f"/api/v1/tables/{cast.signature.slug}/play/"

    def post(path, body, content_type="application/json"):
        return lambda headers: player.client.post(
            path, body, content_type, headers=headers | {"Idempotency-Key": "k"}
        )

    def get(path, client=player.client, **sent):
        return lambda headers: client.get(f"/api/v1/{path}", headers=headers | sent)

    def throttled(headers):
        settings.CASINO_API_RATE = (1, 3600)
        return [get("wallet/")(headers) for _ in range(2)][-1]

    requests = [
        *(post(bet, body) for body in ({"bets": {"banker": "0.01"}}, {"bets": {"banker": 5}}, "{", "[1]")),
        *(post("/api/v1/exclusions/", body) for body in ({}, {"days": "many"}, {"days": 0})),
        post(bet, "1", "text/plain"),
        post("/api/v1/wallet/", {}),
        *map(get, ["nowhere/", "rounds/1/", "rounds/?cursor=1", "statement/?from=1", "approvals/"]),
        get("wallet/", Accept="text/plain"),
        get("wallet/", Client()),
        *(get("wallet/", Client(), Authorization=header) for header in ("Token", "Token a b", "Token wrong")),
        throttled,
    ]
    for request in requests:
        english, chinese = request({}).json(), request({"Accept-Language": language}).json()
        assert not has_chinese(english.pop("detail"))
        assert_all_chinese([chinese.pop("detail")], "JSON", "POST", "Accept", "days", "text", "plain")
        assert chinese == english
        assert chinese["status"] >= 400


@pytest.mark.parametrize("language", BOTH)
def test_the_librarys_messages_for_what_a_program_may_send_are_translated(language):
    kinds = "Field Serializer CharField IntegerField BooleanField ChoiceField ListField DictField"
    errors = "ParseError AuthenticationFailed NotAuthenticated PermissionDenied NotFound NotAcceptable"
    messages = [
        *(
            each
            for kind in kinds.split()
            for each in getattr(serializers, kind).default_error_messages.values()
        ),
        *(getattr(exceptions, error).default_detail for error in errors.split()),
    ]
    with translation.override(language):
        assert [str(message) for message in messages if not has_chinese(str(message))] == []


def test_an_error_page_and_its_title_are_worded(db, client):
    page = client.get("/nowhere/", headers={"Accept-Language": "zh-TW"})
    assert page.status_code == 404
    for text in ("<title>找不到頁面", "<h1>找不到頁面</h1>", "此網址沒有您可檢視的內容。", "前往大廳"):
        assert text in page.text
