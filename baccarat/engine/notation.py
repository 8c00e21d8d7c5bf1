"""Reads cards as people type them and as their editors save them."""

import codecs
import re

from baccarat.engine.cards import DECK, SUIT_SIGNS, Card
from baccarat.engine.messages import Code, EngineError

# Phones put one of these after a suit sign, to choose its plain or emoji look.
_GLYPH_CHOICES = ("", "\ufe0e", "\ufe0f")
_SPELLINGS: dict[str, Card] = {
    rank + suit: card
    for card in DECK
    for rank in (card[0], card[0].lower(), card[0].replace("T", "10"))
    for suit in (card[1], card[1].upper(), *(SUIT_SIGNS[card[1]] + look for look in _GLYPH_CHOICES))
}
_TOKEN = re.compile(r"[^\s,;]+")
_SHOWN_CHARACTERS = 30

_CARD = r"(?:10|[2-9atjqk])[shdc♠♥♦♣]"
_CARD_OR_TYPO = re.compile(rf"(?<!\w)(?:(?:{_CARD})+|(?:10|[2-9])[a-z])(?!\w)", re.IGNORECASE)
_CARD_OR_ITS_NAME = re.compile(
    r"\b(?:ace|two|three|four|five|six|seven|eight|nine|ten"
    rf"|jack|queen|king|spade|heart|diamond|club)s?\b|{_CARD}",
    re.IGNORECASE,
)
# The English word "as" would otherwise be read as the ace of spades.
_AS_BETWEEN_WORDS = re.compile(r"(?<=\w) as (?=[a-z]{3})")
# A word is three letters, two characters of an East Asian script, or a date.
_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\ud7af]{2}|\d+[-/.]\d+[-/.]\d\d")


class CardProblem(Code):
    NOT_A_CARD = "{token!r} is not a card; write a rank and a suit, such as As, Td or 9h."
    NOT_A_CARD_ON_LINE = (
        "On line {line}, {token!r} is not a card; write a rank and a suit, such as As, Td or 9h."
    )
    WORD_ON_LINE = (
        "On line {line}, {token!r} is not a card; write a rank and a suit, such as As, Td or 9h, "
        "or put # before a remark."
    )
    WRONG_ENCODING = (
        "On line {line}, {token!r} is not UTF-8, nor UTF-16 with a byte-order mark; "
        "save the file as UTF-8 text."
    )


class UnreadableCardsError(EngineError):
    """Names the token at fault, and its line if it came from a text."""

    def __init__(self, token: str, line: int | None = None, problem: CardProblem | str | None = None) -> None:
        shown = token if len(token) <= _SHOWN_CHARACTERS else f"{token[:_SHOWN_CHARACTERS]}..."
        if isinstance(problem, str):  # An outside program may give its own words.
            super().__init__(f"{f'On line {line}, ' if line else ''}{shown!r} {problem}.")
        else:
            code = problem or (CardProblem.NOT_A_CARD_ON_LINE if line else CardProblem.NOT_A_CARD)
            super().__init__(code(token=shown, line=line))
        self.token = token
        self.line = line


def read_card(token: str) -> Card:
    """
    >>> read_card("10♥"), read_card(" kD ")
    ('Th', 'Kd')
    """
    try:
        return _SPELLINGS[token.strip()]
    except KeyError:
        raise UnreadableCardsError(token) from None


def read_cards(data: str | bytes) -> list[Card]:
    r"""All the cards of a text, in order, without its `#` comments and its title line.

    >>> read_cards("Shoe 12\n4s, KD; 10♥  # late\n")
    ['4s', 'Kd', 'Th']
    """
    text = _decode(data) if isinstance(data, bytes) else data
    lines = [
        (number, tokens)
        for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1)
        if (tokens := _TOKEN.findall(line.partition("#")[0]))
    ]
    # A text of only one line has no title.
    if len(lines) > 1 and is_title(" ".join(lines[0][1])):
        del lines[0]
    cards = []
    for number, tokens in lines:
        for token in tokens:
            if token not in _SPELLINGS:
                problem = CardProblem.WORD_ON_LINE if _WORD.search(token) else CardProblem.NOT_A_CARD_ON_LINE
                raise UnreadableCardsError(token, number, problem)
            cards.append(_SPELLINGS[token])
    return cards


def is_title(line: str) -> bool:
    """A title has words and no cards. In doubt it is not one, since a lost card would change every later round."""
    if "\0" in line or _CARD_OR_TYPO.search(_AS_BETWEEN_WORDS.sub(" ", line)):
        return False
    return bool(_WORD.search(_CARD_OR_ITS_NAME.sub(" ", line)))


def _decode(data: bytes) -> str:
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
    try:
        text = data.decode(encoding)
        fault = text.find("\0")
    except UnicodeDecodeError as error:
        text = data.decode(encoding, "replace")
        fault = len(data[: error.start].decode(encoding))
    if fault < 0:
        return text
    token = next(match[0] for match in _TOKEN.finditer(text) if match.end() > fault)
    raise UnreadableCardsError(token, len(text[: fault + 1].splitlines()), CardProblem.WRONG_ENCODING)
