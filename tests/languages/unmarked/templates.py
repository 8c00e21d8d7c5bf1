"""Unmarked English in templates."""

import re
from html.parser import HTMLParser

from django.template.base import Lexer, TokenType

from tests.languages.unmarked.prose import PROSE

# These give English word order or English words, whatever the language.
_ENGLISH_FILTERS = re.compile(
    r"""\|pluralize\b"""
    r"""|\|date:["'](?![A-Z_]+FORMAT)[^"']*[bDEFlMNS]|\bget_(?!break_kind)\w+_display\b"""
)


class _Page(HTMLParser):
    SPOKEN = {
        *("title", "placeholder", "alt", "label", "hx-confirm", "hx-prompt"),
        *("aria-label", "aria-valuetext", "aria-description", "aria-roledescription", "aria-placeholder"),
    }

    def __init__(self):
        super().__init__()
        self.found, self.skipping = [], []

    def handle_starttag(self, tag, attributes):
        is_exempt = tag in {"script", "style", "kbd", *self.skipping} or ("translate", "no") in attributes
        if is_exempt and tag in ("input", "img", "meta", "link"):  # These have no end tag.
            return
        if is_exempt:
            self.skipping.append(tag)
        for name, value in attributes:
            if name in self.SPOKEN or (
                name.startswith(("data-", "value", "content")) and PROSE.search(value or "")
            ):
                self.handle_data(value or "")

    def handle_endtag(self, tag):
        if self.skipping[-1:] == [tag]:
            self.skipping.pop()

    def handle_data(self, text):
        if not self.skipping and re.search("[A-Za-z]{2}", text):
            self.found.append((self.getpos()[0], " ".join(text.split())))


def in_template(source):
    page, inside, markup = _Page(), "", []
    for token in Lexer(source).tokenize():
        name = token.contents.split()[0] if token.token_type == TokenType.BLOCK else ""
        if token.token_type in (TokenType.VAR, TokenType.BLOCK) and _ENGLISH_FILTERS.search(token.contents):
            yield token.lineno, token.contents
        if inside:
            inside = "" if name == f"end{inside}" else inside
        elif name in ("blocktranslate", "comment") or re.fullmatch(
            r"block \w+_(class|attributes)", token.contents
        ):
            inside = name
        elif token.token_type == TokenType.TEXT:
            markup.append(token.contents)
            continue
        elif token.token_type != TokenType.COMMENT and name != "translate":
            for marked, _, text in re.findall(r"""(_\()?(["'])(.*?)\2""", token.contents):
                if not marked and PROSE.search(text):
                    yield token.lineno, text
        markup.append(" " + "\n" * token.contents.count("\n"))
    page.feed("".join(markup))
    page.close()
    yield from page.found
