import codecs
import re
from datetime import date, datetime

import pytest

from accounts.calendar.house import adopt_settings
from accounts.models import User
from baccarat.engine.spots import SPOTS
from baccarat.play import voiding
from casino.reports.tasks import make_report
from casino.reports.writers import xlsx
from tests.casino.reports.support import DAY, records
from tests.support.cast import play_to
from tests.support.floor import in_play

COLUMNS = (
    "gaming_day,session,player,table,rules,started_at,ended_at,rounds,banker_wins,player_wins,ties,"
    "banker_pairs,player_pairs,naturals,staked,returned,commission,house_win,theoretical_win,currency,"
    "rules_versions,row_type,test_player,pushes,voids,"
) + ",".join(f"staked_{spot}" for spot in SPOTS)
LATER = (
    "cause,corrections,opening_balance,closing_balance,minutes_played,average_bet,valid_turnover,end_reason,"
    "other_movements,partner"
)
HEADER = COLUMNS.replace("staked_small", f"staked_small,{LATER}")


def test_an_empty_period_gives_valid_files(desk):
    assert desk.file() == f"{HEADER}\r\n".encode()
    [total] = records(desk.workbook()["Sessions"])
    assert (total["gaming_day"], total["rounds"], total["house_win"]) == ("Total", 0, 0)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-2", "@SUM(A1)", "\t=1", "\r=1"])
def test_text_stays_text_and_a_loss_stays_a_number(cast, desk, name):
    play_to("banker", cast.player, cast.signature, banker="79.62")
    User.objects.filter(pk=cast.player.pk).update(username=name)
    [row] = desk.rows()
    assert (row["player"], row["house_win"]) == (f"'{name}", "-75.63")
    sheet = desk.workbook(values=False)["Sessions"]
    assert (sheet["C2"].data_type, sheet["C2"].value.replace("_x000D_", "\r")) == ("s", name)
    assert (sheet["R2"].data_type, sheet["R2"].value, sheet["R2"].number_format) == ("n", -75.63, "#,##0.00")


def test_other_letters_get_the_mark_that_excel_needs(cast, desk):
    play_to("player", cast.new_player("Zoë李"), cast.signature, banker="1.00")
    assert desk.file().startswith(codecs.BOM_UTF8 + b"gaming_day,")
    assert desk.rows()[0]["player"] == "Zoë李"


def test_times_are_in_the_casinos_zone(cast, desk, settings):
    settings.TIME_ZONE = "Asia/Macau"
    adopt_settings()
    play_to("player", cast.player, cast.signature, banker="1.00")
    started = desk.rows()[0]["started_at"]
    assert (started[:16], started[-6:]) == (f"{DAY}T20:00", "+08:00")
    book = desk.workbook()
    row = records(book["Sessions"])[0]
    assert row["started_at"] == datetime.fromisoformat(started).replace(tzinfo=None)
    assert book["Sessions"]["F2"].number_format == 'yyyy-mm-dd hh:mm:ss" CST"'
    assert row["gaming_day"].date() == date.fromisoformat(DAY)
    assert dict(book["About"].values)["Time zone"] == "Asia/Macau"


def test_every_time_on_a_reports_page_names_its_zone(cast, desk, settings, client):
    settings.TIME_ZONE = "Europe/Malta"
    adopt_settings()
    play_to("player", cast.player, cast.signature, banker="1.00")
    make_report(pk := desk.ask())
    client.force_login(cast.finance)
    text = re.sub("<[^>]*>", " ", client.get(f"/admin/reports/report/{pk}/change/").text)
    assert re.findall(r"\d\d:\d\d[:\d]*,?\s*(\S*)", text) == ["Europe/Malta", "CEST", "CEST"]


def test_rows_that_overflow_a_sheet_go_on_in_the_next(cast, desk, monkeypatch):
    monkeypatch.setattr(xlsx, "ROWS_PER_SHEET", 2)
    for number in range(1, 4):
        play_to("player", cast.new_player(f"p{number}"), cast.signature, banker=f"{number}.10")
    book = desk.workbook()
    assert book.sheetnames == ["Sessions", "Sessions 2", "About"]
    lines = records(book["Sessions"]) + records(book["Sessions 2"])
    assert [line["staked"] for line in lines] == [1.1, 2.1, 3.1, 6.3]
    assert desk.workbook(values=False)["Sessions 2"]["O4"].value == (
        '=SUMIF(Sessions!$W$1:$W$3,"no",Sessions!$O$1:$O$3)'
        "+SUMIF('Sessions 2'!$W$1:$W$2,\"no\",'Sessions 2'!$O$1:$O$2)"
    )


def test_the_workbook_explains_itself(cast, desk):
    about = dict(desk.workbook(table=cast.signature.slug)["About"].values)
    assert (about["Gaming days"], about["Table"], about["Player"]) == (DAY, "signature", "All players")
    assert about["Made at"].startswith(f"{DAY} 12:00")
    assert all(about[name] for name in HEADER.split(","))


def test_a_balance_is_totalled_on_one_day_and_a_flow_over_all(cast, desk):
    play_to("player", cast.player, cast.signature, banker="1.00")
    total = records(desk.workbook("2026-07-01", DAY, kind="wallets", values=False)["Wallets"])[-1]
    assert total["closing"] == (
        '=SUMIFS(Wallets!$J$1:$J$2,Wallets!$N$1:$N$2,"no",Wallets!$A$1:$A$2,DATE(2026,7,10))'
    )
    assert total["stakes"] == '=SUMIF(Wallets!$N$1:$N$2,"no",Wallets!$F$1:$F$2)'


@pytest.mark.parametrize("reason", ['=HYPERLINK("x")', "<r>a & b</r>"])
def test_a_reason_stays_text(cast, desk, reason):
    voiding.void(cast.manager, in_play(cast.main_floor).pk, reason)
    assert desk.rows(kind="exceptions")[0]["reason"] == ("'" if reason[0] == "=" else "") + reason
    cell = desk.workbook(kind="exceptions", values=False)["Exceptions"]["H2"]
    assert (cell.data_type, cell.value) == ("s", reason)
