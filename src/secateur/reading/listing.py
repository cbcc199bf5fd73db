"""Finds the Parquet files that a folder or a glob stands for."""

import glob
import os
import re
import stat
from fnmatch import fnmatch
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from .notes import Notes, count, quote_some

_SUFFIXES = (".parquet", ".parq", ".pq")
_WILDCARD = re.compile(r"[*?]|\[.+\]")
_KEY = re.compile(r"([^=]+)=(.*)")
_NO_VALUE = ("__HIVE_DEFAULT_PARTITION__", "")

PathLike = str | os.PathLike[str]


def is_many(path: PathLike) -> bool:
    """Whether it is a folder or a glob. A file's name may look like a glob."""
    given = Path(path).expanduser()
    return path not in ("", "-") and (given.is_dir() or (bool(_WILDCARD.search(str(path))) and not given.exists()))


def is_parquet(path: str) -> bool:
    """Whether it is one Parquet file, or stands for several. A pipe is not, as it can be read only once."""
    if "://" in path:
        raise ValueError(f"{path} is an address. Name files that this computer can open, such as on a shared disk.")
    if path == "-" or path.startswith("example:"):
        return False
    file = Path(path).expanduser()
    return is_many(path) or (stat.S_ISREG(file.stat().st_mode) and _holds_parquet(file))


def is_among(file: Path, path: str) -> bool:
    """Whether to write `file` would change the table that a folder or a glob stands for."""
    if not is_many(path) or not (file.suffix.lower() in _SUFFIXES or (file.is_file() and _holds_parquet(file))):
        return False
    root, pattern = _root_and_pattern(path)
    if file.exists() and any(file.samefile(other) for other in _matches(root, pattern) if other.exists()):
        return True
    if not file.resolve().is_relative_to(root.resolve()):
        return False
    within = file.resolve().relative_to(root.resolve())
    parts = Path(pattern).parts
    return "**" in parts or (len(within.parts) >= len(parts) and all(map(fnmatch, within.parts, parts, strict=False)))


def list_files(path: PathLike, notes: Notes) -> dict[Path, dict[str, str | None]]:
    """The files in natural order, each with the values that folders such as `year=2020` give it."""
    if not is_many(path):
        return {Path(path).expanduser().absolute(): {}}
    root, pattern = _root_and_pattern(path)
    if (root / "_delta_log").is_dir():
        raise ValueError(f"{root} is a Delta table, whose files also hold deleted rows. Export it as plain Parquet.")
    found = sorted(_matches(root, pattern), key=_naturally)
    files = [file for file in found if _holds_parquet(file)]
    if not files:
        raise ValueError(f"{path} {'holds' if pattern == '**' else 'matches'} no Parquet files. Name a table's file.")
    if others := sorted(set(found).difference(files)):
        names = quote_some([file.name for file in others])
        notes.repair(f"Passed over {count(len(others), 'file')} in other formats than Parquet: {names}.")
    above = [*takewhile(_KEY.fullmatch, reversed(root.parts))][::-1]
    return {file: _keys([*above, *file.parent.relative_to(root).parts]) for file in files}


def _root_and_pattern(path: PathLike) -> tuple[Path, str]:
    given = Path(path).expanduser()
    if given.is_dir():
        return given.absolute(), "**"
    root = next(parent for parent in given.parents if parent.is_dir() or not _WILDCARD.search(str(parent)))
    return root.absolute(), str(given.relative_to(root))


def _matches(root: Path, pattern: str) -> set[Path]:
    """A folder that matches stands for all that it holds. Names such as _SUCCESS and .crc are their writer's own."""
    names = [
        name
        for each in (pattern, f"{pattern}/**")[: 1 if pattern == "**" else 2]
        for name in glob.glob(each, root_dir=root, recursive=True)  # noqa: PTH207 (Path.glob passes over links)
    ]
    shown = (name for name in names if not any(p[0] == "_" and "=" not in p for p in Path(name).parts))
    return {root / name for name in shown if not (root / name).is_dir()}


def _holds_parquet(file: Path) -> bool:
    """By name too, so that a damaged one is reported. Hive gives its files no suffix."""
    if file.suffix.lower() in _SUFFIXES or not file.is_file():
        return file.suffix.lower() in _SUFFIXES
    with file.open("rb") as stream:
        return stream.read(5) == b"PAR1\x15"


def _naturally(file: Path) -> tuple[list[list[str | int]], Path]:
    """part-2 comes before part-10."""
    runs = (enumerate(re.split(r"([0-9]+)", part)) for part in file.parts)
    return [[int(run) if place % 2 else run for place, run in part] for part in runs], file


def _keys(folders: list[str]) -> dict[str, str | None]:
    pairs = filter(None, map(_KEY.fullmatch, folders))
    return {unquote(pair[1]): None if pair[2] in _NO_VALUE else unquote(pair[2]) for pair in pairs}
