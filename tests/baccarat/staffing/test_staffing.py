"""Named shifts, and signing on."""

from datetime import UTC, date, datetime, time, timedelta

from accounts.calendar import days
from accounts.models import AuditEvent
from baccarat.models import ShiftPlan, SignOn
from baccarat.play import dealer
from baccarat.staffing import shifts, sign_ons
from baccarat.staffing.shifts import Shift
from baccarat.terms import Terms
from tests.support import sql
from tests.support.admin import form_values, office, submit
from tests.support.floor import NATURAL, closed

SHIFTS = "/admin/floor/shifts/"


def test_new_shifts_begin_tomorrow_and_sql_agrees_through_a_change_of_the_clocks(cast, clock, settings):
    clock.set(datetime(2026, 10, 23, 12, tzinfo=UTC))
    manager = office(cast.manager)
    stale = form_values(manager.get(SHIFTS)) | {"name1": "Morning", "reason": "Late"}
    for mistake, answer in [
        ({"name2": "day"}, "same name"),
        ({"start2": "06:00"}, "same time"),
        ({"name4": "Extra"}, "Give the time"),
        ({"name1": "", "name2": "", "name3": ""}, "from 1 to 6"),
        ({}, "already planned"),
    ]:
        assert answer in submit(manager, SHIFTS, reason="Rota", **mistake).text
    submit(
        manager, SHIFTS, name1="Sun", start1="09:00", name2="Moon's", start2="01:30", name3="", reason="Rota"
    )
    assert "has changed since" in manager.post(SHIFTS, stale).text
    assert ShiftPlan.objects.get().first_day == date(2026, 10, 24)
    assert shifts.on(date(2026, 10, 24)) == [Shift("Sun", time(9)), Shift("Moon's", time(1, 30))]

    settings.TIME_ZONE = "Europe/London"
    instants = [days.start_of(date(2026, 10, 23)) + timedelta(minutes=30 * step) for step in range(100)]
    names = [shifts.at(each).name for each in instants]
    assert names[:48] == ["Day"] * 16 + ["Swing"] * 16 + ["Night"] * 16
    # 01:30 comes twice, and the half hour between goes by the wall clock.
    assert names[48:] == ["Moon's"] * 6 + ["Sun"] * 33 + ["Moon's", "Sun"] + ["Moon's"] * 11
    rows = ", ".join(f"('{each}'::timestamptz, '{days.day_of(each)}'::date)" for each in instants)
    query = f"SELECT {shifts.name_sql('t.at', 't.day')} FROM (VALUES {rows}) t (at, day)"
    assert [name for (name,) in sql.run(query)] == names


def test_the_floor_knows_who_deals_whether_or_not_they_sign_on(cast, api, clock):
    manager, table = office(cast.manager), cast.studio
    other = cast.new_table("other", Terms.preset("commission"), mode="dealer")

    def card():
        shown = manager.get("/admin/floor/refresh/").context["table_statuses"]
        (each,) = (each for each in shown if each.table == table)
        return each.sign_on and each.sign_on.dealer, each.dealing

    dealer.submit_cards(cast.dealer, closed(cast).pk, NATURAL)
    assert card() == (None, cast.dealer)
    clock.advance(timedelta(minutes=11))
    assert card() == (None, None)

    first, again = (api(cast.dealer).post("tables/studio/sign-on/").json() for _ in range(2))
    assert first == again
    assert (first["dealer"], first["shift"]) == ("dealer", shifts.at(days.now()).name)
    assert card() == (cast.dealer, None)

    sign_ons.sign_on(cast.admin, table)
    assert api(cast.dealer).post("tables/studio/sign-off/").status_code == 204  # Already relieved.
    round = dealer.submit_cards(cast.dealer, closed(cast).pk, NATURAL)
    assert (round.dealer, card()) == (cast.dealer, (cast.admin, cast.dealer))

    moved = sign_ons.sign_on(cast.admin, other)
    submit(manager, f"/admin/baccarat/signon/{moved.pk}/sign_off/", reason="Went home")
    assert not SignOn.objects.filter(ended_at=None).exists()
    reasons = (
        AuditEvent.objects.filter(action="dealer_signed_off").order_by("pk").values_list("reason", flat=True)
    )
    assert list(reasons) == ["Relieved", "Moved to Other", "Went home"]
    assert api(cast.dealer).post(f"tables/{cast.signature.slug}/sign-on/").json()["code"] == "wrong_mode"
