"""Unmarked English in Python."""

import ast
import re

from casino.ops.translations import refusals
from tests.languages.unmarked.prose import BESIDE_A_GAP, EXEMPT, HEADERS, MARKER, PROSE

_SQL = re.compile(r"\b(SELECT|INSERT|UPDATE|WHERE|JOIN|AND|ORDER|FROM|LIMIT)\b")
_FOR_STAFF_AND_PROGRAMMERS = re.compile(
    r"^(logger|audit|checks|re)\.|^(ImproperlyConfigured|OpenApi\w+|extend_schema\w*|Bucket|buckets.Bucket)$|\.(get_model|removesuffix)$"
    r"|(?<!Validation)(?<!Parse)Error$"
)
_TWO_WORDS = re.compile(r"[a-z]{2,} [a-z]{2,}")


def in_python(source):
    tree, lines = ast.parse(source), source.splitlines()
    collected = {message for _, message in refusals.messages(tree)}
    types = {getattr(node, part, None) for node in ast.walk(tree) for part in ("annotation", "returns")}
    documents_the_api = "rest_framework" in source or "drf_spectacular" in source

    def search(node, is_piece=False):
        match node:
            case ast.Expr(value=ast.Constant()) | ast.Assert():
                return
            case ast.Assign(targets=[ast.Name(id="__all__")]):
                return
            case ast.FunctionDef(decorator_list=[ast.Name(id="action")]):  # What it writes is stored.
                return
            case ast.keyword(arg="help_text") if documents_the_api:
                return
            case ast.Call(func=called) if _FOR_STAFF_AND_PROGRAMMERS.search(ast.unparse(called)):
                return
            case ast.Call(args=given) if MARKER.fullmatch(refusals.called(node)):
                rest = [each for each in given if not isinstance(each, ast.Constant)] + node.keywords
            case ast.Constant(value=str(text)) if node not in collected:
                is_english = (
                    PROSE.search(text)
                    or _TWO_WORDS.fullmatch(text)
                    or (is_piece and BESIDE_A_GAP.search(text))
                )
                is_code = _SQL.search(text) or text in HEADERS or EXEMPT in lines[node.end_lineno - 1]
                if is_english and not is_code:
                    yield node.lineno, text
                return
            case _:
                rest = ast.iter_child_nodes(node)
        for each in rest:
            if each not in types:
                yield from search(each, isinstance(node, ast.JoinedStr))

    yield from search(tree)
    yield from _translated_at_import(tree)


def in_model(source):
    """A model's own words are for the back office, but its validators also answer a player's form."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and refusals.called(node) == "ValidationError":
            yield from ((node.lineno, text) for _, text in in_python(ast.unparse(node)))
    yield from _translated_at_import(tree)


def _translated_at_import(tree):
    """Outside a function, only a lazy marker follows the reader. Any other keeps the language of the import."""
    eager = {
        name.asname or name.name
        for node in tree.body
        if isinstance(node, ast.ImportFrom)
        for name in node.names
        if re.fullmatch("n?p?gettext", name.name)
    }

    def search(node):
        if isinstance(node, ast.Call) and refusals.called(node) in eager:
            yield node.lineno, f"{ast.unparse(node)} should be lazy"
        elif not isinstance(node, refusals.Function):
            for each in ast.iter_child_nodes(node):
                yield from search(each)

    return search(tree)
