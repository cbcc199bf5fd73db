"""Printing to standard output."""

import sys
from collections.abc import Iterable
from itertools import islice
from typing import Any

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from ..export.text import Line
from ..export.wording import label

_ASCII = str.maketrans({"├": "|", "└": "`", "─": "-", "│": "|", "→": "->", "…": "...", "±": "+/-", "█": "#", "←": "<-"})


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


class Screen:
    """Prints users' text as text, never as Rich's markup, and in ASCII art where the terminal has no better."""

    def __init__(self) -> None:
        self.console = _Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 120)

    def plain(self, text: str) -> str:
        return text if self.console.encoding.startswith("utf") else text.translate(_ASCII)

    def section(self, title: str, parts: Iterable[RenderableType]) -> None:
        self.console.print(title, style="bold")
        for part in parts:
            self.indented(part)
        self.console.print()

    def indented(self, part: RenderableType) -> None:
        options = self.console.options.update_width(self.console.width - 2)
        for segments in self.console.render_lines(self.plain(part) if isinstance(part, str) else part, options):
            line = Text.assemble("  ", *((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            self.console.print(line, soft_wrap=True)

    def node(self, line: Line) -> None:
        """A line that is too long for the terminal goes on beneath itself, clear of the branches."""
        guide, test, answer, detail, indent = map(self.plain, line)
        text, room = Text.assemble(test, (answer, "bold green"), (detail, "dim")), self.console.width - len(indent) - 5
        fits = len(guide) + 2 + text.cell_len <= self.console.width or room < 20 or not self.console.is_terminal
        parts = (
            [text]
            if fits
            else [*text[: -len(detail)].wrap(self.console, room), *text[2 - len(detail) :].wrap(self.console, room)]
        )
        for i, part in enumerate(parts):
            self.console.print(Text.assemble("  ", (indent + "  " if i else guide, "dim"), part), soft_wrap=True)


def grid(*headers: str, left: Iterable[int] = ()) -> Table:
    table = Table(box=None, pad_edge=False, header_style="italic", show_header=any(headers))
    for i, header in enumerate(headers):
        table.add_column(header, justify="left" if i in left else "right", overflow="fold")
    return table


def some(values: Iterable[Any], count: int, most: int) -> str:
    most += count == most + 1  # "and 1 more" would take as much room as the value
    return ", ".join(map(label, islice(values, most))) + (f" and {count - most:,} more" if count > most else "")
