from pathlib import Path

from ..options import Classes, Columns, DataPath, Growing, MaxEnt, Output, Pruning, Reading


def fit(
    data: DataPath,
    /,
    *,
    columns: Columns | None = None,
    growing: Growing | None = None,
    pruning: Pruning | None = None,
    classes: Classes | None = None,
    maxent: MaxEnt | None = None,
    reading: Reading | None = None,
    output: Output = None,
    report: Path | None = None,
    json: bool = False,
    full: bool = False,
) -> None:
    """Grow a tree, cross-validate it and prune it; or fit a maximum-entropy model.

    Parameters
    ----------
    data
        A CSV, Excel or Parquet file, - for standard input, or example:penguins.
    output
        Save the model to this JSON file.
    report
        Write an interactive report to this HTML file.
    json
        Print one JSON object in place of the summary.
    full
        Shorten nothing, however large the tree.
    """
    from .. import paths
    from ..dataset import read_dataset
    from ..fit_command import Outputs, run_maxent, run_tree
    from ..fitting import given_options

    growing, pruning, classes = growing or Growing(), pruning or Pruning(), classes or Classes()
    maxent = maxent or MaxEnt()
    if growing.algorithm != "maxent" and (unused := given_options(maxent)):
        raise ValueError(f"{next(iter(unused))} has a meaning only with --algorithm maxent.")
    paths.check_model_output(output, data, pruning.validation)
    paths.check_report(report, output, data, pruning.validation)
    dataset = read_dataset(data, columns or Columns(), reading or Reading(), pruning.validation)
    outputs = Outputs(output, report, json, full)
    if growing.algorithm == "maxent":
        run_maxent(dataset, maxent, growing, pruning, classes, outputs)
    else:
        run_tree(dataset, growing, pruning, classes, outputs)
