import sys
from typing import TYPE_CHECKING, Annotated, Literal

from ..options import PROPER_NAME, WHOLE, Classes, Columns, DataPath, Growing, Output, Pruning, Reading

if TYPE_CHECKING:
    from ..dataset import Dataset

_FORMATS = {".txt": "text", ".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html"}


def steps(
    data: DataPath,
    /,
    *,
    columns: Columns | None = None,
    growing: Growing | None = None,
    pruning: Pruning | None = None,
    classes: Classes | None = None,
    reading: Reading | None = None,
    output: Output = None,
    to: Annotated[Literal["text", "markdown", "html"] | None, PROPER_NAME] = None,
    depth: Annotated[int | None, WHOLE] = None,
    full: bool = False,
) -> None:
    """Show the working of fit: each node's scores, and each pruning step.

    Parameters
    ----------
    data
        A CSV, Excel or Parquet file, - for standard input, or example:loan.
    output
        Write to this .txt, .md or .html file.
    to
        The format. Default: that of the output file, or text.
    depth
        Show the nodes down to this depth; the tree is the same. Default: all of a small tree, or a large one's top.
    full
        Shorten no list, and show every level unless --depth is given.
    """
    from ...checks import check_number
    from ...learning.job import Job
    from ...steps import drawn_rows, work_out
    from ...steps.formats import LEAST_WIDTH, WIDTH
    from .. import paths
    from ..dataset import read_dataset
    from ..fitting import settings_for
    from ..overview import suspects
    from ..screen import Screen
    from ..terminal import working

    check_number("--depth", depth, 0, whole=True, optional=True)
    pruning = pruning or Pruning()
    paths.check_output(output, data, pruning.validation)
    form = to or ("text" if output is None else _FORMATS.get(output.suffix.lower()))
    if form is None:
        raise ValueError(
            f"--output {output} does not end in .txt, .md or .html. Rename it, or name a format with --to."
        )
    dataset = read_dataset(data, columns or Columns(), reading or Reading(), pruning.validation)
    settings = settings_for(dataset, growing or Growing(), pruning, classes or Classes())
    with working("Growing") as progress:
        job = Job.of(settings, dataset.X, dataset.y, dataset.weights, dataset.X_val, dataset.y_val, progress)
        if pruning.cv and not job.folds:
            raise ValueError(
                "cv has no effect here, since no folds are made: only --pruning cost-complexity with no --alpha "
                "makes them. Drop it."
            )
        drawn = drawn_rows(job, dataset.X, dataset.y, dataset.weights, dataset.X_val)
        solution = work_out(job, drawn, depth, full, [*_notes(dataset), *suspects(dataset, job.data.schema)])
    screen = Screen()
    if form == "text":
        is_on_screen = output is None and sys.stdout.isatty()
        text = solution.to_text(max(screen.console.width, LEAST_WIDTH) if is_on_screen else WIDTH) + "\n"
    else:
        text = solution.to_markdown() if form == "markdown" else solution.to_html()
    if output is None and form == "text":
        print(screen.plain(text), end="")
    else:  # a document is UTF-8, whatever the terminal is
        paths.write(text.encode(), output, "the steps")


def _notes(dataset: Dataset) -> list[str]:
    from ...export.wording import label
    from ..screen import some

    notes, left_out = list(map(label, dataset.notes)), dataset.left_out
    if dataset.survey.n_dropped or dataset.n_dropped_val:
        notes.append("A dropped row has no number.")
    if left_out:
        notes.append(f"Columns left out: {some(left_out, len(left_out), 20)}.")
    return notes
