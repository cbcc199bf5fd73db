"""The work of `secateur fit` on a cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ...distributed.job import ClusterJob
from ...reading import Folder, is_parquet
from .. import display, paths
from ..description import Description
from ..fit_command import Outputs
from ..fitting import settings_for
from ..options import Classes, Columns, Growing, MaxEnt, Pruning, Reading
from ..terminal import notice, working
from ..verdict import validated_score
from .options import Cluster
from .session import connected
from .table import ClusterTable, Plan
from .validation import Validation


@contextmanager
def opened(
    cluster: Cluster, data: str, columns: Columns, reading: Reading, validation: str | None
) -> Iterator[tuple[ClusterTable, str | Folder | None]]:
    """The training table on a running cluster, and where the validation rows are."""
    plan, folder = Plan.of(Folder.open(data), columns, reading)
    held_out = Folder.open(validation) if validation is not None and is_parquet(validation) else validation
    with connected(cluster):
        yield ClusterTable.read(data, folder, plan), held_out


def run_tree(
    table: ClusterTable,
    held_out: str | Folder | None,
    growing: Growing,
    pruning: Pruning,
    classes: Classes,
    max_bins: int | None,
    outputs: Outputs,
) -> None:
    settings = settings_for(table.description, growing, pruning, classes)
    settings = replace(settings, max_bins=max_bins or settings.max_bins)
    description, validation = _with_validation(table, held_out)
    X_val, y_val = validation.columns() if validation else (None, None)
    with table.pieces.progress("Encoding"):
        job = ClusterJob.of(settings, *table.columns(), X_val, y_val)
    if job.notice:
        notice(job.notice)
    with working("Growing") as progress:
        model = replace(job, progress=progress).run().model
    model = replace(model, schema=description.as_read(model.schema))
    paths.save(model, outputs.model)
    measured = validation.score(model) if validation and validated_score(model) is None else None
    display.present(model, description, measured, as_json=outputs.as_json, full=outputs.full, saved_to=outputs.model)
    if not validation and validated_score(model) is None and pruning.cv != 0:
        _say_not_validated()


def run_maxent(
    table: ClusterTable,
    held_out: str | Folder | None,
    options: MaxEnt,
    growing: Growing,
    pruning: Pruning,
    classes: Classes,
    outputs: Outputs,
) -> None:
    from ...distributed.maxent import fit_on_cluster
    from ..maxent import maxent_settings_for
    from ..maxent_display import present_maxent

    settings = maxent_settings_for(table.description, options, growing, pruning, classes)
    settings = replace(settings, categorical_features=table.description.categorical or None)
    description, validation = _with_validation(table, held_out)
    with table.pieces.progress("Encoding, then fitting"):
        model = fit_on_cluster(settings, *table.columns())
    model = model.with_schema(description.as_read(model.schema))
    paths.save(model, outputs.model)
    score = validation.score(model) if validation else None
    present_maxent(model, description, score, as_json=outputs.as_json, full=outputs.full, saved_to=outputs.model)
    if not validation and pruning.cv != 0:
        _say_not_validated()


def _with_validation(table: ClusterTable, held_out: str | Folder | None) -> tuple[Description, Validation | None]:
    if held_out is None:
        return table.description, None
    validation = Validation(held_out, table)
    return replace(table.description, notes=validation.notes), validation


def _say_not_validated() -> None:
    notice("On a cluster the whole fit is not repeated for each fold. To measure the error, add --validation.")
