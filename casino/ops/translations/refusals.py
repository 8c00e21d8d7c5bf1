"""Finds the messages that refusals may have. They need no marker, even when a variable holds them."""

import ast
from collections.abc import Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

MESSAGE_AT = {"Refusal": 1, "require_line": 3}
"""What takes a refusal's message, and the position of that argument."""


def messages(tree: ast.Module) -> Iterator[tuple[ast.Call, ast.expr]]:
    """Each call with each message that it may get. One that is not a constant could not be traced to its text."""
    # The walk reaches an inner function last, so each call is left with the scope nearest to it.
    calls = {
        call: scope
        for scope in ast.walk(tree)
        if isinstance(scope, ast.Module | Function)
        for call in ast.walk(scope)
        if isinstance(call, ast.Call) and called(call) in MESSAGE_AT
    }
    for call, scope in calls.items():
        if getattr(scope, "name", "") not in MESSAGE_AT:  # Otherwise it passes its caller's message on.
            place = MESSAGE_AT[called(call)]
            given = call.args[place] if place < len(call.args) else call
            yield from ((call, message) for message in _possible(given, scope, tree))


def called(call: ast.Call) -> str:
    return getattr(call.func, "id", "") or getattr(call.func, "attr", "")


def _possible(message: ast.expr, scope: ast.Module | Function, tree: ast.Module) -> list[ast.expr]:
    """Everything that a message may be, through variables, branches and dictionaries."""
    match message:
        case ast.IfExp():
            options = [message.body, message.orelse]
        case ast.Subscript():
            options = [message.value]
        case ast.Dict():
            options = message.values
        case ast.Call() if called(message) == "gettext_noop":
            options = message.args
        case ast.Name():
            options = _values_of(message, scope, tree)
        case _:
            options = []
    return [each for option in options for each in _possible(option, scope, tree)] or [message]


def _values_of(variable: ast.Name, scope: ast.Module | Function, tree: ast.Module) -> list[ast.expr]:
    """What has been assigned to it since it was last read, or else its latest value, or else the module's."""
    name, line = variable.id, variable.lineno
    reads = (
        node.lineno
        for node in ast.walk(scope)
        if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load)
    )
    last_read = max((read for read in reads if read < line), default=0)
    earlier = [value for value in _assigned(scope, name) if value.lineno < line]
    return [value for value in earlier if value.lineno > last_read] or earlier[-1:] or _assigned(tree, name)


def _assigned(scope: ast.Module | Function, name: str) -> list[ast.expr]:
    found = []
    for node in scope.body if isinstance(scope, ast.Module) else ast.walk(scope):
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            pairs = [(target, node.value)]
            if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                pairs = list(zip(target.elts, node.value.elts, strict=False))
            found += [value for each, value in pairs if ast.unparse(each) == name]
    return sorted(found, key=lambda value: value.lineno)
