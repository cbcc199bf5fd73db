from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from ..options import PROPER_NAME, WHOLE, Output


def export(
    model: Path,
    /,
    *,
    to: Annotated[Literal["rules", "sql", "python", "dot", "svg", "png", "pdf"] | None, PROPER_NAME] = None,
    output: Output = None,
    dialect: Annotated[Literal["sqlite", "duckdb", "postgres"] | None, PROPER_NAME, Parameter(group="SQL")] = None,
    answer: Annotated[Literal["prediction", "probability", "leaf"] | None, Parameter(group="SQL")] = None,
    of_class: Annotated[str | None, Parameter(group="SQL", allow_leading_hyphen=True)] = None,
    max_depth: Annotated[int | None, WHOLE, Parameter(group="Pictures")] = None,
    names: Annotated[list[str] | None, Parameter(group="Pictures", alias="--name")] = None,
) -> None:
    """Write a saved tree as rules, SQL, Python or a picture.

    Parameters
    ----------
    model
        A file that fit saved.
    to
        What to write. By default, the ending of --output says.
    output
        Write to this file, and not to standard output. Rules in a .csv or .tsv file are a table.
    dialect
        The database. Default: sqlite.
    answer
        What the expression gives. Default: prediction.
    of_class
        Whose probability to give. Of two classes, the default is the second.
    max_depth
        Draw the tree only down to this depth.
    names
        Show a column, the target or a class by another name: "mass=Body mass (g)". Repeat it for each.
    """
    from ...export.model_file import load_tree
    from .. import exporting, paths

    paths.check_output(output, model)
    options = exporting.Options(dialect, answer, of_class, max_depth, names)
    form = exporting.checked_form(to, output, options)
    paths.write(exporting.content(load_tree(model), form, output, options), output)
