"""Running an export on a Polars table, and comparing it with the estimator."""

import datetime as dt

import numpy as np
import polars as pl


class Runner:
    def check(self, tree, X, **how):
        """Every kind of answer is the estimator's own."""
        found = self.answers(tree, X, **how)
        assert found["prediction"] == tree.predict(X).tolist()
        assert found["leaf"] == tree.apply(X).tolist()
        if hasattr(tree, "classes_"):
            np.testing.assert_allclose(found["probability"], tree.predict_proba(X)[:, -1], rtol=1e-12)


class Interpreter(Runner):
    def answers(self, tree, X):
        module, rows = {}, X.to_dicts()
        exec(tree.to_python(), module)
        found = {"prediction": list(map(module["predict"], rows)), "leaf": list(map(module["apply"], rows))}
        if hasattr(tree, "classes_"):
            found["probability"] = [module["predict_proba"](row)[tree.classes_[-1]] for row in rows]
        return found


class Database(Runner):
    def __init__(self, dialect, connection):
        self.dialect, self.connection = dialect, connection

    def answers(self, tree, X, types=None):
        self.load(X, types)
        found = {output: self.select(tree.to_sql(self.dialect, output)) for output in ("prediction", "leaf")}
        if hasattr(tree, "classes_"):
            found["probability"] = self.select(tree.to_sql(self.dialect, "probability", of_class=tree.classes_[-1]))
        return found

    def select(self, sql):
        return [answer for (answer,) in self.connection.execute(f"SELECT {sql} FROM t ORDER BY line").fetchall()]

    def load(self, X, types=None):
        X = X.with_row_index("line")
        types = {name: _sql_type(dtype) for name, dtype in X.schema.items()} | (types or {})
        columns = ", ".join('"{}" {}'.format(name.replace('"', '""'), kind) for name, kind in types.items())
        self.connection.execute("DROP TABLE IF EXISTS t")
        self.connection.execute(f"CREATE TABLE t ({columns})")
        if self.dialect == "duckdb":
            self.connection.from_arrow(X.to_arrow()).insert_into("t")
        elif self.dialect == "postgres":
            with self.connection.cursor().copy("COPY t FROM STDIN") as copy:
                for row in X.rows():
                    copy.write_row(row)
        else:
            rows = [[str(cell) if isinstance(cell, dt.date) else cell for cell in row] for row in X.rows()]
            self.connection.executemany(f"INSERT INTO t VALUES ({', '.join('?' * X.width)})", rows)


def _sql_type(dtype):
    if dtype == pl.Datetime:
        return "TIMESTAMPTZ" if dtype.time_zone else "TIMESTAMP"
    others = {pl.Float64: "DOUBLE PRECISION", pl.Float32: "REAL", pl.Boolean: "BOOLEAN", pl.Date: "DATE"}
    return "BIGINT" if dtype.is_integer() else others.get(dtype.base_type(), "TEXT")
