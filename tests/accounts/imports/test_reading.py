"""Files as people save them give the right values, or an error that names the row."""

import io
import zipfile
from datetime import date, datetime

import pytest
import xlsxwriter

from accounts.core.sheets import workbooks
from accounts.imports.reading import grids, players
from accounts.imports.reading.results import Choices, Player

TODAY = date(2027, 1, 2)
BORN = date(1980, 1, 31)


def read(data, **choices):
    return players.read(data.encode() if isinstance(data, str) else data, Choices(**choices), TODAY)


def column(field, *cells, **choices):
    """Each cell's value, or its error."""
    rows = "".join(f"p{number}\t{cell}\n" for number, cell in enumerate(cells))
    reading = read(f"username\t{field}\n{rows}", **choices)
    found = {each.row: getattr(each, field) for each in reading.players}
    found |= {each.row: each.message for each in reading.errors}
    return [found[row] for row in sorted(found)]


def faults(reading):
    return [(each.row, each.column) for each in reading.errors]


def workbook(write):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "dd/mm/yy"}) as book:
        write(book)
    return file.getvalue()


@pytest.mark.parametrize(
    ("encoding", "separator", "name"),
    [
        ("utf-8-sig", ",", "José Muñoz"),
        ("cp1252", ";", "José Muñoz"),
        ("utf-16", "\t", "陳大文"),
        ("cp950", ",", "陳大文"),
        ("gb18030", "|", "陈大文"),
    ],
)
def test_a_title_empty_rows_odd_headings_and_a_total(encoding, separator, name):
    rows = [
        ["Members, as of 1 January", "", "", "", ""],
        [],
        [" Balance (USD)", "USER NAME", "D.O.B.", "Member No.", "Full name"],
        ['"1.200,50"', "ann", "31.01.1980", '"=""00123"""', name],
        ["", "", "", "", ""],
        ["1.000", "bob", "02.03.1975"],
        ['"2.200,50"', "Total"],
    ]
    reading = read("\r\n".join(map(separator.join, rows)).encode(encoding))
    assert reading.errors == []
    assert reading.players == [
        Player(4, "ann", "", name, BORN, "00123", 1200_50),
        Player(6, "bob", date_of_birth=date(1975, 3, 2), balance=1000_00),
    ]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["王伟", "李娜", "张喆", "陳大文", "劉德華 黃子華"]),
        ("cp950", ["王偉", "李明", "林志玲", "黃秋生", "謝霆鋒 吳美玲"]),
        ("cp1252", ["Zoë", "O´Brien", "Mª Conceição", "Müller Gößling"]),
    ],
)
def test_the_encoding_of_one_or_two_names(encoding, names):
    for name in names:
        (player,) = read(f"username,name\r\nann,{name}\r\n".encode(encoding)).players
        assert player.name == name


def test_an_old_workbook_is_told_from_one_with_a_password():
    container = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504)
    for stream, cause in (("Workbook", "older .xls format"), ("EncryptedPackage", "has a password")):
        assert cause in read(container + stream.encode("utf-16-le")).errors[0].message


def test_money_is_never_taken_from_a_subtotal_or_in_another_unit():
    assert faults(read("username,balance\nann,10\nSubtotal,10\nbob,5\nTotal,15\nEnd,")) == [
        (3, None),
        (5, None),
    ]
    for heading in ("Balance (EUR)", "Balance (cents)", "Balance [bonus]", "Balance (000)"):
        assert faults(read(f"username,{heading}\nann,1050")) == [(1, heading)]
    assert read("username,Balance ($)\nann,1050").total == 1050_00
    assert read("username,Balance (EUR)\nann,1", columns={"Balance (EUR)": "balance"}).total == 1_00


def test_a_member_number_is_stored_as_staff_will_search_for_it():
    assert column("member_number", "\uff2d\uff11\uff12") == ["M12"]


def test_dates():
    spellings = (
        "1980-01-31|1980/1/31 00:00:00|19800131|31-Jan-80|January 31st, 1980|1980年1月31日|29251|1/31/80"
    )
    assert set(column("date_of_birth", *spellings.split("|"))) == {BORN}
    assert column("date_of_birth", "03/04/1980", "13/04/1980")[0] == date(1980, 4, 3)
    assert column("date_of_birth", "03/04/1980", "04/13/1980")[0] == date(1980, 3, 4)
    open_order, either_way = column("date_of_birth", "03/04/1980", "05/05/1980")
    assert "could be 4 March 1980 or 3 April 1980" in open_order
    assert either_way == date(1980, 5, 5)
    assert column("date_of_birth", "03/04/1980", date_orders={"date_of_birth": "mdy"}) == [date(1980, 3, 4)]
    assert "does not fit" in column("date_of_birth", "13/04/1980", "14/04/1980", "04/15/1980")[2]
    assert all("does not fit" in each for each in column("date_of_birth", "13/04/1980", "04/15/1980"))

    of_age, too_young, unborn, *bad = column(
        "date_of_birth", "2009-01-02", "2009-01-03", "2030-01-01", "1980", "1980-02-30", "1980-31-01"
    )
    assert of_age == date(2009, 1, 2)
    assert "under the minimum age of 18" in too_young
    assert "Check the year" in unborn
    assert all("is not a date" in each for each in bad)

    ends = column("excluded_until", "2027-01-02", "2027-01-01", "31-Dec-99", "Permanent", "9999-12-31", "yes")
    assert ends[:5] == [TODAY, None, date(2099, 12, 31), date(2127, 1, 3), date(2127, 1, 3)]
    assert "is not a date" in ends[5]


def test_amounts():
    same = [
        "1200.5",
        "1.2005E+03",
        "$1,200.50",
        "1 200,50",
        "1'200.50",
        "1200.5000",
        "1200.4999999999998",
        "1200.50 USD",
    ]
    assert set(column("balance", *same)) == {1200_50}
    assert column("balance", "", "-", "$ -", "5.5E-17", "1,20,000.00") == [0, 0, 0, 0, 120_000_00]
    assert column("balance", "1.200", "3,50", "7,000") == [1200_00, 3_50, 7_00]
    assert column("balance", "1.200", "3.50", "7,000") == [1_20, 3_50, 7000_00]
    assert column("balance", "1.200", decimal_mark=",") == [1200_00]
    assert "ambiguous" in column("balance", "1.200")[0]
    assert "ambiguous" in column("balance", "1,200", "3.50", "3,50")[0]
    assert all("negative" in each for each in column("balance", "-5", "(5.00)", "$ (5.00)", "5.00-"))
    for cell, cause in {
        "0.125": "finer",
        "€5": "another currency",
        "1.20E+03": "lost",
        "n/a": "not given",
        "#N/A": "error",
    }.items():
        assert cause in column("balance", cell)[0]


def test_every_error_has_its_row_and_column():
    reading = read(
        "username,email,member_number,balance\n"
        "ann,ann@example.com,m1,1\n"
        "ANN,nowhere,M1,lots\n"
        ",,,5\n"
        "two words,,1.23E+15,\n"
        "dee,,,1,200.50\n"
        "nul\x01,,,\n"
    )
    assert faults(reading) == [
        *((3, field) for field in ("email", "balance", "username", "member_number")),
        (4, "username"),
        (5, "username"),
        (5, "member_number"),
        (6, None),
        (7, "username"),
    ]
    assert reading.total == 1_00
    assert faults(read('username,name\nann,"Ann\nbob,Bob\n')) == [(2, None)]
    assert faults(read("username,balance\nann,1\nTotal,2\n")) == [(3, "balance")]
    assert faults(read("username,balance,Balance\nann,1,2\n")) == [(1, "balance")]
    assert [faults(read(text)) for text in ("", "username\n")] == [[(None, None)], [(1, None)]]


def test_unknown_columns_are_mapped_and_none_that_matters_is_dropped_unasked():
    text = "Kunde;Saldo;Banned till;Vorname;Surname;Notes\nann;12,50;2030-01-31;Ann;Lee;likes tea\n"
    assert faults(read(text)) == [(1, "username"), (1, "Saldo"), (1, "Banned till")]
    columns = {
        "kunde": "username",
        "Saldo": "balance",
        "Banned till": "excluded_until",
        "Vorname": "first_name",
    }
    reading = read(text, columns=columns)
    assert reading.players == [
        Player(2, "ann", name="Ann Lee", balance=12_50, excluded_until=date(2030, 1, 31))
    ]
    assert "Columns left out: 'Notes'." in reading.notes
    assert read(text, columns=columns | {"Saldo": ""}).errors == []


def test_a_workbook_is_read_as_it_is_shown():
    def write(book):
        book.add_worksheet("About").write(0, 0, "Exported on Monday")
        sheet = book.add_worksheet("Members")
        sheet.write_row("B3", ["username", "date of birth", "balance", "member number"])
        sheet.write_row("B4", [1001, datetime.combine(BORN, datetime.min.time()), 1200.1 + 0.2 - 1200])
        sheet.write("E4", 123, book.add_format({"num_format": "00000"}))
        sheet.write_row("B5", ["bob", 29251, 1200, "007"])
        sheet.write_row("B6", ["cy", "", 1.234, 12345678901234567])
        sheet.write("B7", "dee")
        sheet.write_formula("D7", "=NA()", None, "#N/A")

    reading = read(workbook(write))
    assert reading.players == [
        Player(4, "1001", "", "", BORN, "00123", 30),
        Player(5, "bob", "", "", BORN, "007", 1200_00),
    ]
    assert faults(reading) == [(6, "balance"), (6, "member_number"), (7, "balance")]

    two = workbook(
        lambda book: [book.add_worksheet(name).write_column("A1", ["username", name]) for name in "ab"]
    )
    assert read(two).questions == ["sheet"]
    assert read(two, sheet="b").players == [Player(2, "b")]


def test_files_past_a_limit_are_refused(monkeypatch):
    def refusal(data):
        (error,) = read(data).errors
        return error.message

    assert "more than 20,000 rows" in refusal("username\n" + "a\n" * (grids.MAX_PLAYERS + 1))
    assert "spans more than" in refusal(workbook(lambda book: book.add_worksheet().write("XFD1000", "x")))
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_MEGABYTES", 1)
    repeated = workbook(lambda book: book.add_worksheet().write_column("A1", ["x" * 30_000] * 100))
    assert "unpacks to more than 1 MB" in refusal(repeated)

    def padded(stated):
        file = io.BytesIO(workbook(lambda book: book.add_worksheet().write_column("A1", ["username", "ann"])))
        with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("xl/padding.xml", b" " * 2**21)
            archive.getinfo("xl/padding.xml").file_size = stated
        return file.getvalue()

    assert "unpacks to more than 1 MB" in refusal(padded(2**21))
    assert "damaged" in refusal(padded(10))
