"""Graphviz's HTML-like labels. All text enters them through `line`, which escapes it."""

import html
import re

from rich.cells import cell_len, chop_cells

from .colours import INK


def line(text: str, size: float = 11, colour: str = INK, *, bold: bool = False) -> str:
    # Graphviz expands \N and the like even here.
    escaped = html.escape(text or " ").replace("\\", "\\\\").replace("]", "&#93;")
    return f'<FONT POINT-SIZE="{size}" COLOR="{colour}">{f"<B>{escaped}</B>" if bold else escaped}</FONT>'


def wrapped(text: str, width: int) -> list[str]:
    """Lines of at most so many columns, in which a Chinese letter takes two."""
    if cell_len(text) <= width:
        return [text]
    lines = [""]
    for word in re.findall(r"[^ _]*[ _]|[^ _]+", text):
        for piece in chop_cells(word, width):
            if lines[-1] and cell_len(lines[-1] + piece.rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return [each.rstrip() for each in lines if each.strip()]


def swatch(colour: str, width: int) -> str:
    return f'<TD BGCOLOR="{colour}" WIDTH="{width}" HEIGHT="9" FIXEDSIZE="TRUE"></TD>'


def side_by_side(cells: list[str], width: int) -> str:
    """Of a fixed size, or a longer line beneath would stretch it and open gaps between the cells."""
    size = f'WIDTH="{width}" HEIGHT="9" FIXEDSIZE="TRUE"'
    return f'<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0" {size}><TR>{"".join(cells)}</TR></TABLE>'


def stacked(parts: list[str], spacing: int = 1) -> str:
    rows = "".join(f"<TR><TD>{part}</TD></TR>" for part in parts)
    return f'<<TABLE BORDER="0" CELLSPACING="{spacing}" CELLPADDING="0">{rows}</TABLE>>'
