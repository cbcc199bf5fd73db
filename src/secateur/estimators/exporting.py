"""A fitted tree as text, tables, code and files."""

from ..checks import check_number
from ..export.model_file import save_model
from ..export.node_table import node_table
from ..export.rules import Rules, rules_of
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
        return rules_of(self._model)

    def to_text(self, max_depth: int | None = None) -> str:
        """The tree as indented text, down to `max_depth` if that is given."""
        check_number("max_depth", max_depth, 0, whole=True, optional=True)
        return to_text(self._model, max_depth)

    def save(self, path: FilePath) -> None:
        """Write the model as JSON, for `secateur.load` and the command line."""
        save_model(self._model, path)
