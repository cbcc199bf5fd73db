"""A tree of depth 10 on two one-thread Dask workers, beside Spark MLlib on two cores. Both start from Parquet files."""

import os
import tempfile
from typing import Any

import dask.dataframe as dd

from secateur import CARTClassifier

from . import datasets
from .harness import Result, compare, local_cluster, timed

N_ROWS, N_HELD_OUT, N_FILES, DEPTH = 2_000_000, 200_000, 8, 10


def run() -> None:
    table = datasets.as_frame(*datasets.numbers(N_ROWS + N_HELD_OUT))
    with tempfile.TemporaryDirectory() as training, tempfile.TemporaryDirectory() as held_out:
        dd.from_pandas(table[:N_ROWS], N_FILES).to_parquet(training, write_index=False)
        dd.from_pandas(table[N_ROWS:], 1).to_parquet(held_out, write_index=False)
        ours, peers = _secateur(training, held_out), {"Spark MLlib": _spark(training, held_out)}
        tree = CARTClassifier(max_depth=DEPTH, pruning=None, cp=None, n_jobs=2)
        X, y = table.drop(columns="y"), table["y"]
        seconds, _ = timed(lambda: tree.fit(X[:N_ROWS], y[:N_ROWS]))
        peers["secateur in memory"] = Result(seconds, tree.get_n_leaves(), 1 - tree.score(X[N_ROWS:], y[N_ROWS:]))
    compare(f"Depth {DEPTH}, {N_ROWS:,} x 20, two cores (held-out error)", ours, peers, leaves=0.1, error=0.002)


def _secateur(training: str, held_out: str) -> Result:
    """With its surrogates, which Spark does not find."""
    tree = CARTClassifier(max_depth=DEPTH, pruning=None, cp=None)
    with local_cluster():
        table, test = dd.read_parquet(training).persist(), dd.read_parquet(held_out)
        tree.fit(table.drop(columns="y"), table["y"])
        seconds, _ = timed(lambda: tree.fit(table.drop(columns="y"), table["y"]))
        return Result(seconds, tree.get_n_leaves(), 1 - tree.score(test, test["y"]))


def _spark(training: str, held_out: str) -> Result:
    """Its table is already assembled into vectors and cached, and its JVM is warm."""
    from pyspark.ml.classification import DecisionTreeClassifier
    from pyspark.ml.feature import VectorAssembler
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    options: dict[str, Any] = {
        "spark.driver.memory": "6g",
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
    }
    with SparkSession.builder.master("local[2]").config(map=options).getOrCreate() as spark:
        spark.sparkContext.setLogLevel("ERROR")
        assembler = VectorAssembler(inputCols=[f"x{i}" for i in range(20)], outputCol="features")
        table, test = (
            assembler.transform(spark.read.parquet(path)).select("features", "y") for path in (training, held_out)
        )
        table = table.cache()
        tree = DecisionTreeClassifier(labelCol="y", maxDepth=DEPTH, maxBins=256)
        tree.fit(table)
        seconds, model = timed(lambda: tree.fit(table))
        mistakes = model.transform(test).filter("prediction != y").count()
        return Result(seconds, (model.numNodes + 1) // 2, mistakes / N_HELD_OUT)
