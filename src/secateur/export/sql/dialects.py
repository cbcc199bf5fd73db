"""How each database spells names and values, and reads a column as `predict` would."""

import json
import math
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction

from sqlglot import exp

from ...data.parsing import Level

Row = tuple[int | float | None, ...]
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


class Dialect(ABC):
    """DuckDB's and PostgreSQL's ways. Each method gives SQL, and a `column` is SQL too."""

    name: str
    title: str
    ignores_case_of_names = True
    binary_collation = '"C"'
    true, false = "TRUE", "FALSE"

    def identifier(self, name: str) -> str:
        return exp.to_identifier(_writable(name), quoted=True).sql(self.name)

    def string(self, text: str) -> str:
        return exp.Literal.string(_writable(text)).sql(self.name)

    def double(self, value: float) -> str:
        """A literal that the database reads as exactly this float."""
        return repr(value) if math.isfinite(value) else self.as_double(f"'{'-' * (value < 0)}Infinity'")

    def value(self, value: Level) -> str:
        if isinstance(value, str):
            return self.string(value)
        if isinstance(value, bool):
            return self.true if value else self.false
        return self.double(value) if isinstance(value, float) else str(value)

    def as_double(self, sql: str) -> str:
        return f"CAST({sql} AS {exp.DataType.build('double').sql(self.name)})"

    def number(self, column: str) -> str:
        """As float64, whatever its type. NaN would count as greater than all numbers, but it is missing."""
        return f"NULLIF({self.as_double(column)}, 'NaN')"

    @abstractmethod
    def microseconds(self, column: str) -> str:
        """Since 1970, whatever the session's time zone. A time with no zone is taken as UTC."""

    def seconds(self, column: str) -> str:
        """Of a duration or a time of day."""
        return self.as_double(f"EXTRACT(EPOCH FROM {column})")

    def text(self, column: str) -> str:
        """To be compared letter for letter, whatever the column's collation."""
        return f"CAST({column} AS TEXT) COLLATE {self.binary_collation}"

    def misfit(self, column: str, is_date: bool) -> str | None:
        """True of a cell that is not the number or date that it should be; None if the database would refuse it."""
        return None

    def advice(self, n_leaves: int) -> str:
        """A comment to go before the expression."""
        return ""

    def lookup(self, name: str, types: Mapping[str, type], rows: Iterable[Row], key: str) -> tuple[str, str]:
        """A table of constants: its part of a WITH, and the join that finds the rows whose first column is `key`."""
        lines = (", ".join("NULL" if cell is None else self.value(cell) for cell in row) for row in rows)
        values = ",\n".join(f"  ({line})" for line in lines)
        return f"{name}({', '.join(types)}) AS (VALUES\n{values}),\n", f"JOIN {name} ON {next(iter(types))} = {key}"


class DuckDB(Dialect):
    name, title = "duckdb", "DuckDB"

    def double(self, value: float) -> str:
        text = super().double(value)
        return text if "e" in text or math.isinf(value) else f"{text}e0"  # or it would be a DECIMAL

    def microseconds(self, column: str) -> str:
        return self.as_double(f"EPOCH_US({column})")


class Postgres(Dialect):
    name, title = "postgres", "PostgreSQL"
    ignores_case_of_names = False

    def string(self, text: str) -> str:
        # An E string means the same whatever standard_conforming_strings says.
        return "E" + super().string(text.replace("\\", "\\\\")) if "\\" in text else super().string(text)

    def microseconds(self, column: str) -> str:
        return self.as_double(f"EXTRACT(EPOCH FROM {column}) * 1000000")

    def advice(self, n_leaves: int) -> str:
        return "/* Run SET jit = off first, or PostgreSQL may spend minutes compiling this. */\n" * (n_leaves > 200)

    def lookup(self, name: str, types: Mapping[str, type], rows: Iterable[Row], key: str) -> tuple[str, str]:
        """PostgreSQL would read all of a VALUES list at each step of each row. It searches a JSON object by key."""
        _, *columns = types
        found = defaultdict(list)
        for first, *cells in rows:
            spelled = (str(cell) if cell and math.isinf(cell) else cell for cell in cells)
            found[first].append(dict(zip(columns, spelled, strict=True)))
        entries = ",\n".join(f'    "{first}": {json.dumps(records)}' for first, records in found.items())
        typed = ", ".join(f"{column} {'INTEGER' if types[column] is int else 'DOUBLE PRECISION'}" for column in columns)
        records = f"CAST('{{\n{entries}}}' AS JSONB) -> CAST({key} AS TEXT)"
        return "", f"CROSS JOIN JSONB_TO_RECORDSET({records}) AS {name}({typed})"


class SQLite(Dialect):
    name, title = "sqlite", "SQLite"
    binary_collation = "BINARY"
    true, false = "1", "0"  # a column called "true" would take the keyword's place

    def identifier(self, name: str) -> str:
        # If no column has a name that is in double quotes, SQLite takes it for a string. MySQL's quotes are safe.
        return exp.to_identifier(_writable(name), quoted=True).sql("mysql")

    def double(self, value: float) -> str:
        """SQLite can misread a very small number, and one whose digits lie almost midway between two floats."""
        if math.isinf(value):
            return "9e999" if value > 0 else "-9e999"
        if 0 < abs(value) < 1e-200:
            return f"({self.double(value * 2.0**600)} * {self.double(2.0**-600)})"
        gap = math.ulp(math.nextafter(value, 0))
        is_clear = not value or abs(Fraction(repr(value)) - Fraction(value)) < 0.48 * gap
        return repr(value) if is_clear else f"{value:.17e}"

    def number(self, column: str) -> str:
        return self.as_double(column)  # it has no NaN

    def microseconds(self, column: str) -> str:
        """Dates are ISO text. SQLite rounds them to milliseconds, so the fraction of a second is read apart."""
        whole = f"SUBSTR({column}, 1, 19) || LTRIM(SUBSTR({column}, 20), '.0123456789')"
        return f"(STRFTIME('%s', {whole}) * 1e6 + ROUND(('0' || SUBSTR({column}, 20)) * 1e6))"

    def seconds(self, column: str) -> str:
        raise ValueError(f"SQLite has no type for durations or times of day. Make {column} a number, and fit again.")

    def misfit(self, column: str, is_date: bool) -> str | None:
        if is_date:  # a bare number would be taken for a Julian day
            return f"{column} NOT LIKE '____-__-__%' OR {column} IS NOT NULL AND DATE({column}) IS NULL"
        return f"{column} <> CAST({column} AS NUMERIC)"


DIALECTS = {dialect.name: dialect for dialect in (SQLite(), DuckDB(), Postgres())}


def _writable(text: str) -> str:
    if _UNWRITABLE.search(text):
        raise ValueError(f"SQL cannot hold the text {text!r}. Remove its NUL or broken character, and fit again.")
    return text
