from functools import partial

from ..options import Classes, Columns, DataPath, Growing, Output, Pruning, Reading


def fit(
    data: DataPath,
    /,
    *,
    columns: Columns | None = None,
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
    from .. import display, paths
    from ..dataset import read_dataset
    from ..evaluation import cross_validate
    from ..fitting import fit_dataset, settings_for
    from ..terminal import working
    from ..verdict import validated_score

    pruning = pruning or Pruning()
    paths.check_model_output(output, data, pruning.validation)
    dataset = read_dataset(data, columns or Columns(), reading or Reading(), pruning.validation)
    settings = settings_for(dataset, growing or Growing(), pruning, classes or Classes())
    with working("Growing") as progress:
        model = fit_dataset(settings, dataset, progress)
    paths.save(model, output)
    refitted = None
    if validated_score(model) is None and pruning.cv != 0:
        with working("Cross-validating") as progress:
            fit_fold = partial(fit_dataset, settings)
            refitted = cross_validate(fit_fold, dataset, settings.cv, settings.random_state, progress)
    display.present(model, dataset, refitted, as_json=json, full=full, saved_to=output)
