"""The work of `secateur fit`: fit, save, validate, report and print."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from . import display, paths
from .dataset import Dataset
from .evaluation import cross_validate, on_validation_rows
from .fitting import fit_dataset, settings_for
from .options import Classes, Growing, MaxEnt, Pruning
from .terminal import notice, working
from .verdict import validated_score

if TYPE_CHECKING:
    from ..views.report.columns import Origin


class Outputs(NamedTuple):
    model: Path | None
    report: Path | None
    as_json: bool
    full: bool


def run_tree(dataset: Dataset, growing: Growing, pruning: Pruning, classes: Classes, outputs: Outputs) -> None:
    settings = settings_for(dataset, growing, pruning, classes)
    with working("Growing") as progress:
        model = fit_dataset(settings, dataset, progress)
    paths.save(model, outputs.model)
    measured = None
    # Rows that early stopping held out have chosen the splits, so their error would flatter the tree.
    is_flattered = settings.needs_validation_rows and not model.n_folds and dataset.X_val is None
    if validated_score(model) is None and dataset.X_val is not None:
        measured = on_validation_rows(model, dataset)
    elif (validated_score(model) is None or is_flattered) and pruning.cv != 0:
        with working("Cross-validating") as progress:
            fit_fold = partial(fit_dataset, settings)
            measured = cross_validate(fit_fold, dataset, settings.cv, settings.random_state, progress)
    if outputs.report:
        from ..views.report.tree_page import write_report

        with working("Writing the report"):
            rows, origin = (dataset.X, dataset.y, dataset.weights), _origin(dataset, outputs)
            write_report(model, outputs.report, *rows, X_val=dataset.X_val, y_val=dataset.y_val, origin=origin)
        notice(f"Wrote the report to {outputs.report}.")
    display.present(model, dataset, measured, as_json=outputs.as_json, full=outputs.full, saved_to=outputs.model)


def run_maxent(
    dataset: Dataset, options: MaxEnt, growing: Growing, pruning: Pruning, classes: Classes, outputs: Outputs
) -> None:
    from .maxent import fit_maxent_dataset, maxent_settings_for, validate
    from .maxent_display import present_maxent

    settings = maxent_settings_for(dataset, options, growing, pruning, classes)
    with working("Fitting"):
        model = fit_maxent_dataset(settings, dataset)
    paths.save(model, outputs.model)
    with working("Validating") as progress:
        score = validate(model, dataset, pruning, progress)
    if outputs.report:
        from ..views.report.maxent_page import write_maxent_report

        with working("Writing the report"):
            rows = dataset.X, dataset.y, dataset.weights
            write_maxent_report(model, outputs.report, *rows, origin=_origin(dataset, outputs))
        notice(f"Wrote the report to {outputs.report}.")
    present_maxent(model, dataset, score, as_json=outputs.as_json, full=outputs.full, saved_to=outputs.model)


def _origin(dataset: Dataset, outputs: Outputs) -> Origin:
    """A report is made to be passed on, so it names files without their folders."""
    from ..views.report.columns import Origin

    model_name = outputs.model.name if outputs.model else Origin.model_path
    return Origin(Path(dataset.source).name, dataset.notes, dataset.left_out, model_name)
