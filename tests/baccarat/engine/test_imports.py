import ast
import sys
from pathlib import Path

import baccarat.engine

# The standard library's ways to a clock, chance or I/O.
IMPURE = {"datetime", "io", "os", "pathlib", "random", "secrets", "socket", "subprocess", "sys", "time"}


def test_the_engine_imports_only_itself_and_the_pure_standard_library():
    imported = set()
    for path in Path(baccarat.engine.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                imported.add("." * node.level + (node.module or ""))
    outside = {name.split(".")[0] for name in imported if not name.startswith("baccarat.engine.")}
    assert "hmac" in outside
    assert outside <= sys.stdlib_module_names - IMPURE
