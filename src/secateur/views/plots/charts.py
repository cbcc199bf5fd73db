"""The error curve and the importances."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, PercentFormatter, StrMethodFormatter

from ...checks import check_number
from ...export.wording import counted, label, percent
from ...learning.model import TreeModel
from ..captions import Names, renamed
from ..choices import chosen_rows, error_name, ranked_columns, validation_name
from ..colours import BLUE, INK, MUTED, RED, RULE
from .axes import axes_or_new, fit_fonts, plain

_MOST_BARS = 30


def _leaves(count: int) -> str:
    return counted(count, "leaf", "leaves")


def plot_cp(model: TreeModel, ax: Axes | None = None) -> Axes:
    ax, table = axes_or_new(ax), model.sequence.table
    sizes, chosen = table["n_leaves"], chosen_rows(model)
    barred = np.arange(len(sizes))
    if len(sizes) > _MOST_BARS:  # evenly spread on a log scale
        spread = np.searchsorted(sizes, np.geomspace(1, sizes[-1], _MOST_BARS).round())
        barred = np.unique([*spread, *chosen.values()])
    name = "Training" if chosen else "Training (this tree was not validated)"
    keys = ax.plot(sizes, table["rel_error"], "s--", color=RULE, ms=3, lw=1, markevery=list(barred), label=name)
    if chosen:
        errors, spreads = table["xerror"], table["xstd"]
        ax.errorbar(sizes[barred], errors[barred], spreads[barred], fmt="none", color=BLUE, lw=0.8, capsize=2)
        name = f"{validation_name(model)} ± 1 SE"
        keys += ax.plot(sizes, errors, "o-", color=BLUE, ms=3.5, lw=1.3, markevery=list(barred), label=name)
        limit = (errors + spreads)[chosen["Minimum"]]
        keys.append(ax.axhline(limit, color=MUTED, lw=0.8, ls=":", label="Minimum + 1 SE"))
        for (choice, row), marker, colour, size in zip(chosen.items(), "oD", (RED, INK), (9, 11), strict=True):
            name = f"{choice}: {_leaves(sizes[row])}"
            keys += ax.plot(sizes[row], errors[row], marker, color=colour, ms=size, mfc="none", mew=1.4, label=name)
    if model.row is not None:
        name = f"This tree: {_leaves(model.tree.n_leaves)}"
        keys.append(ax.axvline(model.tree.n_leaves, color="#dddddd", lw=4, zorder=0, label=name))
    if sizes[-1] > _MOST_BARS:
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if sizes[-1] < 500 else (1,)))
        ax.xaxis.set_minor_formatter(NullFormatter())
    else:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.set(xlabel="Leaves", ylabel=error_name(model), ylim=(0, None))
    ax.legend(handles=keys, frameon=False, fontsize="small", ncols=2, loc="lower left", bbox_to_anchor=(0, 1))
    return ax


def plot_importance(model: TreeModel, ax: Axes | None = None, top: int = 20, names: Names = None) -> Axes:
    check_number("top", top, 1, whole=True)
    model, ranked = renamed(model, names), ranked_columns(model)
    shown, shares = ranked[:top], model.importances[ranked[:top]]
    ax = axes_or_new(ax, height=1.2 + 0.3 * max(len(shown), 2))
    bars = ax.barh(range(len(shown)), shares, 0.7, color=BLUE)
    ax.bar_label(bars, [percent(share) for share in shares], padding=3, fontsize="small")
    ax.set_yticks(range(len(shown)), [plain(label(model.schema.names[column])) for column in shown])
    ax.tick_params(axis="y", length=0)
    ax.xaxis.set_major_formatter(PercentFormatter(1, 0))
    ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    title = "Share of the gain" + ", surrogate splits included" * bool((model.tree.nodes["n_splits"] > 1).any())
    title += f" (top {top} of {len(ranked):,} columns)" * (len(ranked) > top)
    ax.set(xlabel=title, xlim=(0, 1.12 * shares[0] if shown else 1), ylim=(max(len(shown), 1) - 0.4, -0.6))
    if not shown:
        ax.text(0.5, 0.5, "The tree has no split.", ha="center", va="center", transform=ax.transAxes)
    fit_fonts(ax)
    return ax
