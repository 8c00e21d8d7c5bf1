"""What one cell of a sheet says."""

import re
from difflib import get_close_matches
from functools import lru_cache

from baccarat.engine import notation
from baccarat.engine.cards import Card
from baccarat.engine.coup import Winner

_CARD = r"(?:10|[2-9atjqk])[shdc♠♥♦♣]"
_CARDS = re.compile(rf"(?:{_CARD}[\s,;/-]*)+")
# A program may write a hand as a list: ['4s', '5h'].
_PLAIN_LOOKS = str.maketrans("♤♡♢♧", "♠♥♦♣", "\ufe0e\ufe0f[]'\"")
_OUTCOMES = {
    **dict.fromkeys(("p", "player", "punto", "闲", "閒", "閑", "闲家", "閒家"), Winner.PLAYER),
    **dict.fromkeys(("b", "banker", "bank", "banco", "庄", "莊", "庄家", "莊家"), Winner.BANKER),
    **dict.fromkeys(("t", "tie", "draw", "和", "和局"), Winner.TIE),
}
_HALF_A_CARD_OR_OUTCOME = re.compile(r"(?:[0-9]{1,2}|[atjqkpb])\W?.?|.[shdc♠♥♦♣]|.|[pbt ]+.?[pbt ]*")
_SHOWN_CHARACTERS = 30
_JUDGED_CHARACTERS = 500


@lru_cache(maxsize=4096)
def cards(cell: str) -> tuple[Card, ...]:
    """The cell's cards, or none if it also holds anything else.

    >>> cards("4s 10♥"), cards("4S5H"), cards("4s was bent")
    (('4s', 'Th'), ('4s', '5h'), ())
    """
    text = cell.lower().translate(_PLAIN_LOOKS)
    return tuple(map(notation.read_card, re.findall(_CARD, text))) if _CARDS.fullmatch(text) else ()


@lru_cache(maxsize=4096)
def outcomes(cell: str) -> tuple[Winner, ...]:
    """
    >>> [len(outcomes(cell)) for cell in ("Banker wins", "PPB T", "P or B")]
    [1, 4, 0]
    """
    if cell.isdecimal():
        return ()
    found: list[Winner] = []
    for word in re.findall(r"[^\s,;/-]+", re.sub(r" (?:wins?|won)$|[赢贏]$", "", cell.lower())):
        for each in [word] if word in _OUTCOMES else word:
            if each not in _OUTCOMES:
                return ()
            found.append(_OUTCOMES[each])
    return tuple(found)


def has_play(cell: str) -> bool:
    return bool(cards(cell) or outcomes(cell))


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"#?[0-9]{1,18}[.:)]?", cell))


@lru_cache(maxsize=4096)
def is_remark(cell: str) -> bool:
    """Words, a date or a time, with nothing that could be a mistyped card or outcome."""
    text = cell[:_JUDGED_CHARACTERS].lower()
    if _HALF_A_CARD_OR_OUTCOME.fullmatch(text):
        return False
    if len(text) < 8 and text.isalpha() and get_close_matches(text, ("player", "banker", "tie"), cutoff=0.65):
        return False
    return notation.is_title(text) or bool(re.fullmatch(r"[^\W\d]{2}|[0-9]+(?::[0-9.]+)+(?: [ap]m)?", text))


def shown(cell: str) -> str:
    return repr(cell if len(cell) <= _SHOWN_CHARACTERS else f"{cell[:_SHOWN_CHARACTERS]}...")
