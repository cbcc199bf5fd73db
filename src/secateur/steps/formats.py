"""A worked solution as terminal text, Markdown and HTML."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from rich.cells import cell_len

from .document import Block, Grid, Heading, Listing

_WIDTH = 100
_UNDERLINES = {1: "=", 2: "=", 3: "-"}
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
        return "\n\n".join("\n".join(_as_text(block)) for block in self.blocks)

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


def _aligned(rows: list[list[str]], is_numeric: list[bool]) -> list[list[str]]:
    """Padded by width on the screen, where a Chinese character takes two places."""
    widths = [max(3, *map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(text: str, width: int, to_the_right: bool) -> str:
        gap = " " * (width - cell_len(text))
        return gap + text if to_the_right else text + gap

    return [list(map(padded, row, widths, is_numeric)) for row in rows]


def _wrapped(text: str) -> Iterator[str]:
    line, *words = text.split(" ")
    for word in words:
        if cell_len(line) + 1 + cell_len(word) > _WIDTH:
            yield line
            line = word
        else:
            line += " " + word
    yield line


def _as_text(block: Block) -> Iterable[str]:
    match block:
        case Heading(level, text):
            return text, _UNDERLINES[level] * min(cell_len(text), _WIDTH)
        case Grid(header, rows, is_numeric):
            return ("  " + "  ".join(row).rstrip() for row in _aligned([header, *rows], is_numeric))
        case Listing(lines):
            return ("  " + line for line in lines)
    return _wrapped(block)


def _inert(text: str) -> str:
    """Markdown that reads as this text. No line starts with a user's text, so what acts only there is left alone."""
    return _MARKUP.sub(lambda mark: escape(mark[0]) if mark[0] in "&<" else "\\" + mark[0], text)


def _as_markdown(block: Block) -> Iterable[str]:
    match block:
        case Heading(level, text):
            return [f"{'#' * level} {_inert(text)}"]
        case Grid(header, rows, is_numeric):
            header, *rows = _aligned([list(map(_inert, row)) for row in (header, *rows)], is_numeric)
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
