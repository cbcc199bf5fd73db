"""Laying out a worked solution in so many columns of a terminal, where a Chinese character takes two."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

from ..table import padded
from .document import Block, Grid, Heading, Listing

_UNDERLINES = {1: "=", 2: "=", 3: "-"}
_GAP = "  "
_NARROWEST = 3
_READABLE = 20
"""Text is not squeezed below this width, or below a third of its own if that is less."""
_GUIDE = re.compile("[│├└─ ]*")
_GUIDE_GOES_ON = str.maketrans("├└─", "│  ")


def as_text(block: Block, width: int) -> Iterable[str]:
    match block:
        case Heading(level, text):
            lines = _wrapped(text, width)
            return *lines, _UNDERLINES[level] * max(map(cell_len, lines))
        case Grid():
            return _table(block, width)
        case Listing(lines):
            return (_GAP + part for line in lines for part in _beneath_itself(line, width - len(_GAP)))
    return _wrapped(block, width)


def natural_widths(rows: Iterable[Sequence[str]]) -> list[int]:
    return [max(_NARROWEST, *map(cell_len, column)) for column in zip(*rows, strict=True)]


def _wrapped(text: str, width: int) -> list[str]:
    """A word is broken only if it is longer than a line."""
    if cell_len(text) <= width:
        return [text]
    lines: list[str] = []
    for word in text.split(" "):
        if lines and cell_len(lines[-1]) + 1 + cell_len(word) <= width:
            lines[-1] += " " + word
        else:
            lines += chop_cells(word, width)
    return lines or [""]


def _beneath_itself(line: str, width: int) -> list[str]:
    """A line of the tree, which goes on clear of the branches. One that is too deep for that is left whole."""
    text = _GUIDE.sub("", line, count=1)
    guide = line.removesuffix(text)
    indent = guide.translate(_GUIDE_GOES_ON) + _GAP
    if cell_len(line) <= width or width - len(indent) < _READABLE:
        return [line]
    first, *rest = (part for half in re.split(r"  (?=\[)", text) for part in _wrapped(half, width - len(indent)))
    return [guide + first, *(indent + part for part in rest)]


def _table(grid: Grid, width: int) -> Iterator[str]:
    """A table that cannot be made to fit is shown in parts, each with the columns that name the rows."""
    room, n_columns = width - len(_GAP) * len(grid.header), len(grid.header)
    n_names = 2 if grid.header[1:2] == ["branch"] else 1
    widths = _fitted_widths(grid, room)
    if sum(widths) > room and n_columns > n_names + 1:
        middle = (n_names + n_columns) // 2
        yield from _table(_part(grid, range(middle)), width)
        yield ""
        yield from _table(_part(grid, [*range(n_names), *range(middle, n_columns)]), width)
        return
    widths = _narrowed(widths, [_NARROWEST] * n_columns, room)
    headings = [reversed(lines) for lines in map(_wrapped, grid.header, widths, strict=False)]
    lines = list(zip_longest(*headings, fillvalue=""))[::-1]  # each heading ends just above its figures
    lines += (
        line for row in grid.rows for line in zip_longest(*map(_wrapped, row, widths, strict=False), fillvalue="")
    )
    yield from ((_GAP + _GAP.join(padded(line, widths, grid.is_numeric))).rstrip() for line in lines)


def _part(grid: Grid, columns: Sequence[int]) -> Grid:
    header, *rows = ([row[i] for i in columns] for row in (grid.header, *grid.rows))
    return Grid(header, rows, [grid.is_numeric[i] for i in columns])


def _fitted_widths(grid: Grid, room: int) -> list[int]:
    """Headings are broken first, and then text. A figure stays whole."""
    widths = natural_widths([grid.header, *grid.rows])
    if sum(widths) <= room:
        return widths
    words = [_longest_word([name]) for name in grid.header]
    broken = list(map(max, natural_widths(grid.rows), words, strict=False))
    least = [
        whole if is_numeric else min(whole, max(word, _longest_word(cells), min(whole // 3, _READABLE)))
        for whole, word, is_numeric, *cells in zip(broken, words, grid.is_numeric, *grid.rows, strict=True)
    ]
    return _narrowed(_narrowed(widths, broken, room), least, room)


def _longest_word(texts: Iterable[str]) -> int:
    return max(cell_len(word) for text in texts for word in text.split(" "))


def _narrowed(widths: list[int], least: list[int], room: int) -> list[int]:
    """The column with most to spare gives way, until they all fit or none has any."""
    spare = [width - floor for width, floor in zip(widths, least, strict=True)]
    for _ in range(min(sum(widths) - room, sum(spare))):
        spare[spare.index(max(spare))] -= 1
    return [floor + extra for floor, extra in zip(least, spare, strict=True)]
