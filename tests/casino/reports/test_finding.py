import struct

import pytest
from django.http import QueryDict

from casino.reports import finding, pages
from casino.reports.layout import PLAYER, TEST_PLAYER, Column, Type, amount
from casino.reports.row_filter import RowFilter
from casino.reports.storage import Parts

COLUMNS = [PLAYER, amount("won", ""), Column("average", Type.AMOUNT, ""), TEST_PLAYER]
ROWS = [
    {"player": f"p{n % 11}", "won": n * 37 % 101 - 50, "average": n % 7 or None, "test_player": n % 10 == 0}
    for n in range(230)
]


@pytest.fixture(autouse=True)
def _own_books():
    """These commit nothing."""


@pytest.mark.parametrize("is_released_form", [False, True])
def test_a_stored_report_is_sorted_and_filtered_in_either_form(is_released_form, tmp_path, monkeypatch, db):
    monkeypatch.setattr(pages, "PAGES_PER_BLOCK", 2)
    monkeypatch.setattr(finding, "SORTED_ROWS", 200)
    assert list(pages.keep(tmp_path / "pages", COLUMNS, ROWS)) == ROWS
    data = (tmp_path / "pages").read_bytes()
    if is_released_form:
        data = data[: struct.unpack("<Q", data[-32:-24])[0]]
    stored = pages.Stored(Parts(len(data), lambda start, end: data[start:end]))

    def find(address, page=1):
        found = finding.find(stored, RowFilter(QueryDict(address), COLUMNS).query(), page, ["won"])
        return stored.rows_at(found.places), found

    largest = sorted(ROWS, key=lambda row: -row["won"])
    assert find("sort=-won", 2)[0] == largest[50:100]
    assert find("sort=-won", 99)[0] == largest[150:200]
    assert find("sort=average")[0] == sorted(ROWS, key=lambda row: row["average"] or 99)[:50]
    assert find("play=real", 99)[0] == [row for row in ROWS if not row["test_player"]][200:]

    rows, found = find("player=P1&figure=won&most=-0.10")
    assert rows == [row for row in ROWS if row["player"] == "p1" and row["won"] <= -10]
    assert found.sums[False] == {"won": sum(row["won"] for row in rows if not row["test_player"])}
    assert {row["player"] for row in find("text=p1")[0]} == {"p1", "p10"}
    assert find("player=nobody&sort=won")[0] == []
    assert "least" in RowFilter(QueryDict("figure=won&least=lots"), COLUMNS).errors
