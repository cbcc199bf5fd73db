from pathlib import Path

from ..options import DataPath, Output, Reading


def predict(
    model: Path,
    data: DataPath,
    /,
    *,
    reading: Reading | None = None,
    output: Output = None,
    proba: bool = False,
    explain: bool = False,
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
    explain
        Add a sentence on why each row got its answer.
    keep
        Copy these columns, such as an identifier, to the output.
    """
    from ...export.model_file import load_any_model
    from .. import paths, scoring

    if paths.is_table(model):
        raise ValueError(f"{model} is a table. The model comes first: secateur predict MODEL DATA.")
    paths.check_output(output, data, model)
    scoring.write(scoring.score(load_any_model(model), data, reading or Reading(), proba, explain, keep), output)
