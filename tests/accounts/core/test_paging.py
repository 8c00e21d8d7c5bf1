"""One mechanism pages the site, the API and the back office."""

from base64 import b64encode
from urllib.parse import parse_qs, urlsplit

import pytest

from accounts import cashier
from accounts.core import paging
from accounts.models import User
from tests.support.admin import office


@pytest.mark.parametrize("recent_ids", [1, 4, 100])
def test_pages_are_the_same_wherever_the_recent_ids_end(db, monkeypatch, recent_ids):
    monkeypatch.setattr(paging, "RECENT_IDS", recent_ids)
    staff = [User.objects.create(username=f"u{n}", role=("dealer", "auditor")[n % 2]) for n in range(10)]
    dealers, expected = User.objects.filter(role="dealer"), staff[::2][::-1]

    assert paging.read(dealers, "-pk", 3, any_filter=True) == (expected[:3], expected[2].pk)
    assert paging.read(dealers, "-pk", 3, expected[2].pk, any_filter=True) == (expected[3:], None)


def test_older_and_newer_lead_back_to_the_same_page(db):
    e, d, c, b, a = (User.objects.create(username=name) for name in "edcba")

    def page(**query):
        return paging.page(User.objects.all(), "pk", {name: str(user.pk) for name, user in query.items()}, 2)

    assert page() == page(after=c) == ([a, b], None, b.pk)
    assert page(before=b) == page(after=e) == ([c, d], c.pk, d.pk)
    assert page(before=d) == ([e], e.pk, None)
    assert page(before=e) == page(after=a) == ([], None, None)


def test_cursors_keep_their_released_form(cast, api):
    oldest, middle, _ = (cashier.request_withdrawal(cast.player, 100).pk for _ in range(3))
    caller, released = api(cast.player), b64encode(f"p={middle}".encode()).decode()

    first = caller.get("withdrawals/", page_size=2).json()
    assert parse_qs(urlsplit(first["next"]).query) == {"cursor": [released], "page_size": ["2"]}
    rest = caller.get("withdrawals/", cursor=released, page_size=1).json()
    assert ([row["id"] for row in rest["results"]], rest["next"]) == ([oldest], None)


@pytest.mark.parametrize("others", [{}, {"day": "soon"}, {"q": "25:00"}])
@pytest.mark.parametrize("position", ["x", "", "9" * 30])
def test_a_bad_position_in_the_back_office_is_no_fault(cast, position, others):
    answer = office(cast.admin).get("/admin/accounts/entry/", {"pk__lt": position} | others, follow=True)
    assert answer.status_code == 200
