import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from baccarat.engine.cards import DECK
from baccarat.engine.notation import UnreadableCardsError, read_card, read_cards

CARDS = ["4s", "Td", "Ah", "Kc"]
card_like = st.text("AaTtKk10459sShHdc♠♦x ,;#\t\r\n\0\ufeff\ufe0f")


def test_every_card_in_every_spelling():
    signs = str.maketrans("shdc", "♠♥♦♣")
    for card in DECK:
        for typed in (card, card.lower(), card.upper(), card.replace("T", "10"), card.translate(signs)):
            assert read_card(f" {typed} ") == card


@pytest.mark.parametrize("token", ["", "A", "1s", "11s", "0s", "sA", "As Kd", "Aſ", "\u212ad", "４s"])
def test_other_tokens_are_no_card(token):
    with pytest.raises(UnreadableCardsError, match="is not a card"):
        read_card(token)


@pytest.mark.parametrize(
    "text",
    [
        "4s Td Ah Kc",
        "4S,10D;ah\tkC",
        "4♠ 10♦ A♥\ufe0f K♣\ufe0e",
        "4s\r\nTd\rAh\n\nKc\n",
        " ,;4s ,\xa0Td;; Ah, Kc,,\n,,,\n",
        "# 9s 9d\n4s Td # first two\nAh Kc#last",
        "\n,,\n# note\nShoe 12,,,\n4s Td Ah Kc",
    ],
)
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [
        ("utf-8", b""),
        ("utf-8", codecs.BOM_UTF8),
        ("utf-16-le", codecs.BOM_UTF16_LE),
        ("utf-16-be", codecs.BOM_UTF16_BE),
    ],
)
def test_typed_and_saved_forms(text, encoding, mark):
    assert read_cards(mark + text.encode(encoding)) == read_cards(text) == CARDS


@pytest.mark.parametrize(
    "title",
    [
        "Cards",
        "Shoe #12",
        "Table 3, the 2nd shoe",
        "Shoe 7 as dealt at 10:15",
        "2026-12-01",
        "card1;card2;card3;card4",
        "Сапог 4",
        "牌靴 4",
    ],
)
def test_a_title_is_skipped(title):
    assert read_cards(f"{title}\n4s Td Ah Kc") == CARDS


@pytest.mark.parametrize(
    ("line", "token"),
    [
        ("4s Kd 5x Kc", "5x"),
        ("4x Kd 5h Kc", "4x"),
        ("4x", "4x"),
        ("1s", "1s"),
        ("Kx Qx", "Kx"),
        ("Kdd", "Kdd"),
        ("4 s", "4"),
        ("\u041ad", "\u041ad"),
        ("4sKd5hKc", "4sKd5hKc"),
        ("AsKxQhJd", "AsKxQhJd"),
        ("4s-Kd-5h", "4s-Kd-5h"),
        ("Round 1: 4s Kd 5h Kc", "Round"),
        ("Player:As", "Player:As"),
        ("oops As", "oops"),
        ("Ace As king", "Ace"),
        ("4x oops", "4x"),
        ("King of hearts", "King"),
    ],
)
def test_a_mistyped_first_line_is_no_title(line, token):
    with pytest.raises(UnreadableCardsError) as refused:
        read_cards(f"{line}\n4s Td Ah Kc")
    assert (refused.value.line, refused.value.token) == (1, token)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("Shoe 1\r\n\r\n4s 5x", "On line 3, '5x' is not a card"),
        ("Shoe 1\nTable 2\n4s", "On line 2, 'Table' is not a card.* put # before a remark"),
        ("4s\nShoe 2\n5s", "On line 2, 'Shoe' is not a card"),
        ("nonsense", "On line 1, 'nonsense' is not a card"),
        ("4s " + "z" * 500, r"On line 1, 'z{30}\.\.\.' is not a card"),
        ("4s \x1b[2J", r"'\\x1b\[2J' is not a card"),
        (b"4s\nKd 5\xa6 9c", "On line 2, '5\ufffd' is not UTF-8"),
        ("Shoe\n4s Kd".encode("utf-16-le"), "On line 1, .* byte-order mark"),
        ("4s Kd".encode("utf-32"), "On line 1, .* is not UTF-8"),
        ("4s\nKd".encode("utf-16")[:-1], "On line 2, 'K\ufffd' is not UTF-8"),
    ],
)
def test_a_refusal_names_the_line_and_token(data, message):
    with pytest.raises(UnreadableCardsError, match=message):
        read_cards(data)


@pytest.mark.parametrize("data", ["", b"", codecs.BOM_UTF8, "# nothing yet\n"])
def test_no_cards(data):
    assert read_cards(data) == []


@given(st.text() | card_like | card_like.map(str.encode) | st.binary() | st.binary().map(b"\xff\xfe".__add__))
def test_the_reader_returns_cards_or_refuses(data):
    try:
        cards, line = read_cards(data), 1
    except UnreadableCardsError as error:
        cards, line = [], error.line
    assert set(cards) <= set(DECK)
    assert line >= 1


@given(st.lists(st.sampled_from(DECK), min_size=1, max_size=4), st.data())
def test_one_slip_never_loses_a_first_line(cards, data):
    line = " ".join(cards)
    place = data.draw(st.integers(0, len(line) - 1))
    slip = data.draw(st.sampled_from(["", *"abcdexyzAKO0159.-'"]))
    mistyped = line[:place] + slip + line[place + data.draw(st.integers(0, 1)) :]
    try:
        count = len(read_cards(f"{mistyped}\nKc"))
    except UnreadableCardsError:
        return
    assert count == len(cards) + 1
