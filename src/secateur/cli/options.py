"""The groups of options that commands share. None means "not given", so that each default is kept in one place."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from cyclopts import Group, Parameter, Token


def _whole(_: Any, tokens: Sequence[Token]) -> int:
    """Cyclopts would round 3.5."""
    try:
        return int(tokens[0].value)
    except ValueError:
        raise ValueError(f"{tokens[0].value!r} is not a whole number.") from None


WHOLE = Parameter(converter=_whole)
DataPath = Annotated[str, Parameter(allow_leading_hyphen=True)]
Names = list[str] | None


@Parameter(name="*", group=Group("Columns", sort_key=1))
@dataclass(kw_only=True)
class Columns:
    target: str
    """The column to predict."""
    task: Literal["classification", "regression"] | None = None
    """By default, a number with fractions or over 10 values means regression."""
    features: Names = None
    """Use only these columns, separated by commas."""
    ignore: Names = None
    """Leave out these columns, separated by commas."""
    weights: str | None = None
    """The column that holds each row's weight."""


@Parameter(name="*", group=Group("Growing", sort_key=2))
@dataclass(kw_only=True)
class Growing:
    algorithm: Literal["cart"] = "cart"
    """The kind of tree."""
    criterion: Literal["gini", "entropy"] | None = None
    """How impurity is measured. Default: gini."""
    categorical_split: Literal["subset", "one-vs-rest"] | None = None
    """Part the levels in any two groups (the default), or set one apart."""
    max_surrogates: Annotated[int | None, WHOLE, Parameter(alias="--maxsurrogate")] = None
    """Columns that may stand in for a missing value. Default: 5."""
    max_depth: Annotated[int | None, WHOLE, Parameter(alias="--maxdepth")] = None
    """The root's depth is 0. Default: no limit."""
    min_samples_split: Annotated[int | None, WHOLE, Parameter(alias="--minsplit")] = None
    """Rows that a node needs to be split. Default: 2."""
    min_samples_leaf: Annotated[int | None, WHOLE, Parameter(alias="--minbucket")] = None
    """Rows that a branch needs. Default: 1."""
    cp: str | None = None
    """The share of the root's error that a split must remove, or none to keep every split. Default: 0."""
    max_leaf_nodes: Annotated[int | None, WHOLE] = None
    """Grow the best splits first, up to this many leaves."""
    min_gain: float | None = None
    """The fall in impurity that a split needs at its node."""
    n_jobs: Annotated[int | None, WHOLE] = None
    """Threads. Default: one a core."""


@Parameter(name="*", group=Group("Pruning", sort_key=3))
@dataclass(kw_only=True)
class Pruning:
    pruning: Literal["cost-complexity", "none"] | None = None
    """Default: cost-complexity."""
    select: Literal["min", "1se"] | None = None
    """The tree of least error (the default), or the smallest within one standard error of it."""
    risk: Literal["auto", "error", "impurity"] | None = None
    """Judge trees by their mistakes or by their probabilities. Default: mistakes, unless the outcome is rare."""
    alpha: float | None = None
    """A fixed price for a leaf, in place of validation."""
    cv: Annotated[int | None, WHOLE, Parameter(alias="--xval")] = None
    """Folds of cross-validation; 0 for none, and no pruning. Default: 10."""
    validation: str | None = None
    """A file of validation rows, in place of the folds."""
    random_state: Annotated[int | None, WHOLE, Parameter(alias="--seed")] = None
    """Seeds the folds. Default: 0."""


@Parameter(name="*", group=Group("Classes", sort_key=4))
@dataclass(kw_only=True)
class Classes:
    class_weight: str | None = None
    """balanced, or weights such as yes=5,no=1."""
    priors: str | None = None
    """The classes' shares in the population, such as yes=0.1,no=0.9."""
    loss_matrix: str | None = None
    """The cost of each answer, a row for each true class in sorted order, such as "0,1;5,0"."""


@Parameter(name="*", group=Group("Reading the file", sort_key=5))
@dataclass(kw_only=True)
class Reading:
    encoding: str | None = None
    """Such as gbk."""
    sep: str | None = None
    """The character between cells, or tab."""
    decimal: str | None = None
    """The decimal mark."""
    sheet: str | None = None
    """A workbook's sheet."""
    na: Annotated[list[str] | None, Parameter(allow_leading_hyphen=True)] = None
    """Another spelling of a missing value. Can be repeated."""
    date_format: str | None = None
    """Such as %d/%m/%Y."""
    categorical: Names = None
    """Columns to take as categories whatever they hold, separated by commas."""
