from pathlib import Path

from ..cluster.options import Cluster, MaxBins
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
    cluster: Cluster | None = None,
    max_bins: MaxBins = None,
    output: Output = None,
    report: Path | None = None,
    json: bool = False,
    full: bool = False,
) -> None:
    """Grow a tree, cross-validate it and prune it; or fit a maximum-entropy model.

    Parameters
    ----------
    data
        A CSV, Excel or Parquet file, a folder or glob of Parquet files, - for standard input, or example:penguins.
    max_bins
        Large nodes cut a column with more distinct values at this many quantiles. Default: 1024.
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
    maxent, columns, reading = maxent or MaxEnt(), columns or Columns(), reading or Reading()
    if growing.algorithm != "maxent" and (unused := given_options(maxent)):
        raise ValueError(f"{next(iter(unused))} has a meaning only with --algorithm maxent.")
    paths.check_model_output(output, data, pruning.validation)
    paths.check_report(report, output, data, pruning.validation)
    outputs = Outputs(output, report, json, full)
    if cluster and cluster.option:
        from ..cluster import refusals

        refusals.check_cluster(cluster, data)
        refusals.check_fit(cluster, growing, pruning, reading, max_bins, report)
        refusals.check_solver(cluster, maxent)
        from ..cluster import fit as on_cluster

        with on_cluster.opened(cluster, data, columns, reading, pruning.validation) as (table, held_out):
            if growing.algorithm == "maxent":
                on_cluster.run_maxent(table, held_out, maxent, growing, pruning, classes, outputs)
            else:
                on_cluster.run_tree(table, held_out, growing, pruning, classes, max_bins, outputs)
        return
    if max_bins is not None:
        raise ValueError("--max-bins has a meaning only with --workers or --scheduler. In memory, every cut is tried.")
    dataset = read_dataset(data, columns, reading, pruning.validation)
    if growing.algorithm == "maxent":
        run_maxent(dataset, maxent, growing, pruning, classes, outputs)
    else:
        run_tree(dataset, growing, pruning, classes, outputs)
