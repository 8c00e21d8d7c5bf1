"""Styled text as plain strings. Rich takes a millisecond to lay out a row, which is too long for a replay."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import cache

from rich.console import Console
from rich.text import Text


class Painter:
    def __init__(self, console: Console) -> None:
        self.console = console
        self.width = console.width
        self._rule = "-" if console.options.ascii_only else "─"
        self.paint = cache(self._paint)

    def _paint(self, text: str, style: str) -> str:
        if not (text and style and self.console.is_terminal):
            return text
        with self.console.capture() as captured:
            self.console.print(Text(text, style), end="", soft_wrap=True)
        return captured.get()

    def heading(self, titles: str) -> Iterator[str]:
        yield self.paint(titles, "bold")
        yield self._rule * len(titles)

    def table(self, titles: Sequence[str], rows: Sequence[Sequence[str]], words: int = 0) -> Iterator[str]:
        """The first `words` columns are set to the left, and the figures after them to the right."""
        widths = [max(map(len, column)) for column in zip(titles, *rows, strict=True)]

        def line(row: Sequence[str]) -> str:
            return "  ".join(
                cell.ljust(width) if column < words else cell.rjust(width)
                for column, (cell, width) in enumerate(zip(row, widths, strict=True))
            )

        yield from self.heading(line(titles))
        yield from map(line, rows)

    def section(self, title: str, lines: Iterator[str]) -> Iterator[str]:
        yield from (
            self.paint(line, "bold") for line in textwrap.wrap(title, self.width, break_long_words=False)
        )
        yield from lines
        yield ""
