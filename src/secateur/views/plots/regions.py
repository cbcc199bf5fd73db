"""What a tree answers over the plane of two columns, with the rows on top."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize, to_rgb
from matplotlib.lines import Line2D

from ...arrays import Floats, Indices
from ...data.parsing import DAY, Kind
from ...data.schema import Column
from ...data.source import Source
from ...data.target import as_numbers, class_positions, parse_target
from ...export.wording import label
from ...learning.model import TreeModel
from ...tree import predicting
from ...tree.tree import Tree
from ..captions import Names, renamed
from ..choices import ranked_columns
from ..colours import INK, MUTED, Palette
from .axes import axes_or_new, fit_fonts, plain

_MOST_CELLS, _MOST_POINTS, _MOST_LEVELS = 200, 2_000, 50
_MARKERS = "os^DvPX<>ph*."


class Scale(NamedTuple):
    """One column, in the model's codes, cut into cells within which the tree cannot tell values apart."""

    column: Column
    edges: Floats

    @classmethod
    def of(cls, model: TreeModel, position: int, values: Floats) -> Self:
        column = model.schema.columns[position]
        if len(column.levels) > _MOST_LEVELS:
            raise ValueError(f"{column.name!r} has too many categories for an axis; the limit is {_MOST_LEVELS}.")
        if column.levels:
            return cls(column, np.arange(-0.5, len(column.levels), dtype=np.float64))
        margin = 0.04 * (np.ptp(values) or (DAY if column.kind is Kind.DATE else abs(values[0]) or 1))
        low, high = values.min() - margin, values.max() + margin
        tree = model.tree
        cuts = tree.splits["threshold"][tree.nodes["first_split"][tree.tested_columns == position]]
        edges = np.unique([low, high, *cuts[(low < cuts) & (cuts < high)]])
        return cls(column, edges if len(edges) <= _MOST_CELLS else np.linspace(low, high, _MOST_CELLS))

    @property
    def middles(self) -> Floats:
        return (self.edges[1:] + self.edges[:-1]) / 2

    def placed(self, codes: Floats) -> Floats:
        return codes / DAY + dates.date2num(np.datetime64(0, "D")) if self.column.kind is Kind.DATE else codes  # type: ignore[no-untyped-call]

    def scattered(self, codes: Floats, random: np.random.Generator) -> Floats:
        """Rows of one category are spread out, so that they do not hide one another."""
        return self.placed(codes) + (random.uniform(-0.3, 0.3, len(codes)) if self.column.levels else 0)

    def letter(self, axis: Any, name: str) -> None:
        axis.set_label_text(plain(label(name) + f" ({self.column.unit})" * bool(self.column.unit)))
        if self.column.levels:
            texts = [plain(label(level), 24) for level in self.column.levels]
            is_crowded = axis.axis_name == "x" and len(texts) * max(map(len, texts)) > 50
            axis.set_ticks(self.middles, texts, rotation=90 if is_crowded else 0, fontsize=min(10, 220 / len(texts)))
        elif self.column.kind is Kind.DATE:
            axis.axis_date()
            axis.set_major_formatter(dates.ConciseDateFormatter(axis.get_major_locator()))  # type: ignore[no-untyped-call]


def plot_regions(
    model: TreeModel, X: Any, y: Any, features: Sequence[str | int] | None, ax: Axes | None = None, names: Names = None
) -> Axes:
    pair, shown = _pair(model, features), renamed(model, names)
    matrix = model.schema.encode(Source(X), pair)
    truth = parse_target(y, len(matrix))
    target = as_numbers(truth) if model.classes is None else class_positions(truth, model.classes)
    known = [_is_known(model.schema.columns[i], matrix[:, i]) for i in pair]
    rows = np.flatnonzero(known[0] & known[1] & (model.classes is None or target < len(model.classes)))
    if not len(rows):
        raise ValueError(
            "No row has both of these columns and one of the model's classes, so there is nothing to plot."
        )
    across, up = (Scale.of(model, i, matrix[rows, i]) for i in pair)
    grid = np.full((len(up.middles) * len(across.middles), matrix.shape[1]), np.nan)
    grid[:, pair] = np.stack(np.meshgrid(across.middles, up.middles), axis=-1).reshape(-1, 2)
    answers = predicting.answers(_averaging(model.tree, pair), grid).reshape(len(up.middles), -1)

    ax, random = axes_or_new(ax, 6.8, 4.8), np.random.default_rng(0)
    if len(rows) > _MOST_POINTS:
        rows = random.choice(rows, _MOST_POINTS, replace=False)
    edges = across.placed(across.edges), up.placed(up.edges)
    points = across.scattered(matrix[rows, pair[0]], random), up.scattered(matrix[rows, pair[1]], random)
    paint = _paint_means if model.classes is None else _paint_classes
    painted = paint(ax, shown, edges, answers, points, target[rows])
    ax.add_collection(_borders(*edges, answers), autolim=False)
    for scale, axis, i in zip((across, up), (ax.xaxis, ax.yaxis), pair, strict=True):
        scale.letter(axis, shown.schema.names[i])
    ax.set(xlim=edges[0][[0, -1]], ylim=edges[1][[0, -1]])
    ax.set_title(_caption(shown, pair, len(rows), len(matrix)), loc="left", fontsize="small", color=MUTED)
    fit_fonts(*painted)
    return ax


def _pair(model: TreeModel, features: Sequence[str | int] | None) -> list[int]:
    schema = model.schema
    usable = np.flatnonzero(schema.is_used).tolist()
    if features is None:
        ranked = dict.fromkeys(_tested(model) + usable)
        pair = sorted(ranked, key=lambda i: len(schema.columns[i].levels) > _MOST_LEVELS)[:2]
    else:
        positions: dict[Any, int] = {key: i for i in usable for key in (i, schema.names[i])}
        features = [features] if isinstance(features, str | int) else list(features)
        if unknown := [feature for feature in features if feature not in positions]:
            raise ValueError(
                f"features has {unknown[0]!r}, which is not the name or position of a column in the model."
            )
        pair = [positions[feature] for feature in features]
    if len(pair) != 2 or pair[0] == pair[1]:
        raise ValueError("Decision regions need two different columns.")
    return pair


def _tested(model: TreeModel) -> list[int]:
    """The columns of the tree's own tests, the most important first."""
    tested = set(model.tree.tested_columns.tolist()) - {-1}
    return list(dict.fromkeys([column for column in ranked_columns(model) if column in tested] + sorted(tested)))


def _is_known(column: Column, values: Floats) -> Any:
    return values >= 0 if column.levels else np.isfinite(values)


def _averaging(tree: Tree, pair: list[int]) -> Tree:
    """The tree in which a test of any other column shares a row among its branches, as the training rows went."""
    nodes, others = tree.nodes.copy(), np.flatnonzero(~tree.is_leaf & ~np.isin(tree.tested_columns, pair))
    children = np.flatnonzero(np.isin(tree.parents, others))
    nodes["n_splits"][others] = 1
    nodes["share"][children] = nodes["weight"][children] / nodes["weight"][tree.parents[children]]
    return replace(tree, nodes=nodes, is_multiway=True)


def _caption(model: TreeModel, pair: list[int], n_shown: int, n_rows: int) -> str:
    others = [plain(label(model.schema.names[i])) for i in _tested(model) if i not in pair]
    listed = " and ".join(others) if len(others) <= 2 else f"{len(others):,} other columns"
    sentences = [f"Regions average over the tests of {listed}."] * bool(others)
    return "\n".join(sentences + [f"{n_shown:,} of {n_rows:,} rows are shown."] * (n_shown < n_rows))


Pair = tuple[Floats, Floats]


def _paint_classes(
    ax: Axes, model: TreeModel, edges: Pair, answers: Indices, points: Pair, target: Floats
) -> list[Axes]:
    palette = Palette.of(model)
    tints = 1 - 0.28 * (1 - np.array([to_rgb(colour) for colour in palette.colours]))
    ax.pcolormesh(*edges, palette.of_class[answers], cmap=ListedColormap(tints), vmin=-0.5, vmax=len(tints) - 0.5)
    groups, keys = palette.of_class[target.astype(np.intp)], []
    for group, (colour, marker) in enumerate(zip(palette.colours, _MARKERS, strict=False)):
        across, up = (values[groups == group] for values in points)
        ax.scatter(across, up, 20 if len(target) < 500 else 9, colour, marker=marker, edgecolors=INK, lw=0.3, zorder=3)
        keys.append(Line2D([], [], color=colour, marker=marker, ls="", mec=INK, mew=0.3))
    title = plain(label(model.target_name), 24)
    legend = ax.legend(keys, ["-"] * len(keys), title=title, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    for text, name in zip(legend.get_texts(), palette.names, strict=True):
        text.set_text(plain(name, 24))  # afterwards, since a legend may drop a name that starts with "_"
    return [ax]


def _paint_means(ax: Axes, model: TreeModel, edges: Pair, answers: Floats, points: Pair, target: Floats) -> list[Axes]:
    norm = Normalize(min(target.min(), answers.min()), max(target.max(), answers.max()))
    mesh = ax.pcolormesh(*edges, answers, cmap="viridis_r", norm=norm)
    ax.scatter(*points, 20, target, cmap="viridis_r", norm=norm, edgecolors="white", lw=0.5, zorder=3)
    return [ax, ax.figure.colorbar(mesh, ax=ax, label=plain(label(model.target_name))).ax]


def _borders(across: Floats, up: Floats, answers: Any) -> LineCollection:
    """A line wherever neighbouring cells have different answers."""
    upright = [[(across[j + 1], up[i]), (across[j + 1], up[i + 1])] for i, j in np.argwhere(np.diff(answers, axis=1))]
    level = [[(across[j], up[i + 1]), (across[j + 1], up[i + 1])] for i, j in np.argwhere(np.diff(answers, axis=0))]
    return LineCollection(upright + level, colors=MUTED, linewidths=0.7)
