"""From a text file's bytes to its characters, whatever saved it."""

import codecs
import re

import charset_normalizer

from accounts.core.sheets.errors import UnreadableError

SEPARATORS = "\t;,|，；"
_LINE_END = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")


def decode(data: bytes, encoding: str | None, likely: list[str] | None = None) -> tuple[str, str]:
    """Gives the text with plain line ends, and the name of its encoding if that had to be guessed.

    A short file can look like noise to a detector, so it is asked only about one that is not UTF-8 and has no mark.
    It chooses among the `likely` encodings, if there are any.
    """
    guessed = ""
    if not encoding and data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-32" if data.startswith(codecs.BOM_UTF32_LE) else "utf-16"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeError:
        text = "\0"
    except LookupError:
        raise UnreadableError(f"there is no encoding called {encoding!r}") from None
    if "\0" in text and not encoding and likely and len(likely) == 1:
        # The detector would turn it down for looking untidy, as a list of names does.
        text, guessed = data.decode(likely[0], "replace"), likely[0]
    elif "\0" in text and not encoding:
        guess = charset_normalizer.from_bytes(data, cp_isolation=likely).best()
        text, guessed = (str(guess), guess.encoding) if guess else (text, "")
    if "\0" in text:
        advice = "save it as UTF-8 text or as XLSX, or name its encoding (with --encoding, in a command)"
        raise UnreadableError(f"this is not {encoding or 'readable'} text; {advice}")
    return _LINE_END.sub("\n", text.removeprefix("\ufeff")), guessed


def declared_separator(text: str) -> tuple[str, str]:
    """The separator that a first line such as "sep=;" names, if any, and the text with that line left empty."""
    if declared := re.match(r'"?sep=([^\w"\s]|\t)"?\n', text):
        return declared[1], "\n" + text[declared.end() :]
    return "", text
