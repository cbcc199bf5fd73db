"""The groups of options that commands share. None means "not given", so that each default is kept in one place."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Group, Parameter, Token, convert


def _whole(_: Any, tokens: Sequence[Token]) -> int:
    """Cyclopts would round 3.5."""
    try:
        return int(tokens[0].value)
    except ValueError:
        raise ValueError(f"{tokens[0].value!r} is not a whole number.") from None


def _proper_name(choices: Any, tokens: Sequence[Token]) -> Any:
    """A choice may be typed as it is written in prose: C4.5, SQL, PostgreSQL."""
    plain = tokens[0].value.lower().replace(".", "").replace("postgresql", "postgres")
    return convert(choices, [tokens[0].evolve(value=plain)])


WHOLE = Parameter(converter=_whole)
PROPER_NAME = Parameter(converter=_proper_name)
DataPath = Annotated[str, Parameter(allow_leading_hyphen=True)]
Output = Annotated[Path | None, Parameter(alias="-o")]
Names = list[str] | None


@Parameter(name="*", group=Group("Columns", sort_key=1))
@dataclass(kw_only=True)
class Columns:
    target: str | None = None
    """The column to predict. Required."""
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
    algorithm: Annotated[Literal["cart", "c45", "id3", "maxent"], PROPER_NAME] = "cart"
    """The kind of tree, or for fit a maximum-entropy model. Default: cart."""
    criterion: Literal["gini", "entropy"] | None = None
    """How CART measures impurity. Default: gini."""
    categorical_split: Literal["subset", "one-vs-rest"] | None = None
    """CART parts the levels in any two groups (the default), or sets one apart."""
    max_surrogates: Annotated[int | None, WHOLE, Parameter(alias="--maxsurrogate")] = None
    """Columns that may stand in for a missing value in CART. Default: 5."""
    mdl_correction: Annotated[bool | None, Parameter(negative="--no-mdl-correction")] = None
    """C4.5 charges a number for its many possible cuts. Textbooks do not."""
    max_depth: Annotated[int | None, WHOLE, Parameter(alias="--maxdepth")] = None
    """The root's depth is 0. Default: no limit."""
    min_samples_split: Annotated[float | None, Parameter(alias="--minsplit")] = None
    """Rows that a node needs to be split. Default: 2, or 0 in ID3."""
    min_samples_leaf: Annotated[float | None, Parameter(alias="--minbucket")] = None
    """Rows that a branch needs. Default: 1 in CART, 2 in C4.5, 0 in ID3."""
    cp: str | None = None
    """The share of the root's error that a split must remove, or none to keep all. Default: 0, or none in ID3."""
    max_leaf_nodes: Annotated[int | None, WHOLE] = None
    """Grow the best splits first, up to this many leaves."""
    min_gain: float | None = None
    """The fall in impurity that a split needs at its node."""
    early_stopping: bool | None = None
    """Split only where that lowers the error on the validation rows."""
    n_jobs: Annotated[int | None, WHOLE] = None
    """Threads. Default: one a core."""


@Parameter(name="*", group=Group("Pruning", sort_key=3))
@dataclass(kw_only=True)
class Pruning:
    pruning: Literal["cost-complexity", "error-based", "reduced-error", "entropy-penalty", "none"] | None = None
    """Default: cost-complexity in CART, error-based in C4.5, none in ID3."""
    select: Literal["min", "1se"] | None = None
    """Cost-complexity: the tree of least error (the default), or the smallest within one standard error of it."""
    risk: Literal["auto", "error", "impurity"] | None = None
    """Cost-complexity: judge by mistakes or by probabilities. Default: mistakes, unless the outcome is rare."""
    alpha: float | None = None
    """The price of a leaf. Cost-complexity: in place of validation. Entropy-penalty: in bits; default 1."""
    confidence: float | None = None
    """Error-based: a smaller value prunes more. Default: 0.25."""
    subtree_raising: Annotated[bool | None, Parameter(negative="--no-subtree-raising")] = None
    """Error-based: try a node's heaviest child in its place."""
    ties: Literal["prune", "keep"] | None = None
    """Reduced-error: what becomes of a subtree that does just as well as a leaf. Default: prune."""
    rows: Literal["training", "validation"] | None = None
    """Entropy-penalty: whose entropy is measured. Default: training."""
    cv: Annotated[int | None, WHOLE, Parameter(alias="--xval")] = None
    """Folds of cross-validation; 0 for none. Default: 10."""
    validation: str | None = None
    """A file of validation rows, in place of the folds."""
    validation_fraction: float | None = None
    """The share held out when validation rows are needed and there is no file of them. Default: 0.25."""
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


@Parameter(name="*", group=Group("Maximum entropy", sort_key=5))
@dataclass(kw_only=True)
class MaxEnt:
    solver: Literal["lbfgs", "iis", "gis"] | None = None
    """L-BFGS (the default), or improved or generalised iterative scaling, which are far slower."""
    l2: Annotated[float | None, Parameter(name="--l2")] = None
    """The penalty on the squared weights; 0 for none. Default: 1."""
    tol: float | None = None
    """Stop once no constraint is off by more than this share of its feature's spread. Default: 1e-6."""
    max_iter: Annotated[int | None, WHOLE] = None
    """The most iterations. Default: 10000."""


@Parameter(name="*", group=Group("Reading the file", sort_key=6))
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
    header_row: Annotated[int | None, WHOLE] = None
    """The line or row of the column names, from 1."""
    na: Annotated[list[str] | None, Parameter(allow_leading_hyphen=True)] = None
    """Another spelling of a missing value. Can be repeated."""
    date_format: str | None = None
    """Such as %d/%m/%Y."""
    categorical: Names = None
    """Columns to take as categories whatever they hold, separated by commas."""


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


OPTION_NAMES = {field.name for group in (Growing, Pruning, Classes, MaxEnt) for field in fields(group)} | {"n_leaves"}
