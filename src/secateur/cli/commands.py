"""The commands and their help. Each imports what it needs when it runs, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Group, Parameter

from ..version import __version__
from .options import WHOLE, Classes, Columns, DataPath, Growing, Pruning, Reading

app = App(
    name="secateur",
    help="Decision trees that people can read and trust.\n\nTry: `secateur fit example:penguins --target species`",
    version=__version__,
    default_parameter=Parameter(negative=(), show_default=False),
    group_parameters=Group("Output", sort_key=9),
    group_arguments=Group("Arguments", sort_key=0),
)

Output = Annotated[Path | None, Parameter(alias="-o")]


@app.command(sort_key=1)
def fit(
    data: DataPath,
    /,
    *,
    columns: Columns,
    growing: Growing | None = None,
    pruning: Pruning | None = None,
    classes: Classes | None = None,
    reading: Reading | None = None,
    output: Output = None,
    json: bool = False,
    full: bool = False,
) -> None:
    """Grow a tree, cross-validate it and prune it.

    Parameters
    ----------
    data
        A CSV, Excel or Parquet file, - for standard input, or example:penguins.
    output
        Save the model to this JSON file.
    json
        Print one JSON object in place of the summary.
    full
        Shorten nothing, however large the tree.
    """
    from . import display, paths
    from .dataset import read_dataset
    from .fitting import fit_dataset

    pruning = pruning or Pruning()
    paths.check_output(output, data, pruning.validation)
    dataset = read_dataset(data, columns, reading or Reading(), pruning.validation)
    model = fit_dataset(dataset, growing or Growing(), pruning, classes or Classes())
    paths.save(model, output)
    display.present(model, dataset, as_json=json, full=full, saved_to=output)


@app.command(sort_key=2)
def predict(
    model: Path,
    data: DataPath,
    /,
    *,
    reading: Reading | None = None,
    output: Output = None,
    proba: bool = False,
    keep: list[str] | None = None,
) -> None:
    """Answer for each row of a table, as CSV.

    Parameters
    ----------
    model
        A file that fit saved.
    data
        A table with the model's columns, or - for standard input.
    output
        Write to this CSV, TSV or Parquet file, and not to standard output.
    proba
        Add each class's probability.
    keep
        Copy these columns, such as an identifier, to the output.
    """
    from ..export.model_file import load_model
    from . import paths, scoring

    paths.check_output(output, data, model)
    scoring.write(scoring.score(load_model(model), data, reading or Reading(), proba, keep), output)


@app.command(sort_key=3)
def show(model: Path, /, *, json: bool = False, full: bool = False) -> None:
    """Print a saved model.

    Parameters
    ----------
    model
        A file that fit saved.
    json
        Print one JSON object in place of the summary.
    full
        Shorten nothing, however large the tree.
    """
    from ..export.model_file import load_model
    from . import display

    display.present(load_model(model), None, as_json=json, full=full)


@app.command(sort_key=4)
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
    from ..export.model_file import load_model
    from . import display, paths
    from .terminal import notice, working

    if [cp, alpha, n_leaves].count(None) != 2:
        raise ValueError("Say where to prune with exactly one of --cp, --alpha and --n-leaves.")
    paths.check_output(output)
    with working("Pruning"):
        pruned = load_model(model).prune(cp=cp, alpha=alpha, n_leaves=n_leaves)
    paths.save(pruned, output)
    display.present(pruned, None, as_json=json, full=full, saved_to=output)
    if output is None:
        notice("The model file is unchanged. Add --output FILE to keep this tree.")
