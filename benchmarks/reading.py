"""Time and memory to read and type clean 100 MB CSV files, against `pandas.read_csv`."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

REPEATS = 5

# A fresh process for each read. Its peak comes from /proc, since getrusage would report the parent's.
_MEASURE = """
import re, sys, time
from pathlib import Path

launch = time.perf_counter()
from {module} import {function}

def peak():
    status = Path("/proc/self/status")
    return int(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1]) * 1024 if status.exists() else float("nan")

{function}(sys.argv[1])  # A small file first, for the imports that wait until they are needed.
start = time.perf_counter()
{function}(sys.argv[2])
end = time.perf_counter()
print(end - start, end - launch, peak())
"""


def mixed(random: np.random.Generator, rows: int) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "id": np.arange(rows),
            "age": random.integers(18, 90, rows),
            "bmi": random.normal(26, 4, rows).round(1),
            "income": random.lognormal(10, 1, rows).round(2),
            "score": random.normal(size=rows).round(6),
            "city": random.choice(["Lisbon", "São Paulo", "北京", "Washington, DC", "Zürich"], rows),
            "smoker": random.choice(["yes", "no"], rows),
            "visit": np.datetime64("2015-01-01") + random.integers(0, 3650, rows),
            "outcome": random.choice(["healthy", "sick", "recovered"], rows),
        }
    ).with_columns(bmi=pl.when(pl.col("id") % 20 > 0).then("bmi"))


def floats(random: np.random.Generator, rows: int) -> pl.DataFrame:
    return pl.DataFrame(random.normal(size=(rows, 20)).round(6))


def small_integers(random: np.random.Generator, rows: int) -> pl.DataFrame:
    return pl.DataFrame(random.integers(0, 200, size=(rows, 30)))


def wide(random: np.random.Generator, rows: int) -> pl.DataFrame:
    return pl.DataFrame(random.normal(size=(rows, 2000)).round(4))


def text(random: np.random.Generator, rows: int) -> pl.DataFrame:
    words = pl.Series(["".join(letters) for letters in random.choice(list("abcdefghilmnoprstu"), (5000, 7))])

    def drawn(n_words: int) -> pl.Series:
        return words.gather(random.integers(0, n_words, rows))

    levels = {f"of {n_words}": drawn(n_words) for n_words in (2, 3, 5, 12, 50, 300, 5000)}
    return pl.DataFrame({"name": drawn(5000) + " " + drawn(5000), **levels, "age": random.integers(18, 90, rows)})


def dates(random: np.random.Generator, rows: int) -> pl.DataFrame:
    days = pl.DataFrame({name: np.datetime64("1990-01-01") + random.integers(0, 12_000, rows) for name in "abcd"})
    times = pl.Series(1000 * random.integers(10**9, 2 * 10**9, rows)).cast(pl.Datetime("ms"))
    return days.with_columns(pl.col("d").dt.strftime("%d/%m/%Y"), time=times.dt.strftime("%Y-%m-%d %H:%M:%S"))


# Each table, the rows that make 100 MB of it, and which cells are in quotation marks.
SHAPES = {
    "mixed": (mixed, 1_530_000, "necessary"),
    "floats": (floats, 533_000, "necessary"),
    "small integers": (small_integers, 967_000, "necessary"),
    "2,000 columns": (wide, 6_770, "necessary"),
    "text": (text, 1_334_000, "necessary"),
    "quoted text": (text, 1_100_000, "non_numeric"),
    "dates": (dates, 1_563_000, "necessary"),
}


def write_sample(path: Path, shape: str, rows: int | None = None) -> None:
    make, all_rows, quoting = SHAPES[shape]
    make(np.random.default_rng(0), rows or all_rows).write_csv(path, quote_style=quoting)


def measure(module: str, function: str, small: Path, large: Path) -> list[float]:
    """Seconds to read `large`, the same with imports, and the process's peak in bytes."""
    command = [sys.executable, "-c", _MEASURE.format(module=module, function=function), str(small), str(large)]
    return [float(figure) for figure in subprocess.check_output(command, text=True).split()]


def run() -> None:
    print(f"\nReading 100 MB of clean CSV (median of {REPEATS}; aims: 3x pandas' time, and 5x the file in memory)")
    print(f"  {'':16}{'MB':>5}{'pandas':>9}{'secateur':>10}{'ratio':>8}{'with imports':>14}{'peak':>8}{'pandas':>8}")
    readers = [("pandas", "read_csv"), ("secateur.reading", "read_table")]
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder) / "small.csv", Path(folder) / "large.csv"
        for shape in SHAPES:
            write_sample(small, shape, 300)
            write_sample(large, shape)
            size = large.stat().st_size
            runs = [[measure(module, function, small, large) for module, function in readers] for _ in range(REPEATS)]
            theirs, ours = np.median(runs, axis=0)
            print(
                f"  {shape:16}{size / 1e6:5.0f}{theirs[0]:7.2f} s{ours[0]:8.2f} s{ours[0] / theirs[0]:7.1f}x"
                f"{ours[1] / theirs[1]:13.1f}x{ours[2] / size:7.1f}x{theirs[2] / size:7.1f}x",
                flush=True,
            )


if __name__ == "__main__":
    run()
