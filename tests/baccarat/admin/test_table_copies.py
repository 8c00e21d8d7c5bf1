import pytest

from baccarat.models import Table
from tests.support.admin import office, submit
from tests.support.lobby import dealer_table, high_limits
from tests.support.tiers import tier

pytestmark = pytest.mark.django_db


def test_a_copy_has_everything_but_the_names_and_the_camera(cast):
    settings = {"countdown": True, "betting_seconds": 22, "differential": 900_00, "chips": [500_00, 2000_00]}
    settings |= {"tier": tier("Gold", 2), "no_opposite_bets": True, "main_bet_required": True}
    own = {"names": {"zh-hans": "贵宾厅"}, "video_url": "https://video.example.com/salon/whep"}
    original, client = dealer_table(cast, "salon", high_limits(), **settings, **own), office(cast.manager)
    url = dict(client.get(f"/admin/baccarat/table/{original.pk}/change/").context["buttons"])["Copy table"]

    assert submit(client, url).status_code == submit(client, url).status_code == 302
    _, copy, third = Table.objects.all()
    assert (copy.name, copy.slug, third.name) == ("Salon 2", "salon-2", "Salon 3")
    assert (copy.mode, copy.names, copy.video_url) == ("dealer", {}, "")
    assert {name: getattr(copy, name) for name in settings} == settings
    assert copy.rule_set.terms == original.rule_set.terms
    for missing in ("0", "x"):
        assert client.get("/admin/baccarat/table/add/", {"copy": missing}).status_code == 404
