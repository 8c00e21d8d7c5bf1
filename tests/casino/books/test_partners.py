"""Two partners in the books, on figures small enough to check by eye."""

from unittest import mock

import pytest
from django.db import transaction

from accounts import cashier
from accounts.controls import approvals
from accounts.identity import players
from casino.books import reconcile
from casino.books.partners import check_partners
from casino.journal.chart import FIRST_CODES
from casino.journal.models import Chart
from casino.revenue import reading
from casino.revenue.models import RevenueMark
from casino.revenue.scope import GROUPINGS, NO_PARTNER, Scope
from casino.seals import keys
from casino.seals.models import Seal
from tests.casino.books.history import deal, tamper
from tests.casino.books.month_end import rows
from tests.casino.packs import support as packs
from tests.casino.packs.support import FIRST, FOURTH, SECOND, THIRD, go_to
from tests.support import floor
from tests.support.admin import form_values, office
from tests.support.partners import PartnerApi, make_partner, make_player, transfer

PLAYER_WINS = "4s Kd 5h Kc"
PAGE = "/admin/journal/partners/"


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path):
    settings.CASINO_HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"


def three_days(cast, clock):
    """The first is sealed as the release before partners did. A stake is carried from the second to the third."""
    go_to(clock, FIRST)
    floor.bet(cast.player, cast.studio, banker="1.00")
    deal(cast, PLAYER_WINS)
    with mock.patch("casino.seals.format.FORMAT", 1):
        go_to(clock, SECOND)
    acme, zenith = make_partner("Acme"), make_partner("Zenith")
    ann, bob = make_player(acme, balance="100.00"), make_player(zenith, balance="50.00")
    tester = make_player(acme, "tester")
    players.flag_test(cast.manager, tester.pk, "QA")
    transfer(tester, "in", "999.00")
    floor.bet(bob.user, cast.studio, player="30.00")
    deal(cast, PLAYER_WINS)
    floor.bet(ann.user, cast.studio, banker="20.00")
    go_to(clock, THIRD)
    deal(cast, PLAYER_WINS)
    transfer(bob, "out", "80.00", "t-9")
    goodwill = cashier.adjust(cast.cashier, bob.pk, 5_00, "Goodwill", "7")
    approvals.approve(cast.finance, approvals.pending("cash", goodwill.pk).pk)
    go_to(clock, FOURTH)
    return acme, zenith


def shown(kind, day, names, **more):
    return [tuple(row[name] for name in names.split()) for row in rows(kind, day, day, **more)]


def test_statements_reports_and_reconciliation(db, cast, clock, subtests):
    acme, zenith = three_days(cast, clock)
    client = PartnerApi(acme)
    assert client.get(f"partner/statement/?from={THIRD}&to={THIRD}").json() == {
        **{"partner": "Acme", "from": str(THIRD), "to": str(THIRD), "currency": "USD", "provisional": False},
        **{
            "opening_owed": "100.00",
            "transfers_in": "0.00",
            "transfers_out": "0.00",
            "net_transfers": "0.00",
        },
        **{"closing_owed": "100.00", "opening_balances": "80.00", "opening_open_stakes": "20.00"},
        **{"adjustments": "0.00", "turnover": "20.00", "returned": "0.00", "house_win": "20.00"},
        **{"closing_open_stakes": "0.00", "closing_balances": "80.00"},
    }
    whole = PartnerApi(zenith).get(f"partner/statement/?from={FIRST}&to={FOURTH}").json()
    assert (whole["closing_owed"], whole["closing_balances"], whole["provisional"]) == (
        "-30.00",
        "5.00",
        True,
    )
    for wrong in ("", f"from={THIRD}&to={FIRST}", "from=0001-01-01&to=0001-01-02", "from=soon&to=later"):
        assert client.get(f"partner/statement/?{wrong}").json()["code"] == "invalid"

    assert shown("partners", FIRST, "partner") == []
    assert shown("journal", SECOND, "account subaccount code debit credit")[-3:] == [
        ("partner_receivable", "Acme", "1200", 100_00, 0),
        ("partner_receivable", "Zenith", "1200", 50_00, 0),
        ("player_liability", None, "2000", 0, 150_00),
    ]
    assert ("cage",) not in shown("journal", SECOND, "account") + shown("journal", THIRD, "account")
    assert shown("cash", THIRD, "tender partner transfer paid_withdrawals transfers_out") == [
        ("partner", "Zenith", "t-9", 80_00, 80_00),
        (None, "Zenith", None, 0, 0),
    ]
    assert ("Zenith", 80_00, 80_00) in shown("wallets", THIRD, "partner withdrawals transfers_out")
    assert ("Zenith", 5_00) in shown("liability", THIRD, "partner balance")
    for kind in ("sessions", "bets"):
        assert shown(kind, FIRST, "partner house_win") == [(None, 1_00)]
        assert ("Zenith", -30_00) in shown(kind, SECOND, "partner house_win")

    finance = office(cast.finance)
    page = finance.get(PAGE, {"first": FIRST, "last": THIRD})
    assert "the house owes the partner <b>$30.00" in page.text
    assert "is out by" not in page.text
    assert finance.get(PAGE, {"partner": "0"}).status_code == 400
    groups = finance.get("/admin/revenue/", {"first": FIRST, "by": "partner"}).context["rows"]
    assert {row.name: row.figures.house_win for row in groups} == {
        "Acme": 20_00,
        "Zenith": -30_00,
        "(no partner)": 1_00,
    }
    for row in groups:
        assert finance.get(row.url).context["total"].figures == row.figures
        assert [line["line"].figures for line in finance.get(row.bets_url).context["lines"]] == [row.figures]

    # Whoever has most of the players is read as the whole floor less the others, with the same figures.
    assert RevenueMark.day() == THIRD
    scopes = [Scope(FIRST, FOURTH, partner=pk) for pk in (NO_PARTNER, acme.pk, zenith.pk)]
    scopes.append(Scope(SECOND, THIRD, table=cast.studio.pk, dealer=cast.dealer.pk, partner=acme.pk))
    listings = {by: reading.Listing(by) for by in GROUPINGS}
    added = [reading.listed(scope, listings) for scope in scopes]
    assert [list(each["day"]) for each in added] == [[FIRST], [THIRD], [SECOND], [THIRD]]
    with mock.patch.object(reading._Source, "_is_most_of_the_floor", True):
        assert [reading.listed(scope, listings) for scope in scopes] == added

    assert reconcile() == []
    for change, named in [
        ("UPDATE partners_transfer SET amount = amount + 1", "does not match its cash movement"),
        ("UPDATE partners_transfer SET balance_after = 1", "does not match its cash movement"),
        ("DELETE FROM partners_transfer WHERE is_test", "has no transfer"),
        ("UPDATE accounts_cashmovement SET tender = 'partner'", "has no transfer"),
        ("UPDATE accounts_user SET partner_id = NULL", "disagree on who their partner is"),
        (
            "UPDATE partners_partnerday SET net = net - 1",
            f"counts 99.99 on {SECOND}, but its transfers come to 100.00",
        ),
    ]:
        with subtests.test(change), transaction.atomic():
            tamper(change)
            found = " ".join(map(str, check_partners()))
            transaction.set_rollback(True)
            assert named in found
    tamper("UPDATE partners_transfer SET amount = amount + 1 WHERE direction = 'out'")
    assert "is out by $0.01" in finance.get(PAGE).text
    assert any(each.subject.startswith("Transfer") for each in reconcile(THIRD))


def test_a_partner_takes_its_own_code_or_that_of_a_chart_older_than_partners(db, cast, clock):
    go_to(clock, FIRST)
    old = {name: code for name, code in FIRST_CODES.items() if name != "partner_receivable"}
    Chart.objects.create(
        first_day=FIRST, gaming_day=FIRST, codes=old, set_by=cast.finance, set_at="2026-07-10 12:00Z"
    )
    acme, zenith = make_partner("Acme"), make_partner("Zenith")
    for partner in (acme, zenith):
        make_player(partner, balance="1.00")
    client, url = office(cast.finance), "/admin/journal/codes/"
    form = form_values(client.get(url)) | {f"partner_receivable:{acme.pk}": "1201", "reason": "Its own"}
    assert client.post(url, form).status_code == 302
    assert shown("journal", FIRST, "subaccount code")[:2] == [("Acme", "1201"), ("Zenith", "1200")]
    assert "Partner receivable: Acme: none → 1201" in client.get(url).text


def test_packs_across_both_formats_of_seal(transactional_db, cast, clock):
    three_days(cast, clock)
    assert [seal.signed.statement.format for seal in Seal.objects.order_by("day")][-3:] == [1, 2, 2]
    with mock.patch("casino.reports.tasks.send_soon"):
        whole, last_day = (packs.make(cast.finance, first, THIRD) for first in (FIRST, THIRD))
    for data in (whole, last_day):
        passed, said = packs.verify(data, "--key", packs.public_key())
        assert passed, said
    files, key = packs.unzip(last_day), keys.current()
    for name, old, new, named in [
        ("journal.csv", b",Zenith,", b",Acme,", "partner_receivable of Zenith adds up to 0.00"),
        ("journal.csv", b",partner_receivable,", b",cage,", "cage adds up to -80.00"),
        (
            "partners.csv",
            b"0.00,20.00,0.00,20.00,0.00,80",
            b"0.00,20.01,0.00,20.00,0.00,80",
            "Acme: turnover adds up to 20.01",
        ),
        (
            "partners.csv",
            b"100.00,0.00,0.00,0.00,100.00",
            b"90.00,0.00,0.00,0.00,90.00",
            "what is owed differs",
        ),
        ("partners.csv", b"Acme", b"Other", "not under the name that was sealed"),
        ("cash.csv", b"t-9,0.00,80.00", b"t-9,0.00,0.00", "transfers_out adds up to 0.00"),
        (f"records/{THIRD}.jsonl", b'"direction":"out"', b'"direction":"in"', "does not match one transfer"),
    ]:
        passed, said = packs.verify(packs.refitted(packs.replaced(files, name, old, new), key))
        assert not passed
        assert named in said, said
