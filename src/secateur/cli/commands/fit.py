from functools import partial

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
    json
        Print one JSON object in place of the summary.
    full
        Shorten nothing, however large the tree.
    """
    from .. import display, paths
    from ..dataset import read_dataset
    from ..evaluation import cross_validate
    from ..fitting import fit_dataset, given_options, settings_for
    from ..terminal import working
    from ..verdict import validated_score

    growing, pruning, classes = growing or Growing(), pruning or Pruning(), classes or Classes()
    maxent = maxent or MaxEnt()
    if growing.algorithm != "maxent" and (unused := given_options(maxent)):
        raise ValueError(f"{next(iter(unused))} has a meaning only with --algorithm maxent.")
    paths.check_model_output(output, data, pruning.validation)
    dataset = read_dataset(data, columns or Columns(), reading or Reading(), pruning.validation)
    if growing.algorithm == "maxent":
        from ..maxent import fit_maxent_dataset, maxent_settings_for, validate
        from ..maxent_display import present_maxent

        maxent_settings = maxent_settings_for(dataset, maxent, growing, pruning, classes)
        with working("Fitting"):
            fitted = fit_maxent_dataset(maxent_settings, dataset)
        paths.save(fitted, output)
        with working("Validating") as progress:
            score = validate(fitted, dataset, pruning, progress)
        present_maxent(fitted, dataset, score, as_json=json, full=full, saved_to=output)
        return
    settings = settings_for(dataset, growing, pruning, classes)
    with working("Growing") as progress:
        model = fit_dataset(settings, dataset, progress)
    paths.save(model, output)
    refitted = None
    if validated_score(model) is None and pruning.cv != 0:
        with working("Cross-validating") as progress:
            fit_fold = partial(fit_dataset, settings)
            refitted = cross_validate(fit_fold, dataset, settings.cv, settings.random_state, progress)
    display.present(model, dataset, refitted, as_json=json, full=full, saved_to=output)
