"""A table's names, chips, countdown and video, from its form to the audit log and the API."""

import pytest
from django.utils import translation

from accounts.models import AuditEvent
from baccarat.models import RuleSet, Table
from tests.support.admin import form_values, office, submit

ADD = "/admin/baccarat/table/add/"
VIDEO = "https://video.example.com/studio/whep"


def page(table):
    return f"/admin/baccarat/table/{table.pk}/change/"


@pytest.fixture
def manager(cast):
    return office(cast.manager)


def test_the_settings_are_stored_audited_and_served(cast, manager, api):
    table, url = cast.studio, page(cast.studio)
    typed = {"name_zh_hans": " 真人厅 ", "countdown": "on", "betting_seconds": "25", "video_url": VIDEO}
    assert submit(manager, url, chips_0="$1,000", chips_2="５", chips_5="2.50", **typed).status_code == 302
    before = table.appearance
    table.refresh_from_db()
    assert table.appearance != before
    assert RuleSet.objects.count() == 1
    after = AuditEvent.objects.get(action="table_changed").after
    audited = {
        "name_zh_hans": "真人厅",
        "chips": "2.50, 5.00, 1000.00",
        "countdown": True,
        "video_url": VIDEO,
    }
    assert after.items() >= audited.items()
    served = api(cast.player).get("tables/studio/").json()
    assert [
        served[name] for name in ("name", "names", "chips", "countdown", "betting_seconds", "video_url")
    ] == [
        "Studio",
        {"zh-hans": "真人厅"},
        ["2.50", "5.00", "1000.00"],
        True,
        25,
        VIDEO,
    ]
    for language, name in {"zh-hans": "真人厅", "zh-hant": "Studio", "en": "Studio"}.items():
        with translation.override(language):
            assert table.local_name == name
    assert "Studio" in manager.get("/admin/baccarat/table/", {"q": "真人"}).text

    assert submit(manager, url).status_code == 302
    assert AuditEvent.objects.filter(action="table_changed").count() == 1
    blank = dict.fromkeys(["name_zh_hans", "countdown", "video_url", "chips_0", "chips_1", "chips_2"], "")
    submit(manager, url, **blank)
    assert Table.objects.get().appearance == before


def test_a_new_language_gets_a_field_and_an_old_one_keeps_its_name(cast, manager, settings):
    submit(manager, page(cast.signature), name_zh_hant="經典廳")
    settings.LANGUAGES = [("en", "English"), ("ko", "한국어")]
    assert "Name in Korean" in manager.get(page(cast.signature)).text
    submit(manager, page(cast.signature), name_ko="시그니처")
    assert Table.objects.get().names == {"zh-hant": "經典廳", "ko": "시그니처"}


def test_readers_of_a_language_can_tell_tables_apart(cast, manager):
    submit(manager, page(cast.signature), name_zh_hans="经典厅")
    for name in ("经典厅", cast.super_six.name):
        refused = submit(manager, ADD, name="Salon", name_zh_hans=name)
        assert refused.context["form"].errors == {"name_zh_hans": ["Another table has that name."]}


def test_new_limits_must_suit_the_chips_that_staff_chose(cast, manager):
    url = page(cast.signature)
    submit(manager, url, chips_0="1", chips_1="20")
    higher = {"player_minimum": "500", "banker_minimum": "500"}
    refused = submit(manager, url, **higher)
    assert "from $500.00 to $5,000.00. Or empty every box" in refused.context["form"].errors["chips"][0]
    assert form_values(refused).items() >= (higher | {"chips_1": "20.00"}).items()
    assert "$1 · $5 · $100 · $500 · $1,000 · $5,000" in refused.text
    assert submit(manager, url, chips_0="", chips_1="", **higher).status_code == 302


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"chips_3": "lots"}, "chips"),
        ({"chips_0": "-5"}, "chips"),
        ({"chips_0": "0.001"}, "chips"),
        ({"name_zh_hant": "廳" * 61}, "name_zh_hant"),
        ({"video_url": "https://me:secret@video.example.com/whep"}, "video_url"),
        ({"countdown": "on", "betting_seconds": "0"}, "betting_seconds"),
    ],
)
def test_bad_input_is_shown_beside_its_field_and_kept(manager, typed, field):
    refused = submit(manager, ADD, name="Salon", mode="dealer", **typed)
    assert set(refused.context["form"].errors) == {field}
    assert form_values(refused).items() >= typed.items()


@pytest.mark.parametrize("mode", ["private", "shared"])
def test_other_modes_ignore_the_countdown_and_video(manager, mode):
    submit(manager, ADD, name="Salon", mode=mode, countdown="on", video_url="nonsense")
    assert Table.objects.values_list("countdown", "video_url").get() == (False, "")


@pytest.mark.parametrize(
    ("theirs", "label"),
    [
        ({"name_zh_hans": "真人厅"}, "Name in Simplified Chinese"),
        ({"chips_0": "5"}, "Chips"),
        ({"countdown": "on"}, "Countdown"),
        ({"video_url": VIDEO}, "Video address (WHEP)"),
    ],
)
def test_a_stale_form_undoes_none_of_them(cast, manager, theirs, label):
    mine = form_values(manager.get(page(cast.studio))) | {"name": "Renamed"}
    submit(office(cast.second_manager), page(cast.studio), **theirs)
    assert f"since you opened it ({label})" in manager.post(page(cast.studio), mine).text
