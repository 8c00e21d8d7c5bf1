"""Finds the engine's words. The engine cannot mark them, because it does not use Django."""

import inspect
import pkgutil
from collections.abc import Iterator
from importlib import import_module

from baccarat import engine
from baccarat.engine.messages import Code
from baccarat.engine.spots import SPOTS

# Only commands print what these modules say, and commands are in English.
_FOR_COMMANDS = {"proof", "significance", "verify"}


def texts() -> Iterator[tuple[str, str]]:
    """Each English text, after the path of its module."""
    for name in sorted({found.name for found in pkgutil.iter_modules(engine.__path__)} - _FOR_COMMANDS):
        module = import_module(f"{engine.__name__}.{name}")
        for _, kind in inspect.getmembers(module, inspect.isclass):
            if issubclass(kind, Code) and kind.__module__ == module.__name__:
                yield from ((f"baccarat/engine/{name}.py", code.value) for code in kind)
    for spot in SPOTS.values():
        yield from (("baccarat/engine/spots.py", text) for text in (str(spot.name), spot.wins_when))
