import numpy as np
import pytest

from secateur import C45Classifier, CARTClassifier, CARTRegressor
from secateur.arrays import UNSEEN, Cells
from secateur.tree import descent
from secateur.tree.routing import branch_of
from tests.tables import mixed_table


def walk(tree, cells, row):
    number = 0
    while not tree.is_leaf[number]:
        branch = branch_of(tree.nodes[number], tree.nodes, tree.splits, tree.sides, cells, row)
        if branch < 0:
            break
        number = tree.children(number)[branch]
    return number


@pytest.mark.parametrize("room_for_exits", [0, 60, 1 << 24])
@pytest.mark.parametrize(
    "estimator",
    [CARTRegressor(pruning=None), CARTClassifier(pruning=None, max_surrogates=0), C45Classifier(pruning=None)],
    ids=["surrogates", "majority", "multiway"],
)
def test_a_batch_ends_where_each_row_would_alone(estimator, room_for_exits, monkeypatch):
    monkeypatch.setattr(descent, "_MOST_EXITS", room_for_exits)
    model = estimator.fit(*mixed_table(0, 400, 3, missing=0.1, n_levels=25)).model_
    matrix = model.encode(mixed_table(1, 500, missing=0.25, n_levels=30)[0])
    matrix[::7, 0], matrix[1::7, 0] = np.inf, -np.inf
    assert (matrix[:, 3] == UNSEEN).any()
    tree, cells, rows = model.tree, Cells.of(matrix), np.arange(len(matrix))[::-1].copy()

    ends = descent.Routes.of(tree.nodes, tree.splits, tree.sides).ends(cells, rows)

    assert ends.tolist() == [walk(tree, cells, row) for row in rows.tolist()]
    assert len(set(ends.tolist())) > 20
