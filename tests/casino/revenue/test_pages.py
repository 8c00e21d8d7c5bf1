from casino.revenue.figures import total
from casino.revenue.models import TaxRate
from casino.revenue.pages import bets, cells
from casino.revenue.scope import GROUPINGS
from tests.casino.revenue.history import FIRST, TODAY, play_three_days
from tests.support.admin import form_values, office

PAGE = "/admin/revenue/"
OF_A_BET = ("turnover", "valid_turnover", "returned", "commission", "house_win")


def pages_from(client, url):
    while url:
        context = client.get(url).context
        yield context
        url = context["pages"]["next"]


def minor_units(shown, name):
    cell = shown[list(cells.HEADINGS).index(name)]
    return int("".join(filter(str.isdigit, cell.text))) * (-1 if cell.is_negative else 1)


def test_every_figure_opens_bets_that_add_up_to_it(db, cast, clock, monkeypatch):
    monkeypatch.setattr(bets, "LINES_ON_A_PAGE", 5)
    monkeypatch.setattr(bets, "BETS_UNDER_A_LINE", 3)
    monkeypatch.setattr(bets, "BETS_ON_A_PAGE", 3)
    play_three_days(cast, clock)
    client = office(cast.manager)
    for by in GROUPINGS:
        context = client.get(PAGE, {"first": FIRST, "by": by, "order": "house_win"}).context
        assert total(row.figures for row in context["rows"]) == context["total"].figures
        worst = context["rows"][0]
        assert worst.figures.house_win == min(row.figures.house_win for row in context["rows"])
        lines = [line for page in pages_from(client, worst.bets_url) for line in page["lines"]]
        assert total(line["line"].figures for line in lines) == worst.figures
    assert client.get(worst.url).context["total"].figures == worst.figures
    assert [[row.name for row in rows] for rows in context["largest"].values()] == [["player1"], ["player2"]]

    lines = [line for page in pages_from(client, context["total"].bets_url) for line in page["lines"]]
    assert (len(lines), sum(bool(line["all_url"]) for line in lines)) == (8, 2)
    for line in lines:
        parts = [page["lines"][0] for page in pages_from(client, line["all_url"])] or [line]
        for name in OF_A_BET:
            added = sum(minor_units(bet["cells"], name) for part in parts for bet in part["bets"])
            assert added == getattr(line["line"].figures, name)

    # Yesterday's only play was at the studio, and the day before that it won 120.00.
    context = client.get(PAGE, {"first": "2031-02-01", "last": "2031-02-01", "by": "table"}).context
    assert not context["is_provisional"]
    assert {row.name: row.before.text[-6:] for row in context["rows"]}["Studio"] == "120.00"
    for wrong in (
        {"first": "soon"},
        {"first": TODAY, "last": FIRST},
        {"player": "no\0body"},
        {"by": "colour"},
    ):
        assert "This cannot be shown" in client.get(PAGE, wrong).text


def test_a_rate_sent_twice_or_from_an_old_form(db, cast):
    client, url = office(cast.finance), PAGE + "tax/"
    new, old = (form_values(client.get(url)) | {"percent": rate, "reason": "Law"} for rate in ("15", "16"))
    assert [client.post(url, new).status_code for _ in range(2)] == [302, 302]
    assert "changed since you opened it" in client.post(url, old).text
    assert TaxRate.objects.get().percent == 15
