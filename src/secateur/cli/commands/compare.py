from typing import Annotated

from cyclopts import Group, Parameter

from ..options import WHOLE, Columns, DataPath, Reading

_FITTING = Group("Fitting", sort_key=2)


def compare(
    data: DataPath,
    /,
    *,
    columns: Columns | None = None,
    reading: Reading | None = None,
    cv: Annotated[int | None, WHOLE, Parameter(alias="--xval", group=_FITTING)] = None,
    random_state: Annotated[int | None, WHOLE, Parameter(alias="--seed", group=_FITTING)] = None,
    n_jobs: Annotated[int | None, WHOLE, Parameter(group=_FITTING)] = None,
    json: bool = False,
) -> None:
    """Try each algorithm unpruned, pre-pruned and post-pruned, on the same folds.

    Parameters
    ----------
    data
        A CSV, Excel or Parquet file, - for standard input, or example:penguins.
    cv
        Folds of cross-validation. Default: 10.
    random_state
        Seeds the folds. Default: 0.
    n_jobs
        Threads. Default: one a core.
    json
        Print one JSON object in place of the table.
    """
    import shlex

    from ..comparing.contest import hold_contest
    from ..comparing.contestants import as_arguments
    from ..comparing.standings import present
    from ..dataset import read_dataset
    from ..terminal import working

    columns, reading = columns or Columns(), reading or Reading()
    dataset = read_dataset(data, columns, reading, None)
    folds = {"cv": cv, "random_state": random_state}
    shared = {name: value for name, value in (folds | {"n_jobs": n_jobs}).items() if value is not None}
    with working("Comparing") as progress:
        contest = hold_contest(dataset, shared, progress)
    # The threads change no model, and maximum entropy would refuse the option.
    command = shlex.join(["secateur", "fit", data, *as_arguments(vars(columns) | vars(reading) | folds)])
    present(contest, dataset, command, as_json=json)
