import csv
import io
from datetime import UTC, date, datetime, timedelta

import pytest

from accounts import cashier, ledger
from accounts.calendar import days
from accounts.core.refusals import Refusal
from accounts.core.sql.batch import Batch
from accounts.ledger import statement
from accounts.models import Entry
from tests.support.api import refusal
from tests.support.cast import play_to

SECOND = {"from": "2040-03-02", "to": "2040-03-02"}


@pytest.fixture
def player(cast, clock):
    """1,000 in on 1 March; 100 staked, 195 paid and 5 in on the 2nd; 1 in on the 3rd."""
    clock.set(datetime(2040, 3, 2, 5, 0, tzinfo=UTC))  # Before the cut-off.
    player = cast.player
    clock.advance(timedelta(hours=2))
    play_to("banker", player, cast.signature, banker="100")
    for amount in (500, 100):
        cashier.deposit(cast.cashier, player.pk, amount, "Top-up", "R1")
        clock.advance(timedelta(days=1))
    cast.new_player("other")
    return player


def rows(pieces):
    return list(csv.DictReader(io.StringIO("".join(pieces))))


def test_balances_open_and_close_any_range(player, api):
    caller = api(player)
    for query, expected in [
        ({}, ("0.00", "1101.00", 5)),
        (SECOND, ("1000.00", "1100.00", 3)),
        ({"from": "2040-03-03"}, ("1100.00", "1101.00", 1)),
        ({"from": "9999-12-31"}, ("1101.00", "1101.00", 0)),
        ({"to": "0001-01-01"}, ("0.00", "0.00", 0)),
    ]:
        found = caller.get("statement/", **query).json()
        assert (found["opening_balance"], found["closing_balance"], len(found["results"])) == expected
    first = caller.get("statement/", page_size=2, **SECOND).json()
    rest = caller.client.get(first["next"]).json()
    assert [(entry["kind"], entry["amount"]) for entry in first["results"] + rest["results"]] == [
        ("stake", "-100.00"),
        ("payout", "195.00"),
        ("deposit", "5.00"),
    ]
    assert (rest["opening_balance"], rest["next"]) == ("1000.00", None)
    assert refusal(caller.get("statement/", to="soon")) == "invalid"


def test_the_page_and_its_download_agree(player, client, monkeypatch):
    monkeypatch.setattr(statement, "ROWS_PER_READ", 2)
    client.force_login(player)
    page = client.get("/wallet/", SECOND)
    assert [entry.amount for entry in page.context["page"].rows] == [500, 19500, -10000]
    assert "<dd>$1,000.00</dd>" in page.text
    assert "<dd>$1,100.00</dd>" in page.text
    assert page.text.count('value="2040-03-02"') == 2  # The boxes that Download CSV sends.
    download = client.get("/wallet/statement.csv", SECOND)
    lines = rows(piece.decode() for piece in download.streaming_content)
    assert [(line["entry"], line["kind"], line["amount"], line["balance"]) for line in lines] == [
        ("", "opening", "", "1000.00"),
        ("2", "stake", "-100.00", "900.00"),
        ("3", "payout", "195.00", "1095.00"),
        ("4", "deposit", "5.00", "1100.00"),
        ("", "closing", "", "1100.00"),
    ]
    for path in ("/wallet/", "/wallet/statement.csv"):
        assert client.get(path, {"from": "2040-03-02", "to": "2040-03-01"}).status_code == 400


def test_a_download_adds_up_though_money_moves_meanwhile(cast):
    pieces = statement.as_csv(statement.of(cast.player, cast.player.pk))
    head = next(pieces)
    cashier.deposit(cast.cashier, cast.player.pk, 500, "Top-up", "R1")
    assert [line["balance"] for line in rows([head, *pieces])] == ["0.00", "1000.00", "1000.00"]


def test_a_spreadsheet_runs_nothing_and_garbles_nothing(cast):
    wallet, batch = ledger.lock(cast.player.pk), Batch()
    ledger.post(batch, wallet, days.enter(), Entry.Kind.STAKE, -1, '=1+1,"é"', is_test=False, bet_id=1)
    batch.write()
    text = "".join(statement.as_csv(statement.of(cast.player, cast.player.pk)))
    assert text.startswith("\ufeffentry,")
    assert rows([text])[-2]["description"] == '\'=1+1,"é"'


def test_only_staff_who_see_the_ledger_read_another_wallet(cast, client):
    assert statement.of(cast.finance, cast.player.pk).closing == 100_000
    for reader, subject, code in [
        (cast.rival, cast.player, "forbidden"),
        (cast.dealer, cast.player, "forbidden"),
        (cast.finance, cast.finance, "forbidden"),
        (cast.finance, cast.dealer, "not_found"),
    ]:
        with pytest.raises(Refusal) as refused:
            statement.of(reader, subject.pk)
        assert refused.value.code == code
    assert client.get("/wallet/statement.csv").url.startswith("/accounts/login/")


def test_the_search_for_a_days_last_entry_agrees_with_reading_them_all(cast, clock):
    player, first_day = cast.new_player("saver", funds="0"), days.today()
    assert statement.last_entry_by(player.pk, first_day) == (0, 0)
    for day, count in enumerate((1, 0, 0, 5, 2, 1, 0, 4)):
        for number in range(count):
            cashier.deposit(cast.cashier, player.pk, 100, "Top-up", f"{day}-{number}")
        clock.advance(timedelta(days=1))
    entries = list(Entry.objects.order_by("sequence").values_list("gaming_day", "sequence", "balance_after"))
    for day in (date.min, *(first_day + timedelta(days=offset) for offset in range(-1, 10)), date.max):
        up_to = [(0, 0), *(entry[1:] for entry in entries if entry[0] <= day)]
        before = [(0, 0), *(entry[1:] for entry in entries if entry[0] < day)]
        assert statement.last_entry_by(player.pk, day) == up_to[-1]
        assert statement.last_entry_before(player.pk, day) == before[-1]
