"""What is stored, what programs read and the back office stay English, whatever language a request is in."""

import json
import re
import uuid

import pytest
from django.apps import apps
from django.db import connection, transaction

from accounts.core.keys import packed_json
from accounts.models import Operation
from tests.languages.chinese import SIGNS, has_chinese
from tests.roles import scene
from tests.roles.who_may import API, PAGES
from tests.support.admin import office
from tests.support.api import Api
from tests.support.cast import play

CHINESE = {"Accept-Language": "zh-Hans"}
ROLES = ("player", "dealer", "manager", "finance")


def stored_chinese():
    tables = sorted({model._meta.db_table for model in apps.get_models()})
    search = " UNION ALL ".join(f"SELECT '{table}: ' || line FROM {table} line" for table in tables)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT text FROM ({search}) lines (text) WHERE text ~ %s", [SIGNS])
        rows = [text for (text,) in cursor.fetchall()]
    answers = (packed_json.unpack(bytes(row.packed)[8:]) for row in Operation.objects.all())
    return rows + [answer for answer in answers if has_chinese(json.dumps(answer, ensure_ascii=False))]


def test_stored_chinese_is_noticed(cast):
    cast.new_player("玩家")
    Operation.objects.create(
        user=cast.player, key="k", packed=bytes(8) + packed_json.pack("US$5"), created_at="2026-01-01T00:00Z"
    )
    row, answer = stored_chinese()[0], stored_chinese()[-1]
    assert ("玩家" in row, answer) == (True, "US$5")


def test_no_route_stores_chinese_and_the_api_answers_in_english(cast, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    names = scene.build(cast)
    typed_by_staff = stored_chinese()
    clients = {role: (office(getattr(cast, role)), Api(getattr(cast, role)).client) for role in ROLES}
    doors = [door for door in PAGES if door.stores] + [door for door in API if "schema" not in door.path]
    for door in doors:
        if not (role := next((role for role in ROLES if role in door.who), None)):
            continue
        (browser, program), path, key = clients[role], "/" + door.path.format(**names), uuid.uuid4().hex
        body = {
            name: each.format(**names) if isinstance(each, str) else each for name, each in door.body.items()
        }
        with transaction.atomic():
            if door in API:
                headers = CHINESE | {"Idempotency-Key": key}
                answer = program.generic(
                    door.method, path, json.dumps(body), "application/json", headers=headers
                )
                assert not has_chinese(answer.getvalue().decode()), path
            else:
                answer = browser.post(path, {"key": key} | body, headers=CHINESE)
            assert (answer.status_code < 400, answer["Content-Language"]) == (True, "zh-hans"), path
            if door.stores:
                assert stored_chinese() == typed_by_staff, path
            transaction.set_rollback(True)


def test_the_statement_is_chinese_on_the_page_but_not_in_its_file(cast):
    play(cast.player, cast.signature, banker="10")
    browser = office(cast.player)
    browser.post("/wallet/withdrawals/", {"key": "k", "amount": "1百"}, headers=CHINESE)
    cash = cast.player.wallet.cash_movements.get(kind="withdrawal", amount=100_00)
    browser.post(f"/wallet/withdrawals/{cash.pk}/cancel/", {"key": "l"}, headers=CHINESE)

    page = browser.get("/wallet/", headers=CHINESE).text
    files = [browser.get("/wallet/statement.csv", headers=headers).getvalue() for headers in ({}, CHINESE)]

    assert re.search(r"下注<small>局号 \d+，庄<", page)
    assert f"提款已取消<small>提款 #{cash.pk}，已取消<" in page
    assert files[0] == files[1]
    assert f"Withdrawal {cash.pk}, cancelled".encode() in files[1]


@pytest.mark.parametrize("page", ["", "accounts/wallet/{player}/change/", "accounts/entry/", "nowhere/"])
def test_the_back_office_ignores_every_choice_of_language(cast, settings, page):
    play(cast.player, cast.signature, banker="10")
    cast.manager.language = "zh-hant"
    cast.manager.save()
    browser = office(cast.manager)
    browser.cookies[settings.LANGUAGE_COOKIE_NAME] = "zh-hans"

    answer = browser.get(f"/admin/{page}".format(player=cast.player.pk), headers=CHINESE, follow=True)

    assert answer.status_code == (404 if page == "nowhere/" else 200)
    assert re.findall(SIGNS, re.sub("简体中文|繁體中文", "", answer.text)) == []
