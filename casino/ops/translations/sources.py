"""Finds the text that is marked for translation in the code, the templates and the scripts."""

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from babel.messages.extract import extract_from_file
from django.utils.translation.template import templatize

from accounts.core import wording
from casino.ops.translations import engine, refusals

APPS = ("accounts", "baccarat", "casino")

# The arguments of each marker, in order.
_MARKERS = {
    **dict.fromkeys(("_", "gettext", "gettext_lazy", "gettext_noop"), ("text",)),
    **dict.fromkeys(("pgettext", "pgettext_lazy"), ("context", "text")),
    **dict.fromkeys(("ngettext", "ngettext_lazy"), ("text", "plural")),
    **dict.fromkeys(("npgettext", "npgettext_lazy"), ("context", "text", "plural")),
}
_LITERAL = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_TEMPLATE_CALL = re.compile(rf"(?<![a-z])(_|n?p?gettext)\(({_LITERAL}(?:, {_LITERAL})*)")


class Text(NamedTuple):
    text: str
    context: str | None = None
    plural: str | None = None


def on_the_server(root: Path) -> Iterator[tuple[Path, Text]]:
    for app in APPS:
        for file in sorted((root / app).rglob("*.py")):
            yield from ((file, text) for text in _in_python(file.read_text("utf-8")))
    if (root / "baccarat/engine").is_dir():
        yield from ((root / file, Text(text, wording.CONTEXT)) for file, text in engine.texts())
    for file in sorted((root / "templates").rglob("*.*")):
        yield from ((file, text) for text in _in_template(file.read_text("utf-8")))


def in_scripts(root: Path) -> Iterator[tuple[Path, Text]]:
    keywords = {"gettext": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}
    for file in sorted((root / "casino/static/js").rglob("*.js")):
        options = {"jsx": False, "parse_template_string": True}
        if file.name != "i18n.js" and "gettext(" in file.read_text("utf-8"):
            for _, found, _, context in extract_from_file("javascript", file, keywords, options=options):
                yield (
                    file,
                    Text(found, context) if isinstance(found, str) else Text(found[0], context, found[1]),
                )


def _in_python(source: str) -> Iterator[Text]:
    if not any(name in source for name in ("gettext", *refusals.MESSAGE_AT)):
        return
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and (marker := refusals.called(node)) in _MARKERS:
            yield from _marked(marker, (getattr(argument, "value", None) for argument in node.args))
    for _, message in refusals.messages(tree):
        yield from _marked("gettext", [getattr(message, "value", None)])


def _in_template(source: str) -> Iterator[Text]:
    """`templatize` turns each tag into a call, but what lies between the calls is not Python."""
    for marker, arguments in _TEMPLATE_CALL.findall(templatize(source)):
        yield from _marked(marker, ast.literal_eval(f"[{arguments}]"))


def _marked(marker: str, arguments: Iterable[object]) -> Iterator[Text]:
    named = zip(_MARKERS[marker], arguments, strict=False)
    parts = {part: value for part, value in named if isinstance(value, str)}
    if parts.get("text"):
        yield Text(**parts)
