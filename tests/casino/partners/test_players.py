import json
from datetime import timedelta
from urllib.parse import quote

import pytest
from django.utils import timezone

from accounts.calendar import days
from accounts.identity import closing, erasure, export
from accounts.models import AuditEvent, User
from casino.partners.models import PartnerPlayer
from tests.support import floor
from tests.support.api import refusal
from tests.support.partners import PartnerApi, make_partner, make_player, transfer


@pytest.fixture
def acme(cast):
    return PartnerApi(cast.partner)


def put(api, external_id="ext-1", born="1980-01-31"):
    return api.send("put", f"partner/players/{quote(external_id)}/", {"date_of_birth": born})


def test_a_partner_makes_reads_and_corrects_only_its_own_players(cast, acme):
    made, again = put(acme), put(acme)
    assert (made.status_code, again.status_code) == (201, 200)
    assert made.json() == again.json() == acme.get("partner/players/ext-1/").json()
    assert (made.json()["balance"], made.json()["status"]) == ("0.00", "active")

    rival = PartnerApi(make_partner())
    assert refusal(rival.get("partner/players/ext-1/")) == "not_found"
    odd = ["EXT-1", "陈 大文", "a@b.example", "auth0|5?#%", "x" * 128]
    answers = [put(rival), *(put(acme, each) for each in odd)]
    assert [each.json()["external_id"] for each in answers] == ["ext-1", *odd]
    assert len({each.json()["username"] for each in [made, *answers]}) == 7
    for bad in ("x" * 129, " ext-1", "a\0b"):
        assert refusal(put(acme, bad)) == "invalid"
        assert refusal(acme.get(f"partner/players/{quote(bad)}/")) == "not_found"

    child = str(timezone.localdate() - timedelta(days=17 * 365))
    for external_id in ("child", "ext-1"):
        assert put(acme, external_id, child).json()["field"] == "date_of_birth"
    assert put(acme, born="1979-12-31").json()["date_of_birth"] == "1979-12-31"
    assert User.objects.filter(partner_id=cast.partner.pk).count() == 6
    logged = str(list(AuditEvent.objects.values()))
    assert "partner_player_changed" in logged
    assert "ext-1" not in logged
    assert "1979-12" not in logged

    floor.bet(make_player(cast.partner, balance="10").user, cast.main_floor, banker="10")
    assert acme.get("partner/players/ext-1/").json()["has_open_bets"] is True


def test_limits_and_exclusions_are_passed_on_but_never_cut_short(cast, acme, clock):
    put(acme)
    limits, exclusions = "partner/players/ext-1/limits/", "partner/players/ext-1/exclusions/"
    acme.send("put", limits, {"daily_loss": "50.00"})
    assert acme.send("put", limits, {"daily_loss": "80.00"}).json()["in_force"] == {"daily_loss": "50.00"}
    assert refusal(acme.post(f"{limits}daily_loss/confirm/")) == "cooling_off"
    clock.set(days.now() + timedelta(hours=25))
    assert acme.post(f"{limits}daily_loss/confirm/").json()["in_force"] == {"daily_loss": "80.00"}

    for bad in ({}, {"days": 0}, {"until": "2001-01-01T00:00Z"}, {"days": 1, "until": "2999-01-01T00:00Z"}):
        assert refusal(acme.post(exclusions, bad)) == "invalid"
    assert acme.post(exclusions, {"days": 7}).json()["kind"] == "time_out"
    longer = acme.post(exclusions, {"days": 90}).json()
    assert acme.post(exclusions, {"days": 1}).json() == longer
    shown = acme.get("partner/players/ext-1/").json()
    assert (shown["status"], shown["excluded_until"]) == ("exclusion", longer["until"])
    for _ in range(2):
        assert acme.post(exclusions, {"until": "9999-12-31T00:00Z"}).status_code == 201
    assert (
        AuditEvent.objects.filter(action="exclusion_started", reason="Passed on by Main Street").count() == 2
    )


def test_erasure_forgets_the_external_id_but_does_not_end_an_exclusion(cast, acme, clock):
    player = cast.partner_player
    transfer(player, "in", "5", "t-1")
    transfer(player, "out", "5")
    exported = json.loads("".join(export.own(player.user)))
    assert exported["partner"] == [{"external_id": "ext-1", "name": "Main Street"}]
    acme.post("partner/players/ext-1/exclusions/", {"days": 200})
    closing.close(cast.compliance, player.pk, "Asked")
    erasure.erase(cast.compliance, player.pk, "Asked")

    assert not PartnerPlayer.objects.filter(external_id__contains="ext-1").exists()
    assert refusal(put(acme)) == "player_blocked"
    repeat = {"id": "t-1", "player": "ext-1", "direction": "in", "amount": "5"}
    assert acme.post("partner/transfers/", repeat).headers["Idempotent-Replayed"] == "true"
    clock.set(days.now() + timedelta(days=201))
    assert put(acme).status_code == 201
