"""Where a command's result is written."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ..export.model_file import save_model
from ..files import replacing
from ..learning.model import TreeModel
from ..reading import is_among
from .terminal import notice

if TYPE_CHECKING:
    from ..maxent.model import MaxEntModel

PICTURES = ("dot", "svg", "png", "pdf")
EXPORTS = {".txt": "rules", ".csv": "rules", ".tsv": "rules", ".sql": "sql", ".py": "python", ".gv": "dot"}
EXPORTS |= {f".{form}": form for form in PICTURES}


def check_output(output: Path | None, *inputs: str | Path | None, option: str = "--output") -> None:
    """Refuse, before any long work, a path that cannot be written or that would destroy an input."""
    if output is None:
        return
    if output.is_dir():
        raise ValueError(f"{option} {output} is a folder. Name a file in it.")
    _check_parent(output, option)
    if output.is_file() and any(path and _is_read_as(output, path) for path in inputs):
        raise ValueError(f"{option} {output} is also an input, which would be lost. Choose another name.")
    for path in inputs:
        if path and is_among(output, str(path)):
            raise ValueError(f"{option} {output} would change the input, {path}. Choose another place.")


def check_output_folder(output: Path, data: str) -> None:
    """For a folder of Parquet files, which replaces nothing."""
    _check_parent(output, "--output")
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise ValueError(f"--output {output} exists already. Name a new or empty folder.")
    if is_table(output) and output.suffix.lower() != ".parquet":
        raise ValueError(f"--output {output} names a file, but a cluster writes a folder of Parquet files. Name one.")
    if is_among(output / "part-0.parquet", data):
        raise ValueError(f"--output {output} would become part of the input, {data}. Choose another place.")


def _check_parent(output: Path, option: str) -> None:
    if not output.parent.is_dir():
        raise ValueError(f"{option} {output} is in a folder that does not exist. Make the folder first.")


def _is_read_as(file: Path, source: str | Path) -> bool:
    try:
        read = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).expanduser().stat()
    except OSError, ValueError:
        return False
    return os.path.samestat(read, file.stat())


def is_table(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv", ".txt", ".parquet", ".xlsx", ".xls", ".ods")


def check_model_output(output: Path | None, *inputs: str | Path | None) -> None:
    check_output(output, *inputs)
    if output is not None and is_table(output):
        raise ValueError(f"--output {output} is the name of a table, but a model is saved as JSON. End it with .json.")
    if output is not None and output.suffix.lower() in (*EXPORTS, ".html", ".htm"):
        maker = f"secateur export MODEL --output {output}" if output.suffix.lower() in EXPORTS else "fit --report"
        raise ValueError(f"--output saves the model, as JSON, so end it with .json. To write {output}, use {maker}.")


def check_answers_output(output: Path | None, *inputs: str | Path | None) -> None:
    check_output(output, *inputs)
    if output is not None and output.suffix.lower() in (".xlsx", ".xls", ".ods", ".json"):
        raise ValueError(f"predict cannot write {output.suffix} files. Name the output .csv, .tsv or .parquet.")


def check_report(report: Path | None, model: Path | None, *inputs: str | Path | None) -> None:
    check_output(report, *inputs, option="--report")
    if report and (report.suffix.lower() not in (".html", ".htm") or (model and model.resolve() == report.resolve())):
        raise ValueError(f"--report {report} needs a name of its own that ends with .html.")


def write(content: bytes | memoryview, output: Path | None, what: str = "") -> None:
    """To standard output, or else to a file, with a notice that names `what` it holds."""
    if output is None:
        sys.stdout.buffer.write(content)
        return
    with replacing(output) as file:
        file.write(content)
    notice(f"Wrote {what} to {output}." if what else f"Wrote {output}.")


def save(model: TreeModel | MaxEntModel, output: Path | None) -> None:
    if output is not None:
        save_model(model, output)
