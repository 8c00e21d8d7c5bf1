from fractions import Fraction

import pytest
from django.db import connection

from accounts.models import AuditEvent
from baccarat.engine.rules import PRESETS
from baccarat.models import Round, RuleSet, Table
from baccarat.terms import Terms
from tests.support.admin import form_values, office, submit
from tests.support.cast import play
from tests.support.races import race

ADD = "/admin/baccarat/table/add/"
PREVIEW = "/admin/baccarat/table/preview/"


def page(table):
    return f"/admin/baccarat/table/{table.pk}/change/"


@pytest.fixture
def manager(cast):
    return office(cast.manager)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_fills_the_form(manager, preset):
    filled = form_values(manager.get(PREVIEW, {"preset": preset}))
    rest = {"name": "High Room", "state": "open", "decks": 8, "cut_card": 14}
    assert manager.post(ADD, filled | rest).status_code == 302
    assert Table.objects.get(slug="high-room").rule_set.terms == Terms.preset(preset)


def test_an_edit_makes_a_version_and_leaves_past_rounds(cast, manager):
    play(cast.player, cast.signature, tie="1")
    changes = {"tie_odds": "17/2", "commission": "2.75%", "tie_maximum": "1,000.50", "reason": "Promotion"}
    assert submit(manager, page(cast.signature), **changes).status_code == 302
    rules = Table.objects.get().rule_set
    assert (rules.version, rules.terms.limits["tie"].maximum) == (2, 100050)
    assert rules.terms.rules.commission == Fraction(11, 400)
    assert rules.terms.rules.odds["tie"]["win"] == Fraction(17, 2)
    assert Round.objects.get().rules.version == 1
    assert AuditEvent.objects.get(action="table_changed").reason == "Promotion"
    assert "8.5 to 1" in manager.get(f"/admin/baccarat/ruleset/{rules.pk}/change/").text


def test_closing_a_table_makes_no_version(cast, manager):
    submit(manager, page(cast.super_six), state="closed")
    assert (Table.objects.get().state, RuleSet.objects.count()) == ("closed", 1)


def test_rtp_is_shown_and_follows_the_typing(manager):
    blank = manager.get(ADD)
    assert "98.9421%" in blank.text
    assert "85.6404%" in blank.text
    typed = manager.post(PREVIEW, form_values(blank) | {"tie_odds": "9", "style": "no-commission"})
    assert "95.1560%" in typed.text
    assert "98.5419%" in typed.text
    assert not Table.objects.exists()


def test_refusals_stand_beside_their_fields_and_keep_the_typing(manager):
    typed = {"name": "Salon", "tie_odds": "10", "commission": "0", "player_minimum": "9000", "cut_card": "2"}
    assert set(submit(manager, ADD, **typed).context["form"].errors) == {"cut_card"}
    typed |= {"cut_card": "20", "low_rtp_confirmed": "on"}
    response = submit(manager, ADD, **typed)
    assert set(response.context["form"].errors) == {"tie_offered", "banker_offered", "player_offered"}
    assert "RTP must be below 100%" in response.text
    assert form_values(response).items() >= typed.items()
    assert not Table.objects.exists()


def test_a_low_rtp_is_confirmed_once(manager):
    assert "Confirm that an RTP below 75%" in submit(manager, ADD, name="Mean", tie_odds="5").text
    assert submit(manager, ADD, name="Mean", tie_odds="5", low_rtp_confirmed="on").status_code == 302
    table = Table.objects.get()
    assert submit(manager, page(table), state="closed").status_code == 302
    assert "Confirm that an RTP below 75%" in submit(manager, page(table), tie_odds="4").text


@pytest.mark.parametrize(
    "text", ["1e999999", "1/0", "NaN", "-1", "9" * 5000, "\0"], ids=lambda text: repr(text[:9])
)
def test_hostile_numbers_get_a_message(manager, text):
    names = {"tie_odds", "commission", "player_maximum", "decks", "cut_card", "side_bet_rounds"}
    values = form_values(manager.get(ADD)) | dict.fromkeys(names, text) | {"name": "Salon"}
    assert set(manager.post(ADD, values).context["form"].errors) >= names - {"cut_card"}
    assert manager.post(PREVIEW, values).status_code == 200


def test_a_bet_that_is_not_offered_may_hold_anything(manager):
    assert submit(manager, ADD, name="Salon", tie_offered="", tie_odds="x", tie_minimum="").status_code == 302
    assert "tie" not in Table.objects.get().rule_set.odds


def test_an_empty_form_is_refused(manager):
    assert "at least one bet" in manager.post(ADD, {}).text


def test_a_shared_table_takes_its_settings_and_keeps_its_mode(manager):
    typed = {"mode": "shared", "betting_seconds": "20", "differential": "1,000.50", "squeeze_seconds": "9"}
    assert submit(manager, ADD, name="Hall", **typed).status_code == 302
    table = Table.objects.get()
    assert (table.betting_seconds, table.differential, table.squeeze, table.squeeze_seconds) == (
        20,
        100050,
        True,
        9,
    )
    assert Round.objects.get().status == "open"
    submit(
        manager, page(table), mode="private", state="paused", differential="", squeeze="", squeeze_seconds="x"
    )
    table.refresh_from_db()
    assert (table.mode, table.state, table.differential, table.squeeze) == ("shared", "paused", None, False)
    assert Round.objects.get().status == "void"


@pytest.mark.parametrize(
    ("mode", "refused"),
    [
        ("shared", {"betting_seconds", "differential", "squeeze_seconds"}),
        ("dealer", {"differential"}),
        ("private", set()),
        ("other", {"mode"}),
    ],
)
def test_only_settings_that_the_mode_uses_are_checked(manager, mode, refused):
    typed = {"betting_seconds": "0", "differential": "-1", "squeeze_seconds": "61", "reshuffle": "on"}
    response = submit(manager, ADD, name="Hall", mode=mode, **typed)
    assert set(response.context["form"].errors if response.status_code == 200 else ()) == refused
    assert list(Table.objects.values_list("betting_seconds", "differential")) == (
        [] if refused else [(15, None)]
    )


@pytest.mark.parametrize("theirs", [{"state": "paused"}, {"tie_odds": "9"}])
def test_a_stale_form_is_refused(cast, manager, theirs):
    url = page(cast.signature)
    mine = form_values(manager.get(url)) | {"name": "Renamed"}
    submit(office(cast.second_manager), url, **theirs)
    refused = manager.post(url, mine)
    assert "has changed since you opened it" in refused.text
    assert "has changed since you opened it" in manager.post(url, form_values(refused)).text
    assert form_values(manager.get(url)).items() >= (theirs | {"name": "Signature"}).items()


def test_saving_the_same_form_twice_is_not_stale(cast, manager):
    values = form_values(manager.get(page(cast.signature))) | {"tie_odds": "9"}
    assert [manager.post(page(cast.signature), values).status_code for _ in range(2)] == [302, 302]
    assert RuleSet.objects.count() == 2


def test_only_managers_edit_and_nobody_deletes(cast):
    table, auditor = cast.signature, office(cast.auditor)
    assert "85.6404%" in auditor.get(page(table)).text
    for url in (ADD, PREVIEW, page(table)):
        assert auditor.post(url, {"name": "Mine"}).status_code == 403
    delete = f"/admin/baccarat/table/{table.pk}/delete/"
    assert office(cast.admin).post(delete, {"post": "yes"}).status_code == 403


@pytest.mark.django_db(transaction=True)
def test_a_busy_table_gives_a_message(cast, manager):
    url, other = page(cast.signature), connection.copy()
    other.set_autocommit(False)
    try:
        other.cursor().execute("SELECT * FROM baccarat_table FOR UPDATE")
        response = submit(manager, url, name="Renamed")
    finally:
        other.rollback()
        other.close()
    assert "The casino is busy" in response.text
    assert form_values(response)["name"] == "Renamed"


@pytest.mark.django_db(transaction=True)
def test_a_double_click_adds_one_table(cast, manager):
    values = form_values(manager.get(ADD)) | {"name": "Salon"}
    clients = [office(cast.manager) for _ in range(3)]
    statuses = race(*(lambda client=client: client.post(ADD, values).status_code for client in clients))
    assert sorted(statuses) == [200, 200, 302]


def test_a_name_is_for_one_table_but_twins_from_before_still_save(cast, manager):
    twin = cast.signature
    for url in (ADD, page(twin)):
        refused = submit(manager, url, name=f"{cast.super_six.name.upper()} ", slug="another")
        assert refused.context["form"].errors == {"name": ["Another table has that name."]}
    Table.objects.update(name="Twin")
    assert submit(manager, page(twin), state="closed").status_code == 302


@pytest.mark.django_db(transaction=True)
def test_two_tables_added_together_do_not_share_a_name(cast, manager):
    values = form_values(manager.get(ADD)) | {"name": "Salon"}
    clients = {slug: office(cast.manager) for slug in "ab"}
    race(*(lambda slug=slug: clients[slug].post(ADD, values | {"slug": slug}) for slug in clients))
    assert Table.objects.count() == 1


def test_a_differential_must_admit_the_minimum_bet(cast, manager):
    url, typed = page(cast.main_floor), {"banker_minimum": "25", "differential": "24.99"}
    assert "at least $25.00" in submit(manager, url, **typed).context["form"].errors["differential"][0]
    assert submit(manager, url, **typed | {"differential": "25"}).status_code == 302
    assert "differential" in submit(manager, url, player_minimum="26").context["form"].errors
    Table.objects.update(differential=1)
    assert submit(manager, url, state="closed").status_code == 302


def test_numbers_may_come_from_any_keyboard(manager):
    assert (
        submit(manager, ADD, name="Salon", tie_odds="１７：２", commission="2,75 ％", decks="６").status_code
        == 302
    )
    terms = Table.objects.get().rule_set.terms
    assert (terms.rules.odds["tie"]["win"], terms.rules.commission, terms.plan.decks) == (
        Fraction(17, 2),
        Fraction(11, 400),
        6,
    )
