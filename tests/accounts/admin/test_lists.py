import pytest

from accounts.admin.common import lists
from accounts.models import User


@pytest.mark.parametrize("recent_ids", [1, 4, 100])
def test_pages_are_the_same_wherever_the_recent_ids_end(db, monkeypatch, recent_ids):
    monkeypatch.setattr(lists, "RECENT_IDS", recent_ids)
    staff = [User.objects.create(username=f"u{n}", role=("dealer", "auditor")[n % 2]) for n in range(10)]
    dealers, expected = User.objects.filter(role="dealer"), staff[::2][::-1]

    assert lists.newest(dealers, 3) == expected[:3]
    last = expected[2].pk
    assert lists.newest(dealers.filter(pk__lt=last), 3, str(last)) == expected[3:]
