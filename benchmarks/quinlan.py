"""C4.5 beside Weka's J48, and ID3 beside scikit-learn, on one thread."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from secateur import C45Classifier, ID3Classifier

from . import datasets, peers
from .harness import Result, compare

_WEKA = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")


def _j48(X: Any, y: Any) -> Result:
    table = pd.DataFrame(X).assign(target=pd.Series(y).astype(str))
    kinds = [
        "numeric" if column.dtype.kind in "if" else "{" + ",".join(sorted(column.dropna().unique())) + "}"
        for _, column in table.items()
    ]
    header = "".join(f"@attribute c{i} {kind}\n" for i, kind in enumerate(kinds))
    with tempfile.TemporaryDirectory() as folder:
        arff = Path(folder, "table.arff")
        arff.write_text(f"@relation table\n{header}@data\n{table.to_csv(header=False, index=False, na_rep='?')}")
        command = ["java", "-Xmx8g", "-Xss64m", "-cp", _WEKA, Path(__file__).with_name("J48Timer.java"), arff]
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    seconds, n_leaves, error = map(float, printed.split())
    return Result(seconds, int(n_leaves), error)


def run() -> None:
    numbers, (flights, delay) = datasets.numbers(100_000), datasets.flights(blank=0.05)
    for name, (X, y) in {"100,000 x 20 numbers": numbers, "flights, 5% blank": (flights, delay > 15)}.items():
        ours = peers.estimator(C45Classifier(n_jobs=1), X, y)
        compare(f"C4.5, {name} (training error)", ours, {"J48": _j48(X, y)}, leaves=0.01, error=0.001)

    ours = peers.estimator(ID3Classifier(n_jobs=1), *numbers)
    theirs = {"scikit-learn": peers.estimator(DecisionTreeClassifier(criterion="entropy", random_state=0), *numbers)}
    compare("ID3, 100,000 x 20 numbers (training error)", ours, theirs, leaves=0.02, error=0)
