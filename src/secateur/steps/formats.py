"""A worked solution as terminal text, Markdown and HTML."""

import re
from collections.abc import Iterable
from html import escape

from rich.cells import cell_len

from ..checks import check_number
from ..table import padded
from .document import Block, Grid, Heading, Listing
from .text import as_text, natural_widths

WIDTH, LEAST_WIDTH = 100, 20
_MARKUP = re.compile(r"[\\`*_\[\]|~$#@]|:(?=//)|(?<=www)\.|&(?=\S)|<(?!=? )")
_STYLE = """
.secateur-steps table { border-collapse: collapse; margin: 0.8em 0; font-variant-numeric: tabular-nums; }
.secateur-steps th, .secateur-steps td { padding: 0.15em 0.7em; }
.secateur-steps th { border-bottom: 1px solid #8888; }
.secateur-steps pre { overflow-x: auto; }
"""
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Worked solution</title>
</head>
<body style="font-family: system-ui, sans-serif; line-height: 1.45; max-width: 62em; margin: 2em auto; padding: 0 1em">
{}
</body>
</html>
"""


class Steps:
    """A worked solution. It prints as text, and a notebook shows it as HTML."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        self.blocks = list(blocks)

    def __repr__(self) -> str:
        return self.to_text()

    def to_text(self, width: int = WIDTH) -> str:
        """The solution as text, in lines of at most `width` columns."""
        check_number("width", width, LEAST_WIDTH, whole=True)
        return "\n\n".join("\n".join(as_text(block, width)) for block in self.blocks)

    def to_markdown(self) -> str:
        """The solution in Markdown, with GitHub's tables."""
        return "\n\n".join("\n".join(_as_markdown(block)) for block in self.blocks) + "\n"

    def to_html(self) -> str:
        """The solution as a web page that needs no other file."""
        return _PAGE.format(self._repr_html_())

    def _repr_html_(self) -> str:
        body = "\n".join(map(_as_html, self.blocks))
        # The last two classes stop a notebook from reading a user's dollar signs as mathematics.
        return f'<div class="secateur-steps tex2jax_ignore mathjax_ignore">\n<style>{_STYLE}</style>\n{body}\n</div>'


def _inert(text: str) -> str:
    """Markdown that reads as this text. No line starts with a user's text, so what acts only there is left alone."""
    return _MARKUP.sub(lambda mark: escape(mark[0]) if mark[0] in "&<" else "\\" + mark[0], text)


def _as_markdown(block: Block) -> Iterable[str]:
    match block:
        case Heading(level, text):
            return [f"{'#' * level} {_inert(text)}"]
        case Grid(header, rows, is_numeric):
            rows = [list(map(_inert, row)) for row in (header, *rows)]
            widths = natural_widths(rows)
            header, *rows = (padded(row, widths, is_numeric) for row in rows)
            rule = ["-" * (cell_len(name) - 1) + "-:"[right] for name, right in zip(header, is_numeric, strict=True)]
            return (f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        case Listing(lines):
            fence = "`" + max(["``", *re.findall("`+", "\n".join(lines))], key=len)
            return fence + "text", *lines, fence
    return [_inert(block)]


def _html_row(cells: list[str], tag: str, is_numeric: list[bool]) -> str:
    sides = ("right" if numeric else "left" for numeric in is_numeric)
    tagged = (f'<{tag} style="text-align:{side}">{escape(c)}</{tag}>' for c, side in zip(cells, sides, strict=True))
    return f"<tr>{''.join(tagged)}</tr>"


def _as_html(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Grid(header, rows, is_numeric):
            body = "\n".join(_html_row(row, "td", is_numeric) for row in rows)
            return f"<table>\n<thead>{_html_row(header, 'th', is_numeric)}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"
        case Listing(lines):
            return "<pre>" + escape("\n".join(lines)) + "</pre>"
    return f"<p>{escape(block)}</p>"
