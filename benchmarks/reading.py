"""Time and memory to read and type a clean 100 MB CSV file, against `pandas.read_csv`."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

ROWS = 1_530_000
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


def write_sample(path: Path, rows: int = ROWS) -> None:
    random = np.random.default_rng(0)
    pl.DataFrame(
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
    ).with_columns(bmi=pl.when(pl.col("id") % 20 > 0).then("bmi")).write_csv(path)


def measure(module: str, function: str, small: Path, large: Path) -> list[float]:
    """Seconds to read `large`, the same with imports, and the process's peak in bytes."""
    command = [sys.executable, "-c", _MEASURE.format(module=module, function=function), str(small), str(large)]
    return [float(figure) for figure in subprocess.check_output(command, text=True).split()]


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder) / "small.csv", Path(folder) / "large.csv"
        write_sample(small, 300)
        write_sample(large)
        size = large.stat().st_size
        readers = [("pandas", "read_csv"), ("secateur.reading", "read_table")]
        runs = [[measure(module, function, small, large) for module, function in readers] for _ in range(REPEATS)]
    theirs, ours = np.median(runs, axis=0)
    print(f"Reading {size / 1e6:.0f} MB of CSV: {ROWS:,} rows of numbers, categories and dates (median of {REPEATS})")
    for name, (seconds, with_imports, peak) in {"pandas.read_csv": theirs, "secateur.read_table": ours}.items():
        print(f"  {name:20} {seconds:.2f} s, {with_imports:.2f} s with imports, {peak / 1e6:.0f} MB at the peak")
    print(f"  time: {ours[0] / theirs[0]:.1f}x pandas, {ours[1] / theirs[1]:.1f}x with imports (aim: at most 3x)")
    print(f"  memory of the whole process: {ours[2] / size:.1f}x the file (aim: at most 5x)")


if __name__ == "__main__":
    run()
