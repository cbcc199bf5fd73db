"""A fitted tree as text, tables, code and files."""

from typing import Any

from ..checks import check_number
from ..export.explanations import explanations
from ..export.model_file import save_model
from ..export.node_table import node_table
from ..export.python import to_python
from ..export.rules import Rules
from ..export.text import to_text
from ..files import FilePath
from ..table import Table
from .core import TreeCore


class Exporting(TreeCore):
    def nodes(self) -> Table:
        """A row for each node: the test that leads to it, that test's surrogates, its size, answer, shares and risk."""
        return node_table(self._model)

    def rules(self) -> Rules:
        """An if-then rule for each leaf, with merged conditions, support, confidence and class shares."""
        return Rules(self._model)

    def explain(self, X: Any) -> list[str]:
        """A sentence for each row: its answer, the tests that it met, and what stood in for its missing values."""
        return explanations(self._model, self._rows(X))

    def to_text(self, max_depth: int | None = None) -> str:
        """The tree as indented text, down to `max_depth` if that is given."""
        check_number("max_depth", max_depth, 0, whole=True, optional=True)
        return to_text(self._model, max_depth)

    def to_sql(self, dialect: str = "sqlite", output: str = "prediction", *, of_class: Any = None) -> str:
        """One SQL expression that answers as this tree does, for a table with the training table's column names.

        Parameters
        ----------
        dialect : "sqlite", "duckdb" or "postgres"
        output : "prediction", "probability" or "leaf"
            What `predict`, one column of `predict_proba`, or `apply` gives.
        of_class : a class, optional
            Whose probability to give. With two classes the default is the second of `classes_`.
        """
        from ..export.sql import to_sql  # SQLGlot is slow to import

        return to_sql(self._model, dialect, output, of_class)

    def to_python(self) -> str:
        """The source of a module that answers as this tree does, and needs only the standard library.

        It defines `predict(row)`, `predict_proba(row)` and `apply(row)`. A row is a dict, in which None is missing.
        """
        return to_python(self._model)

    def save(self, path: FilePath) -> None:
        """Write the model as JSON, for `secateur.load` and the command line."""
        save_model(self._model, path)
