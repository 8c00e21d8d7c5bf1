"""Finds English that a player or a dealer could see, and that is not marked for translation.

Give an element `translate="no"`, or a line of code the comment "not translated", where that is right.
"""

import ast
import re
from html.parser import HTMLParser
from pathlib import Path

from django.template.base import Lexer, TokenType
from pygments.lexers.javascript import JavascriptLexer
from pygments.token import Comment, String

ROOT = Path(__file__).parents[2]
EXEMPT = "not translated"
SPEAKS_TO_PLAYERS = """
    accounts/views accounts/templatetags accounts/identity/login accounts/identity/signup.py accounts/branding
    accounts/ledger/descriptions.py accounts/protection accounts/core/api/problems.py accounts/core/typed
    baccarat/views baccarat/display baccarat/templatetags baccarat/records baccarat/tables/paytable.py
    baccarat/play/preferences.py casino/http
""".split()  # noqa: SIM905

_PROSE = re.compile(r"(^|[\s>])[A-Z][a-z']+([ ,.:…<]|$)|\b[a-z]{2,} [a-z]+ [a-z]{2,}\b")
_MARKER = re.compile(r"_|n?p?gettext(_lazy|_noop)?")
_SQL = re.compile(r"\b(SELECT|INSERT|UPDATE|WHERE|JOIN|AND)\b")
_KEYS = {"Enter", "Escape", "Backspace", "Delete", "Tab", "Home", "End", "Space", "Shift", "Control", "Meta"}
_HEADERS = {
    "Connection",
    "Location",
    "Accept",
    "Vary",
    "Cookie",
    "Authorization",
    "Origin",
    "Referer",
    "Lax",
    "Allow",
    "Link",
}


class _Page(HTMLParser):
    SPOKEN = {"title", "aria-label", "aria-valuetext", "aria-description", "placeholder", "alt", "label"}

    def __init__(self):
        super().__init__()
        self.found, self.skipping = [], []

    def handle_starttag(self, tag, attributes):
        is_exempt = tag in {"script", "style", "kbd", *self.skipping} or ("translate", "no") in attributes
        if is_exempt and tag in ("input", "img"):  # These have no end tag.
            return
        if is_exempt:
            self.skipping.append(tag)
        for name, value in attributes:
            if name in self.SPOKEN or (name.startswith("data-") and _PROSE.search(value or "")):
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
        if inside:
            inside = "" if name == f"end{inside}" else inside
        elif name in ("blocktranslate", "comment"):
            inside = name
        elif token.token_type == TokenType.TEXT:
            markup.append(token.contents)
            continue
        elif token.token_type != TokenType.COMMENT and name != "translate":
            for marked, _, text in re.findall(r"""(_\()?(["'])(.*?)\2""", token.contents):
                if not marked and _PROSE.search(text):
                    yield token.lineno, text
            if re.search(r"\|pluralize\b", token.contents):
                yield token.lineno, token.contents
        markup.append(" " + "\n" * token.contents.count("\n"))
    page.feed("".join(markup))
    page.close()
    yield from page.found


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
        is_marked = kind is not String.Backtick and _MARKER.fullmatch(called)
        line, text = source.count("\n", 0, start), quoted.strip("\"'`")
        is_code = (
            called.endswith(("Error", "querySelector", "All")) or text in _KEYS | _HEADERS or " | " in text
        )
        if _PROSE.search(text) and not (is_marked or is_code or EXEMPT in source.splitlines()[line]):
            yield line + 1, text


def in_python(source):
    lines = source.splitlines()

    def search(node):
        match node:
            case ast.Expr(value=ast.Constant()):
                return
            case ast.Call(func=called) if re.search(
                r"^logger\.|^audit\.|(?<!Validation)Error$", ast.unparse(called)
            ):
                return
            case ast.Call(func=ast.Name(id=name), args=given) if _MARKER.fullmatch(name) or name == "Refusal":
                rest = [each for each in given if not isinstance(each, ast.Constant)] + node.keywords
            case ast.Constant(value=str(text)):
                is_code = _SQL.search(text) or text in _HEADERS or EXEMPT in lines[node.end_lineno - 1]
                if _PROSE.search(text) and not is_code:
                    yield node.lineno, text
                return
            case _:
                rest = ast.iter_child_nodes(node)
        for each in rest:
            yield from search(each)

    return search(ast.parse(source))


def everywhere():
    templates = [
        file for file in (ROOT / "templates").rglob("*.*") if "admin" not in file.relative_to(ROOT).parts
    ]
    scripts = (ROOT / "casino/static/js").rglob("*.js")
    places = [ROOT / name for name in SPEAKS_TO_PLAYERS]
    modules = [file for place in places for file in ([place] if place.is_file() else place.rglob("*.py"))]
    for files, find in ((templates, in_template), (scripts, in_script), (modules, in_python)):
        for file in sorted(files):
            for line, text in find(file.read_text()):
                yield f"{file.relative_to(ROOT)}:{line}: {text}"
