"""Rules of the layout that import-linter cannot state."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path
from string import Formatter

import grimp
import pytest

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
    views = modules("accounts/views", "accounts/api", "baccarat/views", "baccarat/api")
    assert lines_matching(r"\bprepared\b|\.cursor\(|\bSELECT\b", views) == []


def test_no_test_imports_another():
    assert lines_matching(r"^\s*(from|import) tests\..*\btest_", modules("tests", "benchmarks")) == []


def faults_in_refusals(source):
    """A message must be a whole sentence that a translator could be given, with a value for each of its gaps."""
    tree = ast.parse(source)
    assignments = [node for node in ast.walk(tree) if isinstance(node, ast.Assign)]
    for call in ast.walk(tree):
        if not (isinstance(call, ast.Call) and ast.unparse(call.func) == "Refusal"):
            continue
        message = call.args[1]
        if isinstance(message, ast.Name):
            earlier = [
                each
                for each in assignments
                if each.lineno < call.lineno and ast.unparse(each.targets[0]) == message.id
            ]
            message = max(earlier, key=lambda each: each.lineno).value if earlier else message
        if any(isinstance(part, ast.JoinedStr | ast.BinOp) for part in ast.walk(message)):
            yield f"line {call.lineno}: the message is put together"
        elif isinstance(message, ast.Constant) and re.search(r"\{\w", message.value):
            given = {keyword.arg for keyword in call.keywords}
            gaps = {re.split(r"\W", name)[0] for _, name, _, _ in Formatter().parse(message.value) if name}
            if None not in given and (missing := gaps - (given - {"field", "facts"})):
                yield f"line {call.lineno}: no value for {', '.join(missing)}"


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
    ],
)
def test_a_refusal_that_is_put_together_or_lacks_a_value_is_noticed(source):
    assert len(list(faults_in_refusals(source))) == 1
