import sys
from collections.abc import Collection, Iterable


def chosen(names: Iterable[str], words: Collection[str]) -> list[str]:
    """The cases whose names have all the words, which come from `scripts/benchmark NAME:WORD,WORD`."""
    names = list(names)
    if found := [name for name in names if set(words) <= set(name.split())]:
        return found
    sys.exit(f"No case has the words {', '.join(words)}. The cases are: {'; '.join(names)}.")
