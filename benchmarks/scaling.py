"""How the time and memory of reading and fitting grow with ten times the rows, columns, classes or levels."""

import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from secateur import C45Classifier, CARTClassifier, read_table

from .memory import in_own_process, measured


class Size(NamedTuple):
    rows: int = 20_000
    columns: int = 20
    classes: int = 3
    levels: int = 10


_TREES = {"CART": CARTClassifier, "C4.5": C45Classifier}


def table(size: Size) -> pl.DataFrame:
    """A quarter of the columns are categories. The class follows three columns, with noise."""
    random = np.random.default_rng(0)
    numbers = random.normal(size=(size.columns * 3 // 4, size.rows)).round(4)
    codes = random.integers(size.levels, size=(size.columns // 4, size.rows))
    score = numbers[0] + numbers[1] ** 2 + random.normal(size=size.levels)[codes[0]] + random.normal(0, 0.5, size.rows)
    classes = score.argsort().argsort() * size.classes // size.rows
    columns = {f"number {at}": column for at, column in enumerate(numbers)}
    columns |= {f"category {at}": "level " + pl.Series(column).cast(str) for at, column in enumerate(codes)}
    return pl.DataFrame(columns | {"y": "class " + pl.Series(classes).cast(str)})


def _read_and_fit(tree: str, small: Path, path: Path) -> tuple[float, float, int]:
    """The seconds to read, the seconds to read and fit, and the peak bytes of both."""
    read_seconds = []

    def work(file: Path) -> Any:
        start = time.perf_counter()
        data = read_table(file)
        read_seconds.append(time.perf_counter() - start)
        return _TREES[tree]().fit(data.drop("y"), data["y"])

    work(small)  # loads the kernels
    seconds, peak = measured(lambda: work(path))
    return read_seconds[-1], seconds, peak


def run() -> None:
    usual = Size()
    sizes = {"usual": usual} | {f"10x {name}": usual._replace(**{name: 10 * n}) for name, n in usual._asdict().items()}
    print("\nReading a CSV file and fitting with the defaults, against the usual size:")
    print(", ".join(f"{n:,} {name}" for name, n in usual._asdict().items()))
    with tempfile.TemporaryDirectory() as folder:
        small, path = Path(folder) / "small.csv", Path(folder) / "table.csv"
        table(Size(rows=300)).write_csv(small)
        for tree in _TREES:
            print(f"  {tree:14}{'reading':>18}{'reading and fit':>18}{'peak memory':>18}")
            figures = {}
            for name, size in sizes.items():
                table(size).write_csv(path)
                reading, seconds, peak = figures[name] = in_own_process(_read_and_fit, tree, small, path)
                ratios = np.divide(figures[name], figures["usual"])
                shown = zip((f"{reading:.2f} s", f"{seconds:.2f} s", f"{peak / 1e6:.0f} MB"), ratios, strict=True)
                print(f"  {name:14}" + "".join(f"{figure:>11}{ratio:6.1f}x" for figure, ratio in shown), flush=True)
