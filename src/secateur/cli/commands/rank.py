from typing import Literal

from ..options import Columns, DataPath, Reading


def rank(
    data: DataPath,
    /,
    *,
    columns: Columns | None = None,
    reading: Reading | None = None,
    by: Literal["gain", "gain-ratio", "gini-index"] = "gain",
    json: bool = False,
    full: bool = False,
) -> None:
    """List the columns by how much each one alone tells about the target.

    Parameters
    ----------
    data
        A CSV, Excel or Parquet file, - for standard input, or example:penguins.
    by
        The score to sort by. Default: gain.
    json
        Print one JSON object in place of the table.
    full
        List every column, however many there are.
    """
    from ...info.ranking import rank_columns
    from ..dataset import read_dataset
    from ..ranking import present
    from ..terminal import working

    dataset = read_dataset(data, columns or Columns(), reading or Reading(), None)
    if dataset.task == "regression":
        raise ValueError(
            f"rank needs classes, but {dataset.y.name!r} is taken for a quantity. If its values are classes, add "
            "--task classification. For a quantity, secateur fit lists the important columns."
        )
    with working("Ranking") as progress:
        measure, categorical = by.replace("-", "_"), dataset.categorical or None
        ranking = rank_columns(dataset.X, dataset.y, measure, dataset.weights, categorical, progress)
    present(ranking, dataset, as_json=json, full=full)
