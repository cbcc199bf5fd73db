"""Runs the benchmarks named on the command line, or all of them."""

import argparse
import importlib
import os
import platform
from importlib.metadata import version

from .harness import compile_kernels

NAMES = (
    "one_tree",
    "million_rows",
    "main_job",
    "shapes",
    "small_tables",
    "threads",
    "predicting",
    "features",
    "quinlan",
    "shared_rows",
    "ranking",
    "maxent",
    "memory",
    "startup",
    "reading",
    "scaling",
    "spark",
    "out_of_core",
)
LIBRARIES = (
    "secateur",
    "numba",
    "numpy",
    "scikit-learn",
    "ydf",
    "xgboost-cpu",
    "lightgbm",
    "scikit-learn-intelex",
    "dask",
    "pyspark",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}")
names = parser.parse_args().names or NAMES
if unknown := set(names) - set(NAMES):
    parser.error(f"there is no benchmark {unknown.pop()!r}")

print(f"Python {platform.python_version()} on {os.cpu_count()} {platform.machine()} cores")
print(", ".join(f"{library} {version(library)}" for library in LIBRARIES))
compile_kernels()
for name in names:
    importlib.import_module(f"benchmarks.{name}").run()
