"""A small table of results, which needs no table library to print."""

import html
from collections.abc import Iterable, Iterator, KeysView, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_ROWS_SHOWN = 60


class Table:
    """Named arrays of one length. `table["name"]` is a column, and `len(table)` counts the rows."""

    def __init__(self, columns: Mapping[str, ArrayLike]) -> None:
        self._columns = {name: np.asarray(values) for name, values in columns.items()}

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return list(self._columns)

    def keys(self) -> KeysView[str]:
        """The names of the columns, so that `dict(table)` works."""
        return self._columns.keys()

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._columns:
            raise KeyError(f"{name!r} is not in this table, whose columns are {', '.join(self._columns)}")
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())))

    def to_dict(self) -> dict[str, list[Any]]:
        """Each column as a list."""
        return {name: values.tolist() for name, values in self._columns.items()}

    def to_dicts(self) -> list[dict[str, Any]]:
        """Each row as a dict."""
        return [dict(zip(self, row, strict=True)) for row in zip(*self.to_dict().values(), strict=True)]

    def to_pandas(self) -> Any:
        """A pandas DataFrame, if pandas is installed."""
        import pandas

        return pandas.DataFrame(self._columns)

    def to_polars(self) -> Any:
        """A Polars DataFrame."""
        import polars

        return polars.DataFrame(self.to_dict(), strict=False)

    def _cells(self) -> list[list[str]]:
        """The header and the rows as text, with the middle of a long table left out."""
        n, half = len(self), _ROWS_SHOWN // 2
        shown = range(n) if n <= _ROWS_SHOWN else [*range(half), -1, *range(n - half, n)]
        rows = [["..." if i < 0 else _spell(values[i]) for values in self._columns.values()] for i in shown]
        return [self.columns, *rows]

    def __repr__(self) -> str:
        from rich.cells import cell_len

        rows = self._cells()
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        numeric = [values.dtype.kind in "iuf" for values in self._columns.values()]
        lines = ["  ".join(padded(row, widths, numeric)).rstrip() for row in rows]
        return "\n".join(lines + [f"[{len(self):,} rows]"] * (len(self) > _ROWS_SHOWN))

    def _repr_html_(self) -> str:
        def tagged(row: list[str], tag: str) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in row) + "</tr>"

        header, *rows = self._cells()
        return f"<table><thead>{tagged(header, 'th')}</thead>{''.join(tagged(row, 'td') for row in rows)}</table>"


def padded(cells: Iterable[str], widths: list[int], is_numeric: list[bool]) -> list[str]:
    """Numbers go to the right and text to the left, in a terminal's columns, where a Chinese character takes two."""
    from rich.cells import cell_len

    gaps = ((cell, " " * (width - cell_len(cell))) for cell, width in zip(cells, widths, strict=True))
    return [gap + cell if right else cell + gap for (cell, gap), right in zip(gaps, is_numeric, strict=True)]


def _spell(value: Any) -> str:
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
