from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ..options import WHOLE, Output


def prune(
    model: Path,
    /,
    *,
    cp: Annotated[float | None, Parameter(group="Which tree")] = None,
    alpha: Annotated[float | None, Parameter(group="Which tree")] = None,
    n_leaves: Annotated[int | None, WHOLE, Parameter(group="Which tree")] = None,
    output: Output = None,
    json: bool = False,
    full: bool = False,
) -> None:
    """Take another tree from a model's cp table, smaller or larger, with no refit.

    Parameters
    ----------
    model
        A file that fit saved.
    cp
        The best tree at this cp.
    alpha
        The best tree at this price for a leaf.
    n_leaves
        The largest tree with at most this many leaves.
    output
        Save the new model to this JSON file.
    json
        Print one JSON object in place of the summary.
    full
        Shorten nothing, however large the tree.
    """
    from ...export.model_file import load_tree
    from .. import display, paths
    from ..terminal import notice, working

    if [cp, alpha, n_leaves].count(None) != 2:
        raise ValueError("Say where to prune with exactly one of --cp, --alpha and --n-leaves.")
    paths.check_model_output(output)
    with working("Pruning"):
        pruned = load_tree(model).prune(cp=cp, alpha=alpha, n_leaves=n_leaves)
    paths.save(pruned, output)
    display.present(pruned, as_json=json, full=full, saved_to=output)
    if n_leaves is not None and pruned.tree.n_leaves < n_leaves:
        larger = [size for size in pruned.sequence.table["n_leaves"] if size > n_leaves]
        others = f"The next has {larger[0]:,}." if larger else "There is none larger."
        notice(f"No tree in the cp table has {n_leaves:,} leaves, so this one has {pruned.tree.n_leaves:,}. {others}")
    if output is None:
        notice("The model file is unchanged. Add --output FILE to keep this tree.")
