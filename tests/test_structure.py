"""Rules of the layout that import-linter cannot state."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path
from string import Formatter
from textwrap import indent

import grimp
import pytest

from casino.ops.translations import refusals

ROOT = Path(__file__).parents[1]
APPS = ("accounts", "baccarat", "casino")


def modules(*folders):
    files = (file for folder in folders for file in sorted((ROOT / folder).rglob("*.py")))
    return [file for file in files if "migrations" not in file.parts]


def lines_matching(pattern, files):
    return [
        f"{file.relative_to(ROOT)}: {line.strip()}"
        for file in files
        for line in file.read_text().splitlines()
        if re.search(pattern, line)
    ]


def test_no_modules_import_each_other():
    graph = grimp.build_graph(*APPS, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 300


@pytest.mark.parametrize("app", APPS)
def test_an_app_has_few_loose_modules_and_its_tests_mirror_it(app):
    assert len(list((ROOT / app).glob("*.py"))) <= 8
    tested = {file.parent.relative_to(ROOT / "tests") for file in (ROOT / "tests" / app).rglob("test_*.py")}
    assert [folder for folder in tested if not (ROOT / folder).is_dir()] == []


def test_accounts_never_names_the_game():
    assert lines_matching(r"baccarat[._]", modules("accounts")) == []


def test_no_view_holds_sql():
    views = modules("accounts/views", "accounts/api", "baccarat/views", "baccarat/display", "baccarat/api")
    assert lines_matching(r"\bprepared\b|\.cursor\(|\bSELECT\b", views) == []


def test_no_test_imports_another():
    assert lines_matching(r"^\s*(from|import) tests\..*\btest_", modules("tests", "benchmarks")) == []


def fault_in(message, call):
    if not isinstance(message, ast.Constant):
        return "the message is not a literal"
    if re.fullmatch(r"\{\w+\}\.?", message.value):
        return "the message is only a gap"
    given = {keyword.arg for keyword in call.keywords}
    if refusals.called(call) == "require_line":
        given.add("most")
    if not given - {"field", "facts"} and not re.search(r"\{\w", message.value):
        return None  # It is never formatted, so it may show braces.
    gaps = {re.split(r"\W", name)[0] for _, name, _, _ in Formatter().parse(message.value) if name}
    if gaps & {"state", "status"}:
        return "each state needs a sentence of its own"
    if None not in given and (missing := gaps - (given - {"field", "facts"})):
        return f"no value for {', '.join(missing)}"
    return None


def faults_in_refusals(source):
    """A message must be a whole sentence that a translator could be given, with a value for each of its gaps."""
    for call, message in refusals.messages(ast.parse(source)):
        if fault := fault_in(message, call):
            yield f"line {call.lineno}: {fault}"


def test_a_refusal_has_a_whole_sentence_and_its_values():
    faults = [
        f"{file.relative_to(ROOT)}, {fault}"
        for file in modules(*APPS)
        for fault in faults_in_refusals(file.read_text())
    ]
    assert faults == []


@pytest.mark.parametrize(
    "source",
    [
        'Refusal(code, f"{table} is shut.")',
        "why = a + b\nRefusal(code, why)",
        'Refusal(code, "{table} is shut.")',
        'Refusal(code, "{table} is shut." if shut else "It is full.")',
        'if shut: why = f"{table} is shut."\nelse: why = "It is full."\nRefusal(code, why)',
        'why, most = "At most {most}.", 5\nRefusal(code, why)',
        "Refusal(code, WHY[key])",
        "Refusal(code, explain())",
        'Refusal(code, _("It is full."))',
        'Refusal(code, detail="It is full.")',
        "def check(why): raise Refusal(code, why)",
        'require_line(typed, "name", 20, f"Give a {noun}.")',
        'Refusal(code, "{error}", error=error)',
        'Refusal(code, "It is {status}.", status=status)',
    ],
)
def test_a_refusal_that_is_put_together_or_lacks_a_value_is_noticed(source):
    module = 'WHY = {1: "It is full.", 2: "{table} is shut."}\ndef act():\n' + indent(source, "    ")
    assert len(list(faults_in_refusals(module))) == 1
