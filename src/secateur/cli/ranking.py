"""What `rank` prints."""

import math
from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType

from ..export.wording import counted, label, phrase
from ..info.ranking import Ranking
from ..info.scores import Score
from ..tree.conditions import Interval
from .as_json import print_json
from .dataset import Dataset
from .overview import left_out, n_rows, overview
from .screen import Screen, grid, some

_COLUMNS_SHOWN = 40
_FEW_ROWS_A_BRANCH = 5
_MANY_BRANCHES = 5


def present(ranking: Ranking, dataset: Dataset, *, as_json: bool, full: bool) -> None:
    scores = {place: score for place, score in ranking.scores.items() if not math.isnan(score.gain)}
    if as_json:
        print_json(_as_json(ranking, scores, dataset), dataset.notes)
        return
    screen, name, target = Screen(), label(dataset.y.name), ranking.target
    impurity = f"{name} has an entropy of {target.entropy:.4f} bits and a Gini of {target.gini:.4f}."
    screen.section("Data", [*overview(dataset, ranking.schema), impurity])
    title = f"Columns, best first by {ranking.by.replace('_', ' ').replace('gini', 'Gini')}"
    screen.section(title, _table(ranking, scores, dataset, full))


def _split(ranking: Ranking, place: int, score: Score) -> str:
    if score.threshold:
        return phrase(Interval(place, None, score.threshold), ranking.schema)
    return f"{score.n_branches:,} categories" if score.n_branches > 1 else "none"


def _as_json(ranking: Ranking, scores: dict[int, Score], dataset: Dataset) -> dict[str, Any]:
    rows = ranking.table().to_dicts()
    for row in rows:
        if row["threshold"] == -math.inf:  # which JSON cannot hold
            row["threshold"] = "-inf"
    return {
        "target": dataset.y.name,
        "n_rows": n_rows(dataset),
        "entropy": ranking.target.entropy,
        "gini": ranking.target.gini,
        "by": ranking.by,
        "left_out": left_out(dataset, ranking.schema),
        "features": rows[: len(scores)],
    }


def _table(ranking: Ranking, scores: dict[int, Score], dataset: Dataset, full: bool) -> Iterator[RenderableType]:
    names, listed = ranking.schema.names, list(scores.items())[: None if full else _COLUMNS_SHOWN]
    has_blanks = any(score.n_missing for _, score in listed)
    shown = grid("column", "gain", "gain ratio", "Gini index", "missing" * has_blanks, "split", left=(0, 5))
    for place, score in listed:
        measures = (f"{value:.4f}" for value in (score.gain, score.gain_ratio, score.gini_index))
        missing = f"{score.n_missing:,}" if score.n_missing else ""
        shown.add_row(label(names[place]), *measures, missing, _split(ranking, place, score))
    yield shown
    if len(listed) < len(scores):
        yield f"... and {counted(len(scores) - len(listed), 'more column')}. --full lists them all."
    yield (
        f"Gain is the bits of that entropy which a split on the column removes, and gain ratio marks it down for many "
        f"branches. The Gini index is the Gini that is left, so less is better. Each column is judged alone: one that "
        f"scores low may still tell much about {label(dataset.y.name)} together with others."
    )
    most = max(_MANY_BRANCHES, n_rows(dataset) / _FEW_ROWS_A_BRANCH)
    if thin := [names[place] for place, score in listed if score.n_branches > most]:
        yield f"Few rows share each category of {some(thin, len(thin), 5)}, which gives high scores by chance alone."
