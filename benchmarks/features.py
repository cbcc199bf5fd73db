"""Everything that is done with a fitted tree, and each command, on the flights."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import polars as pl

from secateur import C45Classifier, CARTClassifier, load

from . import datasets
from .harness import timed

_COMMANDS = (
    "fit flights.csv --target late --cp 0.0001 --output model.json",
    "fit flights.csv --target late",
    "fit flights.csv --target late --algorithm c45 --cv 0",
    "fit flights.csv --target late --algorithm maxent",
    "predict model.json flights.csv --proba --output answers.csv",
    "predict model.json flights.csv --explain --output answers.csv",
    "show model.json",
    "export model.json --to sql",
    "rank flights.csv --target late",
    "steps flights.csv --target late --cp 0.001",
    "--help",
)


def _show(name: str, seconds: float) -> None:
    print(f"  {name:72}{seconds:8.3f} s", flush=True)


def run() -> None:
    X, delay = datasets.flights(0.05)
    y = (delay > 15).rename("late")
    tree, c45 = CARTClassifier(cp=0.00001, pruning=None).fit(X, y), C45Classifier().fit(X, y)
    print(f"\n{len(X):,} flights, 5% blank, and a tree of {tree.get_n_leaves():,} leaves")
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "saved.json")
        for name, work in {
            "predict, pandas": partial(tree.predict, X),
            "predict, Polars": partial(tree.predict, pl.from_pandas(X)),
            "predict, an array of objects": partial(tree.predict, X.to_numpy()),
            "predict, one row": partial(tree.predict, X[:1]),
            f"predict_proba, by C4.5's {c45.get_n_leaves():,} leaves": partial(c45.predict_proba, X),
            "decision_path": partial(tree.decision_path, X),
            "explain, 10,000 rows": lambda: str(tree.explain(X[:10_000])),
            "prune": partial(tree.prune, n_leaves=100),
            "nodes": tree.nodes,
            "rules": lambda: [str(rule) for rule in tree.rules()],
            "to_text": tree.to_text,
            "to_sql": partial(tree.to_sql, dialect="duckdb"),
            "to_python": tree.to_python,
            "to_svg": tree.to_svg,
            "save": partial(tree.save, saved),
            "load": partial(load, saved),
            "report": partial(tree.report, Path(folder, "report.html"), X, y),
        }.items():
            _show(name, timed(work)[0])
        X.assign(late=y).to_csv(Path(folder, "flights.csv"), index=False)
        for command in _COMMANDS:
            arguments = [sys.executable, "-m", "secateur", *command.split()]
            _show(
                f"secateur {command}",
                timed(partial(subprocess.run, arguments, cwd=folder, check=True, capture_output=True))[0],
            )
