"""What `secateur export` writes, and where."""

import sys
from pathlib import Path
from typing import NamedTuple

from ..checks import check_number
from ..export.python import to_python
from ..export.rules import Rules
from ..export.wording import label
from ..learning.model import TreeModel
from .options import flag
from .paths import EXPORTS, PICTURES, is_table
from .screen import some
from .terminal import notice


class Options(NamedTuple):
    """None means "not given"."""

    dialect: str | None
    answer: str | None
    of_class: str | None
    max_depth: int | None
    names: list[str] | None


def checked_form(to: str | None, output: Path | None, options: Options) -> str:
    """What to write, once it is known to suit the file's name and the options."""
    implied = EXPORTS.get(output.suffix.lower()) if output else None
    form = to or implied
    if form is None:
        raise ValueError("Say what to write, with --to rules, sql, python, dot, svg, png or pdf.")
    if output and implied != form and output.suffix.lower() != ".txt" and (implied or is_table(output)):
        raise ValueError(f"--output {output} is not a name for --to {form}. Change its ending.")
    if form in ("png", "pdf") and output is None and sys.stdout.isatty():
        raise ValueError(f"A terminal cannot show a {form.upper()} file. Add --output tree.{form}.")
    for name, value in options._asdict().items():
        forms = PICTURES if name in ("max_depth", "names") else ("sql",)
        if value is not None and form not in forms:
            raise ValueError(f"{flag(name)} is only for --to {', '.join(forms)}.")
    check_number("max_depth", options.max_depth, 0, whole=True, optional=True)
    return form


def content(model: TreeModel, form: str, output: Path | None, options: Options) -> bytes:
    if form in PICTURES:
        from ..views.picture import render

        return render(model, form, max_depth=options.max_depth, names=_display_names(model, options.names or []))
    if form in ("python", "sql"):
        code, null = (to_python(model), "None") if form == "python" else (f"{_sql(model, options)}\n", "NULL")
        notice(f"A missing value must reach this code as {null}, and not as empty text, NA or a code such as -999.")
        return code.encode()
    if output and (separator := {".csv": ",", ".tsv": "\t"}.get(output.suffix.lower())):
        from .scoring import without_formulas

        table = without_formulas(Rules(model).to_table().to_polars().fill_nan(None))
        return table.write_csv(separator=separator).encode()
    return f"{Rules(model)}\n".encode()


def _sql(model: TreeModel, options: Options) -> str:
    from ..export.sql import class_position, to_sql

    answer = options.answer or ("prediction" if options.of_class is None else "probability")
    sql = to_sql(model, options.dialect or "sqlite", answer, options.of_class)
    if options.dialect is None:
        notice("This SQL is for SQLite. For another database, add --dialect duckdb or --dialect postgres.")
    if answer == "prediction" and model.tree.n_leaves > 1 and len(set(model.tree.answers[model.tree.is_leaf])) == 1:
        notice("Every leaf of this tree gives the same answer. For its risk groups, add --answer probability.")
    if answer == "probability" and options.of_class is None and model.classes is not None:
        chosen = label(model.classes[class_position(model, None)])
        notice(f"This is the probability that {label(model.target_name)} = {chosen}. --of-class chooses another.")
    return sql


def _display_names(model: TreeModel, pairs: list[str]) -> dict[str, str]:
    """Either side of NAME=TEXT can hold an equals sign too, so the longest name that the model has is taken."""
    known = [*model.schema.names, model.target_name, *map(str, () if model.classes is None else model.classes)]
    names = {}
    for pair in pairs:
        name = max((name for name in known if pair.startswith(f"{name}=")), key=len, default=None)
        if name is None:
            raise ValueError(
                f"--names {pair!r} must be a column, the target or a class, then =, then the text to show. "
                f"This model has {some(known, len(known), 20)}."
            )
        names[name] = pair[len(name) + 1 :]
    return names
