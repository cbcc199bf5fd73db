from pathlib import Path

from ..cluster.options import Cluster
from ..options import DataPath, Output, Reading


def predict(
    model: Path,
    data: DataPath,
    /,
    *,
    reading: Reading | None = None,
    cluster: Cluster | None = None,
    output: Output = None,
    proba: bool = False,
    explain: bool = False,
    keep: list[str] | None = None,
    any_scale: bool = False,
) -> None:
    """Answer for each row of a table, as CSV.

    Parameters
    ----------
    model
        A file that fit saved.
    data
        A table with the model's columns, a folder or glob of Parquet files, or - for standard input.
    output
        Write to this CSV, TSV or Parquet file, and not to standard output. On a cluster, a new folder.
    proba
        Add each class's probability.
    explain
        Add a sentence on why each row got its answer.
    keep
        Copy these columns, such as an identifier, to the output.
    any_scale
        Score a column even if its numbers are far from those of training.
    """
    from ...export.model_file import load_model
    from .. import paths, scoring

    if paths.is_table(model):
        raise ValueError(f"{model} is a table. The model comes first: secateur predict MODEL DATA.")
    reading = reading or Reading()
    if cluster and cluster.option:
        from ..cluster import refusals

        refusals.check_cluster(cluster, data)
        refusals.check_reading(reading, has_types_to_match=True)
        if output is None:
            raise ValueError(f"{cluster.option} writes a folder of Parquet files. Name it with --output.")
        paths.check_output_folder(output, data)
        from ..cluster.predict import run

        run(cluster, scoring.Scorer(load_model(model), reading, proba, explain, keep), data, output)
    else:
        paths.check_answers_output(output, data, model)
        scoring.write(scoring.Scorer(load_model(model), reading, proba, explain, keep).score(data, any_scale), output)
