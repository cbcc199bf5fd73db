"""A tree in Graphviz's DOT language.

A branch is two edges with its condition between them. Graphviz would put an edge's own label off to one side, where it
can be taken for the next branch's. Branches part at a fork below their node, so as to clear the taller boxes beside it.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..checks import check_number
from ..export.text import heaviest_nodes, size
from ..export.wording import counted, label
from ..learning.model import TreeModel
from ..tree.conditions import condition_into
from .captions import Names, branch_text, quantity, renamed, short_answer, shortened
from .certainty import certainty, certainty_note
from .colours import MUTED, RULE, Palette, shades
from .fonts import FAMILIES
from .markup import line, side_by_side, stacked, swatch, wrapped

_LEGIBLE_NODES, _NODES_IN_A_SUMMARY, _LEGIBLE_BRANCHES = 41, 25, 12
_MOST_NODES = 1_001
"""Beyond this, the layout takes minutes."""
_LEVELS_SHOWN, _LINE_WIDTH, _LONGEST_TEXT, _BAR_WIDTH, _KEYS_IN_A_ROW = 6, 24, 120, 80, 7


def to_dot(model: TreeModel, *, max_depth: int | None = None, names: Names = None) -> str:
    check_number("max_depth", max_depth, 0, whole=True, optional=True)
    return "\n".join(Drawing(renamed(model, names), max_depth).statements()) + "\n"


def _lines(text: str, points: float = 11, *, bold: bool = False) -> list[str]:
    return [line(each, points, bold=bold) for each in wrapped(shortened(text, _LONGEST_TEXT), _LINE_WIDTH)]


class Drawing:
    def __init__(self, model: TreeModel, max_depth: int | None) -> None:
        self.model, self.tree = model, model.tree
        if max_depth is None:
            is_small = len(self.tree.nodes) <= _LEGIBLE_NODES
            expanded = heaviest_nodes(self.tree, _LEGIBLE_NODES if is_small else _NODES_IN_A_SUMMARY)
            most_branches = _LEGIBLE_NODES if self.tree.nodes["n_children"][0] < _LEGIBLE_NODES else _LEGIBLE_BRANCHES
        else:
            within = self.tree.depths < max_depth
            is_small = self.tree.nodes["n_children"][within].sum() < _MOST_NODES
            expanded = within if is_small else within & heaviest_nodes(self.tree, _MOST_NODES)
            most_branches = _MOST_NODES
        self.branches: dict[int, list[int]] = {}
        """The children that are drawn, for each node that is."""
        drawn = [0]
        for node in drawn:
            children = self.tree.children(node) if expanded[node] else range(0)
            heaviest = sorted(children, key=lambda child: -self.tree.nodes["weight"][child])[:most_branches]
            self.branches[node] = sorted(heaviest)
            drawn += self.branches[node]
        self.ends = [node for node in drawn if not self.branches[node]]

    def statements(self) -> Iterator[str]:
        font = f'fontname="{",".join(FAMILIES)},sans-serif"'
        yield "digraph tree {"
        yield f"graph [ordering=out, splines=line, ranksep=0.12, nodesep=0.18, pad=0.12, margin=0, {font}];"
        yield f'node [shape=box, color="{RULE}", penwidth=0.8, margin="0.07,0.04", width=0, height=0, {font}];'
        yield f'edge [color="{MUTED}", penwidth=0.8, arrowhead=none, arrowsize=0.6];'
        for node, children in self.branches.items():
            yield f"node{node} [{self._box(node)}];"
            if children:
                yield f'fork{node} [shape=point, width=0.005, color="{MUTED}"];'
                yield f"node{node} -> fork{node} [weight=100];"
            for child in children:
                yield from self._branch(node, child)
            if children and (n_hidden := len(self.tree.children(node)) - len(children)):
                text = f"and {counted(n_hidden, 'smaller branch', 'smaller branches')}"
                yield f"more{node} [shape=plain, label={stacked(_lines(text, 10))}];"
                yield f"fork{node} -> more{node}:n [style=dashed, minlen=3];"
        yield f"label={stacked([line(' ', 6), *self._key(), *(line(note, 9, MUTED) for note in self._notes())], 2)};"
        yield "}"

    def _branch(self, node: int, child: int) -> Iterator[str]:
        text = branch_text(condition_into(self.tree, child), self.model.schema, _LEVELS_SHOWN)
        share = self.tree.nodes["share"][child]
        mark = "dot" if share == 1 else "odot" if share else "none"
        yield f"branch{child} [shape=plain, label={stacked(_lines(text, 10.5))}];"
        yield f"fork{node} -> branch{child}:n [minlen=3];"
        yield f"branch{child} -> node{child} [arrowhead={mark}, weight=100];"

    def _box(self, node: int) -> str:
        model, count = self.model, line(size(self.model, node), 9.5, MUTED)
        if self.branches[node]:
            name = label(model.schema.names[self.tree.tested_columns[node]])
            return f'style="rounded,filled", fillcolor="#f2f2f2", label={stacked([*_lines(name, bold=True), count])}'
        parts = [*_lines(short_answer(model, node), bold=True), count]
        if self.tree.nodes["weight"][node]:
            parts.append(self._bar(node))
        else:
            parts.append(line("as its parent", 9.5, MUTED))
        if text := certainty(model, node):
            parts.append(line(text, 9.5))
        if self.tree.is_leaf[node]:
            return f"label={stacked(parts)}"
        parts.append(line(f"{self.tree.leaves_under[node]:,} leaves below", 9.5, MUTED))
        return f"style=dashed, label={stacked(parts)}"

    @cached_property
    def _palette(self) -> Palette:
        return Palette.of(self.model)

    @cached_property
    def _range(self) -> tuple[float, float]:
        means = self.tree.answers[self.ends]
        return float(means.min()), float(means.max())

    def _bar(self, node: int) -> str:
        if self.model.classes is None:
            low, high = self._range
            (colour,) = shades(np.array([(self.tree.answers[node] - low) / (high - low or 1)]))
            return side_by_side([swatch(colour, _BAR_WIDTH)], _BAR_WIDTH)
        totals = self._palette.totals(self.model.class_counts[node])
        widths = np.maximum(np.round(totals / totals.sum() * _BAR_WIDTH), totals > 0).astype(int)
        widths[widths.argmax()] += _BAR_WIDTH - widths.sum()
        cells = [swatch(*pair) for pair in zip(self._palette.colours, widths, strict=True) if pair[1]]
        return side_by_side(cells, _BAR_WIDTH)

    def _key(self) -> list[str]:
        """The legend's rows of colours."""
        target = shortened(label(self.model.target_name), 60)
        if self.model.classes is None:
            low, high = (line(f"  {quantity(self.model, end)}  ", 10) for end in self._range)
            ramp = "".join(line("■", 12, colour) for colour in shades(np.linspace(0, 1, 9)))
            return [line(f"Mean {target}", 10, bold=True) + (low + ramp + high if len(self.ends) > 1 else "")]
        keys = [line(target, 10, bold=True)]
        for name, colour in zip(self._palette.names, self._palette.colours, strict=True):
            keys.append(line("    ■", 12, colour) + line(f" {shortened(name, 40)}", 10))
        return ["".join(keys[start : start + _KEYS_IN_A_ROW]) for start in range(0, len(keys), _KEYS_IN_A_ROW)]

    def _notes(self) -> Iterator[str]:
        yield from certainty_note(self.model)
        shares = self.tree.nodes["share"][list(self.branches)[1:]]
        if (shares == 1).any():
            has_surrogates = (self.tree.nodes["n_splits"][list(self.branches)] > 1).any()
            unless = ", unless a surrogate split places them" if has_surrogates else ""
            yield f"● Rows that lack the value go this way{unless}."
        if ((shares > 0) & (shares < 1)).any():
            yield "○ Rows that lack the value are shared among these branches, in proportion to their sizes."
        if len(self.branches) < len(self.tree.nodes):
            yield f"Shortened from {self.tree.n_leaves:,} leaves. Dashes mark the branches that are not drawn in full."
