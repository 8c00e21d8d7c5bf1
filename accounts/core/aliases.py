"""Keeps the import paths of earlier releases working after their modules have moved."""

import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def install(moved: Mapping[str, Sequence[str]]) -> None:
    """`moved` gives, for each old module, the modules that now hold its names."""
    sys.meta_path.append(_Aliases(moved))


class _Aliases(MetaPathFinder, Loader):
    def __init__(self, moved: Mapping[str, Sequence[str]]) -> None:
        self.moved = moved

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in self.moved else None

    def exec_module(self, module: ModuleType) -> None:
        for home in self.moved[module.__name__]:
            names = vars(import_module(home))
            vars(module).update({name: names[name] for name in names if not name.startswith("_")})
