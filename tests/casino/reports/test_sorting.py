import openpyxl

from accounts.models import Wallet
from tests.casino.reports.libreoffice import sort_descending
from tests.support.cast import play_to


def stakes(workbook):
    """Each line's player, or else its label, and what was staked."""
    _, *lines = openpyxl.load_workbook(workbook, data_only=True)["Sessions"].values
    return [(line[2] or line[0], line[14]) for line in lines]


def test_sorting_a_workbook_in_libreoffice_leaves_its_totals_alone(cast, desk, tmp_path):
    for name, stake in [("ann", "20.00"), ("bo", "10.00"), ("cy", "40.00"), ("tester", "30.00")]:
        player = cast.new_player(name)
        Wallet.objects.filter(pk=player.pk).update(is_test=name == "tester")
        play_to("player", player, cast.signature, banker=stake)
    download = tmp_path / "download.xlsx"
    download.write_bytes(desk.file(format="xlsx"))

    assert stakes(sort_descending(download, "O2")) == [
        ("cy", 40),
        ("tester", 30),
        ("ann", 20),
        ("bo", 10),
        (None, None),
        ("Total", 70),
        ("Test players", 30),
    ]

    # The control: without the empty row, the same sort takes the totals for data.
    book = openpyxl.load_workbook(download)
    book["Sessions"].delete_rows(6)
    book.save(crowded := tmp_path / "crowded.xlsx")
    assert stakes(sort_descending(crowded, "O2"))[0][0] == "Total"
