"""Unmarked English in JavaScript and CSS."""

import re

from pygments.lexers.javascript import JavascriptLexer
from pygments.token import Comment, String

from tests.languages.unmarked.prose import BESIDE_A_GAP, EXEMPT, HEADERS, MARKER, PROSE

_KEYS = {"Enter", "Escape", "Backspace", "Delete", "Tab", "Home", "End", "Space", "Shift", "Control", "Meta"}
_SHOWN = {"textContent", "innerText", "title", "ariaLabel", "placeholder", "alt"}


def in_script(source):
    tokens = []
    for start, kind, text in JavascriptLexer().get_tokens_unprocessed(source):
        if kind is String.Backtick and tokens[-1][1] is kind:
            tokens[-1][2] += text
        elif text.strip() and kind not in Comment:
            tokens.append([start, kind, text])
    for place, (start, kind, quoted) in enumerate(tokens):
        if kind not in (String.Double, String.Single, String.Backtick):
            continue
        first = place
        while tokens[first - 1][2] == "," and tokens[first - 2][1] in String:
            first -= 2
        called = tokens[first - 2][2] if tokens[first - 1][2] == "(" else ""
        is_marked = kind is not String.Backtick and MARKER.fullmatch(called)
        line, text = source.count("\n", 0, start), quoted.strip("\"'`")
        is_code = (
            called.endswith(("Error", "querySelector", "All")) or text in _KEYS | HEADERS or " | " in text
        )
        is_shown = (
            tokens[place - 1][2] == "=" and tokens[place - 2][2] in _SHOWN and re.search("[a-z]{2}", text)
        )
        is_piece = kind is String.Backtick and BESIDE_A_GAP.search(text)
        if (PROSE.search(text) or is_shown or is_piece) and not (
            is_marked or is_code or EXEMPT in source.splitlines()[line]
        ):
            yield line + 1, text


def in_style(source):
    for number, line in enumerate(source.splitlines(), 1):
        for _, text in re.findall(r"""(?<![-\w])content: *(["'])(.*?)\1""", line):
            if re.search("[A-Za-z]{2}", re.sub(r"\\\w+", "", text)) and EXEMPT not in line:
                yield number, text
