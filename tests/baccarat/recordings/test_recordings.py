"""The files that `casino replay` reads. The samples are model-made. No test here is allowed a database."""

import csv
import io
import json

import pytest
import xlsxwriter
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from accounts.core.sheets import workbooks
from accounts.core.sheets.errors import UnreadableError
from baccarat.engine.cards import DECK
from baccarat.engine.coup import deal
from baccarat.management.commands import replay
from baccarat.recordings import reading
from tests.baccarat.engine.support import OUTCOME_CARDS

HEADER = "Player 1,Player 2,Player 3,Banker 1,Banker 2,Banker 3\n"
HANDS = "4s,5h,,Kd,Qc,\nKs,9d,,3h,4c,\n"
DEALT = ["4s", "Kd", "5h", "Qc", "Ks", "3h", "9d", "4c"]
OUTCOMES = "1,P,P,B,T,B,B,P,B\n2,T,B,P,P,P,B\n"


def cards_in(data, **options):
    (recording,) = reading.read(data.encode() if isinstance(data, str) else data, **options).recordings
    return recording.cards


def shoes_in(text):
    found = reading.read(text.encode()).recordings
    return {each.shoe: "".join(winner[0].upper() for winner in each.outcomes) for each in found}


def workbook(hidden=(), **sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True, "strings_to_numbers": True}) as book:
        for name, text in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in enumerate(csv.reader(text.splitlines())):
                sheet.write_row(place + 1, 1, row)
            if name in hidden:
                sheet.hide()
    return data.getvalue()


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(data, *arguments):
        (tmp_path / "play").write_bytes(data.encode() if isinstance(data, str) else data)
        out, notes = io.StringIO(), io.StringIO()
        call_command("replay", "play", *arguments, stdout=out, stderr=notes, no_color=True)
        return out.getvalue(), notes.getvalue()

    return run


def test_a_column_for_each_hand_gives_those_hands(run):
    rounds = json.loads(run(HEADER + HANDS, "--json")[0])["rounds"]
    scores = [(each["winner"], each["player_total"], each["banker_total"]) for each in rounds]
    assert scores == [("player", 9, 0), ("player", 9, 7)]


@pytest.mark.parametrize(
    "text",
    [
        *((HEADER + HANDS).replace(",", separator) for separator in (";", "\t", "|", ", ", "，")),
        "sep=;\n" + (HEADER + HANDS).replace(",", ";"),
        "Table 3,,\nCards\n\n" + HEADER + HANDS + ",,,\n",
        HEADER + HANDS.replace("\nKs", "\n" + HEADER + "Ks"),
        "P1,P2,P3,B1,B2,B3\n4s,5h,-,Kd,Qc,N/A\n# a new dealer\nＫｓ,９♦,,3h,4c # slow\n",
        "闲1,闲2,闲3,庄1,庄2,庄3\n" + HANDS,
        "Player,,,Banker,,\n1,2,3,1,2,3\n" + HANDS,
        "Banker,Player\nKd Qc,4s 5h\n3h4c,Ks9d",
        '#,Player cards,Banker cards,Winner\n1,"4s,5h","Kd,Qc",P\n2,Ks-9d,3h/4c,Player',
        "Player 2nd card,Banker 1st card,Player first card,Banker second card\n5h,Kd,4s,Qc\n9d,3h,Ks,4c",
        "Player,P1,P2,B1,B2,Player total\nAnn,4s,5h,Kd,Qc,9\nAnn,Ks,9d,3h,4c,9",
        'Player;Banker;Remarks\n4s 5h;Kd Qc;Ks was bent, torn, replaced\nKs 9d;3h 4c;"two\nlines"',
        "Evening shoe\nRound,Card 1,Card 2,Card 3,Card 4,Notes\n1,4s,Kd,5h,Qc,fine\n2,Ks,3h,9d,4c,",
        "Evening shoe\nTable 3\n1,20:15,4s,Kd,5h,Qc,ok\n2,20:16,Ks,3h,9d,4c,new dealer",
        "Cards\n1,4s,Kd,5h,Qc\n2,Ks,3h,9d,4c",
        "Round,Player,Banker\n#REF!,4s 5h,Kd Qc\n#2,Ks 9d,3h 4c",
        "```\n| Player | Banker |\n| --- | --- |\n| 4s 5h | Kd Qc |\n| Ks 9d | 3h 4c |\n```",
        "Burn,Cards\n7s,4s Kd 5h Qc\n,Ks 3h 9d 4c",
        "Card 2,Card 1,Card 3,Card 4\nKd,4s,5h,Qc\n3h,Ks,9d,4c",
        '"4s","Kd","5h","Qc"\n"Ks","3h","9d","4c"',
        "Player against Banker, all night\n4s Kd 5h Qc Ks\n3h 9d 4c",
        "4s Kd, 5h Qc\nKs 3h, 9d 4c",
        """Player,Banker\n"['4s', '5h']","['Kd', 'Qc']"\n"['Ks', '9d']","['3h', '4c']"\n""",
    ],
)
def test_layouts_of_cards(text):
    assert cards_in(text) == DEALT


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252", "gbk", "big5"])
def test_encodings(encoding):
    title = "Soirée à la table numéro trois" if encoding == "cp1252" else "今天晚上第三台的牌局"
    assert cards_in(f"{title}\n{HEADER}{HANDS}".replace("\n", "\r\n").encode(encoding)) == DEALT


@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_rounds_in_dealing_order_under_alternating_headings_are_read_as_released(separator):
    rounds = [["4s", "Kd", "5h", "Qc"], ["Ks", "2h", "7d", "Ac", "5s"]]  # The last card is Banker's.
    header = "Player 1,Banker 1,Player 2,Banker 2,Player 3,Banker 3\n"
    assert cards_in(header + "\n".join(map(separator.join, rounds))) == rounds[0] + rounds[1]
    for wrong in (separator.join(rounds[1][:4]), "Ks,Kh,2d,7c,,5s"):
        with pytest.raises(UnreadableError, match="drawing rules"):
            cards_in(header + wrong)


def test_a_line_that_names_a_shoe_starts_it():
    assert shoes_in("Shoe 1\nPBB\nP\n\nShoe #2:\nBBPT\n") == {"1": "PBBP", "2": "BBPT"}
    for text in (
        "Shoe 7\n{0}\nShoe 8\n{0}".format(" ".join(DEALT)),
        f"Shoe 7\n{HEADER}{HANDS}Shoe 8\n{HEADER}{HANDS}",
    ):
        found = reading.read(text.encode())
        assert [(each.shoe, each.cards) for each in found.recordings] == [("7", DEALT), ("8", DEALT)]
        assert not found.notes


def test_a_header_alone_is_an_empty_shoe():
    assert cards_in(HEADER) == []


def test_an_encoding_can_be_named(run):
    assert json.loads(run("莊".encode("big5"), "--encoding=big5", "--json")[0])["tallies"]["banker"] == 1
    with pytest.raises(CommandError, match="no encoding called 'runes'"):
        run("4s", "--encoding=runes")


def test_a_file_whose_encoding_is_in_doubt_is_refused_with_the_option_that_names_it(run):
    short = "莊\n閒\n和\n莊".encode("big5")
    for data in (short, bytes(range(256))):
        with pytest.raises(CommandError, match="with --encoding"):
            run(data)
    assert json.loads(run(short, "--encoding=big5", "--json")[0])["tallies"]["rounds"] == 4
    with pytest.raises(CommandError) as refused:
        run("4s 5x")
    assert "--encoding" not in str(refused.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HANDS, "line 1, the cards seem to be one hand's and then the other's; name the columns"),
        ("# " + HEADER + HANDS, "one hand's"),
        ("Jugador,Banca\n4s 5h,Kd Qc", "one hand's"),
        ("Player Banker\n4s 5h Kd Qc", "one hand's"),
        ("4s 5h Kd Qc\n" * 12, "one hand's"),
        ("Hand,Cards\nPlayer,4s 5h\nBanker,Kd Qc", "line 2, the cards are not one whole round"),
        (HEADER + "4s,5h,2c,Kd,Qc,", "line 2, Player has 4s 5h 2c and Banker Kd Qc, which the drawing rules"),
        (HEADER + "4s,5h,,Kd,,", "Banker Kd, which the drawing rules do not give"),
        (HEADER + HANDS + "4s,5x,,Kd,Qc,", "line 4, '5x' is not a card"),
        (HEADER + "4,5,,K,Q,", "line 2, '4' is not a card"),
        (HEADER + "4s,5h,,Kd,Qc,,9s", "'9s' is in column 7, which is not for cards"),
        ("4s Kd 5h Qc late\n" + HEADER + HANDS, "line 1, .* is above the header"),
        ("Player,Banker,Winner\n4s 5h,Kd Qc,B", "given as 'B', but the cards give Player"),
        ("Player,Banker,Winner\n4s 5h,Kd Qc,P\n,,B", "line 3, the winner is 'B', but there are no cards"),
        ('Player,Banker,Notes\n4s 5h,Kd Qc,"oops\nKs 9d,3h 4c,', "line 2, a quotation mark is not closed"),
        ("Round,Player,Banker\n2,4s 5h,Kd Qc\n1,Ks 9d,3h 4c", "oldest first"),
        ("4s,Kd,5h,Qc,5x\nKs,3h,9d,4c", "line 1, '5x' is not a card"),
        ("4s,Kd,5h,Qc,9\nKs,3h,9d,4c", "line 1, '9' is not a card"),
        ("4,Kd,5h,Qc", "'4' is not a card"),
        ("1,P,B,X\n2,B", "line 1, 'X' is not an outcome"),
        ("1,P,B,Bankr\n2,B", "'Bankr' is not an outcome"),
        ("PPBXB\nPB", "line 1, 'PPBXB' is not"),
        ("P\nB\nQ", "line 3, 'Q' is not an outcome"),
        ("P,3\nB,2", "'3' is not an outcome"),
        ("Spiel,Wette,Gewinner\n1,P,B\n2,B,B", "name only that one Winner"),
        ("nonsense", "'nonsense' is not a card"),
    ],
)
def test_what_could_be_misread_is_refused(text, message):
    with pytest.raises(UnreadableError, match=message):
        reading.read(text.encode())


@pytest.mark.parametrize(
    ("text", "shoes"),
    [
        (OUTCOMES, {"1": "PPBTBBPB", "2": "TBPPPB"}),
        ("Results\n" + OUTCOMES, {"1": "PPBTBBPB", "2": "TBPPPB"}),
        ("Shoe,1,2,3,Notes\n7,P,B,T,slow\n8,B,B", {"7": "PBT", "8": "BB"}),
        ("Shoe;Outcomes\n7;PBT\n8;b b", {"7": "PBT", "8": "BB"}),
        ("Shoe 7: P B T\nShoe 8: B B", {"7": "PBT", "8": "BB"}),
        ("Shoe,Coup,Bet,Winner\n7,1,B,Player\n,2,B,Tie\n8,1,P,Banker", {"7": "PT", "8": "B"}),
        ("#N/A,P,B\n2,T,B", {"N/A": "PB", "2": "TB"}),
        ("7,P\n7,T\n8,B", {"7": "PT", "8": "B"}),
        ("1,P\n2,B\n3,T", {"": "PBT"}),
        ("Player\nBanker\nTie", {"": "PBT"}),
        ("Player,Banker,Tie", {"": "PBT"}),
        ("Player,Banker,Winner\n9,0,P\n1,7,B\n4,4,T", {"": "PBT"}),
        ("閒莊和", {"": "PBT"}),
    ],
)
def test_layouts_of_outcomes(text, shoes):
    assert shoes_in(text) == shoes


def test_outcomes_give_the_roads_that_cards_would(run):
    first, second = map(json.loads, run(OUTCOMES, "--json")[0].splitlines())
    with_cards = json.loads(run(" ".join(OUTCOME_CARDS[each] for each in "PPBTBBPB"), "--json")[0])
    assert (first["roads"], first["tallies"]) == (with_cards["roads"], with_cards["tallies"])
    assert (second["shoe"], second["rounds"][0]["winner"], second["rounds"][0]["player"]) == (
        "2",
        "tie",
        None,
    )
    shown = run(OUTCOMES)[0]
    assert "play, shoe 2: 6 rounds, with no cards." in shown
    assert "Naturals" not in shown


def test_a_bet_on_outcomes_is_refused(run):
    with pytest.raises(CommandError, match="a bet needs the cards"):
        run(OUTCOMES, "--bet", "banker=10")


def test_what_was_left_out_or_assumed_is_said(run):
    notes = run("Player,Banker,Remarks\n4s 5h,Kd Qc,fine\n,,misdeal", "--json")[1]
    assert notes == "play: Not read: column 'Remarks'.\nplay: No play on line 3.\n"
    assert "as one shoe" in run("P B B\nT P")[1]


def test_a_workbook():
    data = workbook(["Old"], Cards=HEADER + HANDS, About="Kept by the pit", Roads=OUTCOMES, Old=HANDS)
    found = reading.read(data)
    assert [(each.sheet, each.shoe, each.cards, len(each.outcomes)) for each in found.recordings] == [
        ("Cards", "", DEALT, 0),
        ("Roads", "1", [], 8),
        ("Roads", "2", [], 6),
    ]
    assert found.notes == [
        "Sheet 'About' has no cards or outcomes.",
        "Sheet 'Old' is hidden, and was not read.",
    ]
    with pytest.raises(UnreadableError, match="Sheet 'Cards': On line 3, '5x' is not a card"):
        reading.read(workbook(Cards=HEADER + "4s,5x,,Kd,Qc"))
    with pytest.raises(UnreadableError, match="damaged"):
        reading.read(data[:-100])


def test_one_stray_cell_cannot_fill_the_memory():
    with pytest.raises(UnreadableError, match="spans more than 1,000,000 cells"):
        reading.read(workbook(Cards="4s" + "\n" * 2000 + "," * 600 + "stray"))


@pytest.mark.parametrize(
    ("module", "limit", "data", "message"),
    [
        (replay, "MAX_CARDS", HEADER + HANDS, "more than 0 cards"),
        (replay, "MAX_OUTCOMES", OUTCOMES, "more than 0 outcomes"),
        (replay, "MAX_SHOES", OUTCOMES, "more than 0 shoes"),
        (reading, "MAX_LINES", OUTCOMES, "more than 0 lines"),
        (reading, "MAX_CELLS", OUTCOMES, "more than 0 cells"),
        (workbooks, "MAX_UNPACKED_MEGABYTES", workbook(Roads=OUTCOMES), "more than 0 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("MAX") else "",
)
def test_a_file_past_a_limit_is_refused(run, monkeypatch, module, limit, data, message):
    monkeypatch.setattr(module, limit, 0)
    with pytest.raises(CommandError, match=message):
        run(data)


coups = st.lists(st.lists(st.sampled_from(DECK), min_size=6, max_size=6).map(deal), min_size=1, max_size=4)


def as_sheet(played):
    return HEADER + "".join(
        ",".join([*(*coup.player, "")[:3], *(*coup.banker, "")[:3]]) + "\n" for coup in played
    )


@given(coups, st.data())
def test_hands_read_back_and_one_slip_never_loses_a_card(played, data):
    text, cards = as_sheet(played), [card for coup in played for card in coup.cards]
    assert cards_in(text) == cards
    place = data.draw(st.integers(len(HEADER), len(text) - 1))
    slip = data.draw(st.sampled_from(["", *'xK5,;"\n ']))
    try:
        assert len(cards_in(text[:place] + slip + text[place + data.draw(st.integers(0, 1)) :])) == len(cards)
    except UnreadableError:
        return


@given(
    st.lists(st.sampled_from([*HEADER.split(","), *'PB1#",;\n\n', "4s", "Shoe", "Winner", "Cards", "\x1b"]))
)
def test_any_sheet_is_read_or_refused_in_printable_words(pieces):
    try:
        said = "".join(reading.read(",".join(pieces).encode()).notes)
    except UnreadableError as error:
        said = str(error)
    assert said.isprintable()
