"""Numbers as any keyboard types them."""

import re
import unicodedata

ARABIC_POINT = "\u066b"
_SAME_SIGNS = {
    **dict.fromkeys("\u2212\u30fc\uff70", "-"),  # A Japanese keyboard's minus key types a vowel mark.
    **dict.fromkeys("\u2018\u2019\u02bc\u00b4\u066c", "'"),
    **dict.fromkeys("\u3002\uff61", "."),
    "\u060c": ",",
    "\u066a": "%",
    "\u2044": "/",
}
# NFKC would also turn 10² into 102 and 1½ into 11/2.
_OTHER_WIDTHS = ("<wide>", "<narrow>", "<small>")
_WHOLE = re.compile(r"[-+]?(?:[0-9]{1,18}|[1-9][0-9]{0,2}([,' ])[0-9]{3}(?:\1[0-9]{3}){0,4})")


def plain(typed: str) -> str:
    """The same text with ASCII digits and signs, single spaces, and nothing invisible.

    >>> plain(" －１，２００ "), plain("٣:٢"), plain("10²")
    ('-1,200', '3:2', '10²')
    """
    return " ".join((typed if typed.isascii() else "".join(map(_plain_character, typed))).split())


def _plain_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category == "Pd":
        return "-"
    if category == "Cf":
        return ""
    if character in _SAME_SIGNS:
        return _SAME_SIGNS[character]
    if unicodedata.decomposition(character).startswith(_OTHER_WIDTHS):
        return unicodedata.normalize("NFKC", character)
    return character


def whole_number(typed: str) -> int | None:
    """None if it is not one. Whatever is returned fits a 64-bit column.

    >>> [whole_number(typed) for typed in ("１４４０", "1,440", "1.440", "1,5")]
    [1440, 1440, None, None]
    """
    text = plain(typed)
    return int(re.sub("[,' ]", "", text)) if _WHOLE.fullmatch(text) else None


def record_id(typed: str, noun: str = "") -> int | None:
    """An id, with or without the words that pages put before it.

    >>> [record_id(typed, "round") for typed in ("Round ＃1,042", "#7", "coup 7", "-7")]
    [1042, 7, None, None]
    """
    text = plain(typed).lower().removeprefix(noun).lstrip().removeprefix("#").lstrip()
    return whole_number(text) if text[:1].isdecimal() else None


def decimal_text(typed: str) -> str:
    """Like `plain`, for odds and rates. A comma becomes a point, unless it could group thousands.

    >>> decimal_text("０，９５"), decimal_text("0,975"), decimal_text("1,000")
    ('0.95', '0.975', '1,000')
    """
    text = plain(typed).replace(ARABIC_POINT, ".")
    return text if re.search("[1-9][0-9]*,[0-9]{3}", text) else text.replace(",", ".")
