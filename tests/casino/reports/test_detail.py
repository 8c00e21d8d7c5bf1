"""The money of one rich history, as the sessions, bets and cash reports and the SQL views each tell it."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import DatabaseError, connection, transaction

from accounts import cashier
from baccarat.betting import sessions
from baccarat.models import Table
from casino.reports.analysis import schema
from casino.reports.analysis.views import VIEWS
from casino.reports.models import Preference
from tests.casino.books.history import correct, deal, void
from tests.casino.reports.support import DAY, NEXT_DAY, cells
from tests.support import floor
from tests.support.cast import play_to
from tests.support.partners import make_partner
from tests.support.sql import run

PLAYER_WINS, BANKER_WINS, TIE = "4s Kd 5h Kc", "Kh 4d Qh 5d", "4s 4d 5h 5c"


def total(rows, name):
    return sum(Decimal(row[name]) for row in rows)


def test_two_tables_a_hedge_a_push_a_correction_and_voids(cast, desk, clock):
    Table.objects.update(no_opposite_bets=False)
    cast.studio.refresh_from_db()
    floor.bet(cast.player, cast.studio, banker="100.00", player="60.00")
    hedged = deal(cast, PLAYER_WINS)
    play_to("player", cast.player, cast.signature, banker="30.00")
    clock.advance(timedelta(minutes=12))
    floor.bet(cast.player, cast.studio, banker="50.00", tie="10.00")
    tied = deal(cast, TIE)
    floor.bet(cast.player, cast.studio, banker="7.00")
    void(cast, deal(cast, PLAYER_WINS))
    sessions.leave(cast.player, cast.studio)
    clock.advance(timedelta(days=1))

    stay = "table opening_balance house_win other_movements closing_balance minutes_played average_bet end_reason"
    before = desk.rows()
    assert [cells(row, f"{stay} valid_turnover") for row in before] == [
        f"{cast.studio.slug} 1000.00 -40.00 -30.00 1010.00 12 110.00 left 50.00",
        "signature 960.00 30.00 0.00 930.00 0 30.00 idle 30.00",
    ]

    correct(cast, tied, BANKER_WINS)
    void(cast, hedged)
    assert desk.rows() == before
    bets, tallies = desk.rows(DAY, NEXT_DAY, kind="bets"), desk.rows(DAY, NEXT_DAY)
    assert sorted(
        cells(row, "spot stake result returned valid_turnover") for row in bets if row["cause"]
    ) == [
        "banker -100.00 no_win 0.00 -40.00",
        "banker -50.00 push -50.00 0.00",
        "banker 50.00 win 97.50 50.00",
        "player -60.00 win -120.00 0.00",
        "tie -10.00 win -90.00 -10.00",
        "tie 10.00 no_win 0.00 10.00",
    ]
    assert [cells(row, "stake voided_stake") for row in bets if row["result"] == "void"] == ["0.00 7.00"]
    expected = (90, Decimal("-7.50"), 90)
    assert tuple(total(bets, name) for name in ("stake", "house_win", "valid_turnover")) == expected
    assert tuple(total(tallies, name) for name in ("staked", "house_win", "valid_turnover")) == expected
    assert run("SELECT sum(stake), sum(house_win), sum(valid_turnover) FROM analysis.bets") == [expected]


def test_cash_shows_each_movement_as_it_stood_and_semicolons_keep_numbers_and_disarm_text(cast, desk, clock):
    player = cast.new_player("ann", "0")
    cashier.deposit(cast.cashier, player.pk, 500_50, "Cash", "=1+1;2.5")
    paid, declined = (cashier.request_withdrawal(player, amount) for amount in (40_00, 7_25))
    first_day = desk.rows(kind="cash", player="ann")
    clock.advance(timedelta(days=1))
    cashier.pay(cast.cashier, paid.pk, "Cheque 9")
    cashier.decline(cast.cashier, declined.pk, "No")

    assert desk.rows(kind="cash", player="ann") == first_day
    assert [row["status"] for row in first_day] == ["done", "pending", "pending"]
    for period in ([DAY], [NEXT_DAY], [DAY, NEXT_DAY]):
        cash, wallets = (desk.rows(*period, kind=kind, player="ann") for kind in ("cash", "wallets"))
        for name in ("deposits", "withdrawals"):
            assert total(cash, name) == total(wallets, name)
    assert [cells(row, "kind amount status") for row in cash] == [
        "deposit 500.50 done",
        "withdrawal 40.00 done",
        "withdrawal 7.25 declined",
    ]

    both_days = desk.file(DAY, NEXT_DAY, kind="cash", player="ann", csv_style="semicolon")
    assert both_days.startswith(b"\xef\xbb\xbfgaming_day;player;")
    assert b""";500,50;done;"'=1+1;2.5";""" in both_days
    assert b";0,00;-7,25;" in desk.file(NEXT_DAY, kind="cash", csv_style="semicolon")


def test_the_form_remembers_a_style_and_a_manager_gets_only_revenue(cast, desk, client, api):
    add = "/admin/reports/report/add/"
    form = {"kind": "sessions", "first_day": DAY, "last_day": DAY, "format": "csv", "csv_style": "semicolon"}
    client.force_login(cast.finance)
    client.post(add, form)
    tallies = desk.ask()
    assert desk.state(tallies)["csv_style"] == "comma"
    assert client.get(add).context["form"]["csv_style"].value() == "semicolon"

    client.force_login(cast.manager)
    assert client.get(add).context["form"]["csv_style"].value() == "comma"
    assert client.post(add, form).status_code == 403
    assert client.post(add, form | {"kind": "revenue", "format": "xlsx"}).status_code == 302
    assert Preference.objects.count() == 1
    manager = api(cast.manager)
    [own] = manager.get("reports/").json()["results"]
    assert (own["kind"], own["group_by"], own["from"]) == ("revenue", "day", DAY)
    assert manager.get(f"reports/{tallies}/").status_code == 403


def test_an_analyst_reads_only_the_views_and_they_stand_aside_for_a_migration(cast):
    play_to("banker", cast.player, cast.signature, banker="10.00")
    floor.bet(cast.player, cast.studio, banker="5.00")

    make_partner()

    def refused(sql, why):
        with pytest.raises(DatabaseError, match=why), transaction.atomic():
            run(sql)

    with transaction.atomic():
        run("CREATE ROLE analyst; CREATE VIEW analysis.mine AS SELECT sum(house_win) FROM analysis.bets")
        schema.grant("analyst")
        for role, why in [("nobody", "no database role"), (connection.settings_dict["USER"], "own tables")]:
            with pytest.raises(schema.CannotGrant, match=why):
                schema.grant(role)

        alter = "ALTER TABLE baccarat_table ALTER name TYPE varchar(61)"
        refused(alter, "used by a view")
        schema.stand_aside(plan=["a migration"])
        run(alter)
        refused("SELECT * FROM analysis.bets", "being upgraded")
        schema.install()

        run("SET LOCAL ROLE analyst")
        assert run("SELECT * FROM analysis.mine") == [(Decimal("-9.50"),)]
        assert run("SELECT status FROM analysis.rounds") == [("settled",)]
        for name in VIEWS:
            assert run(f"SELECT * FROM analysis.{name}")
            refused(f"DELETE FROM analysis.{name}", "cannot delete|permission denied")
        refused("SELECT * FROM baccarat_shoeseed", "permission denied")
        run("RESET ROLE")
        read = run(
            "SELECT table_name, column_name FROM information_schema.view_column_usage WHERE view_schema = 'analysis'"
        )
        assert {column for table, column in read if table == "accounts_user"} == {"id", "username"}
        assert not [table for table, _ in read if "shoe" in table or "audit" in table]
        transaction.set_rollback(True)
