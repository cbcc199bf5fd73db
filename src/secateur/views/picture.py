"""A tree's picture, laid out by the Graphviz that comes with pygraphviz."""

import html
import io
import os
import re
from contextlib import redirect_stderr, suppress
from functools import cache
from pathlib import Path

from ..checks import check_choice
from ..files import FilePath, replacing
from ..learning.model import TreeModel
from . import fonts
from .captions import Names
from .dot import to_dot

FORMATS = ("svg", "png", "pdf", "dot")
_PRINT_DPI, _SCREEN_DPI, _MOST_BOXES_FOR_PRINT = 300, 96, 200
_MOST_PIXELS = 32_000
"""Cairo's limit on a side."""
_MOST_PDF_INCHES = 199
"""Readers refuse a larger page."""


def render(model: TreeModel, format: str, *, max_depth: int | None = None, names: Names = None) -> bytes:
    """The picture as "svg", "png", "pdf" or "dot". `names` gives display names to columns, the target and classes."""
    check_choice("format", format, FORMATS)
    source = to_dot(model, max_depth=max_depth, names=names)
    if format == "dot":
        return source.encode()
    if format != "svg" and (found := fonts.cover(html.unescape(re.sub("<[^<>]*>", "", source)))).lacking:
        raise ValueError(found.complaint("save as SVG"))

    from pygraphviz import AGraph

    _load_fonts_quietly()
    graph = AGraph(string=source)
    if format == "png":
        dpi = _PRINT_DPI if len(graph) <= _MOST_BOXES_FOR_PRINT else _SCREEN_DPI
        graph.graph_attr.update(dpi=dpi, size=_MOST_PIXELS // dpi)
    elif format == "pdf":
        graph.graph_attr.update(size=_MOST_PDF_INCHES)
    with redirect_stderr(io.StringIO()):  # pygraphviz warns of large graphs, counting forks and labels as nodes
        return graph.draw(format=format, prog="dot")  # type: ignore[no-any-return]


@cache
def _load_fonts_quietly() -> None:
    """The bundled Fontconfig is older than most systems' settings, and grumbles at them once on standard error."""
    from pygraphviz import AGraph

    with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
        standard_error = os.dup(2)
        try:
            os.dup2(nowhere.fileno(), 2)
            AGraph(string="digraph { a }").draw(format="svg", prog="dot")
        finally:
            os.dup2(standard_error, 2)
            os.close(standard_error)


def draw(model: TreeModel, path: FilePath, *, max_depth: int | None = None, names: Names = None) -> None:
    """Write the picture in the format that the file's name ends with."""
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise ValueError(f"A picture's file name must end in .svg, .png, .pdf or .dot, which {str(path)!r} does not.")
    picture = render(model, format, max_depth=max_depth, names=names)
    with replacing(path) as file:
        file.write(picture)
