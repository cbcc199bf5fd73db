"""The README's command, from a cold start and a warm one, beside a script that does less."""

import os
import subprocess
import sys
import tempfile
import time
from importlib.resources import files

from .harness import timed

_SCRIPT = """
import sys
import pandas as pd
from sklearn.tree import DecisionTreeClassifier, export_text

table = pd.read_csv(sys.argv[1])
X = pd.get_dummies(table.drop(columns="species"))
print(export_text(DecisionTreeClassifier().fit(X, table["species"]), feature_names=list(X)))
"""


def run() -> None:
    penguins = str(files("secateur") / "reading" / "examples" / "penguins.csv")
    with tempfile.TemporaryDirectory() as empty_cache:

        def python(*arguments: str) -> None:
            environment = os.environ | {"NUMBA_CACHE_DIR": empty_cache}
            subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)

        command = "-m", "secateur", "fit", "example:penguins", "--target", "species"
        start = time.perf_counter()
        python(*command)
        first = time.perf_counter() - start
        later, _ = timed(lambda: python(*command))
        script, _ = timed(lambda: python("-c", _SCRIPT, penguins))
    print("\nsecateur fit example:penguins --target species")
    print(f"  the first time, compiling                  {first:6.2f} s")
    print(f"  afterwards                                 {later:6.2f} s")
    print(f"  pandas and scikit-learn, one unpruned tree {script:6.2f} s {script / later:6.1f}x")
