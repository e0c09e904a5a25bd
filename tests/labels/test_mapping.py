import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from support import EXAMPLES

from goldkey.labels.mapping import UNMATCHED, best_columns, one_to_one

# As 0.1.0 printed them.
ORIGINAL = """
Scores
Cluster  Astronomy  Baking  Cycling  Gardening
───────  ─────────  ──────  ───────  ─────────
0                0     169        0          1
1              220       0       22         15
2               22       4        0        181
3               11       0      220          4

With the mapping on the diagonal
Cluster  Baking  Astronomy  Gardening  Cycling
───────  ──────  ─────────  ─────────  ───────
0         [169]         0          1        0
1            0       [220]        15       22
2            4         22       [181]       0
3            0         11          4     [220]
"""


def test_the_original_method_prints_what_it_always_did(run):
    files = EXAMPLES / "clusters.label", EXAMPLES / "topics.gold"
    output = run("labels", *files, "--scorer", "lesk", "--mapping", "automate").stdout
    assert ORIGINAL in output
    assert "\nAccuracy: 90.91% (evenly spread cells would give 25.00%)\n" in output


@pytest.mark.parametrize("shape", [(1, 1), (2, 2), (3, 7), (6, 6)])
def test_one_to_one_is_the_hungarian_mapping(shape):
    for matrix in np.random.default_rng(0).random((50, *shape)):
        expected = linear_sum_assignment(matrix, maximize=True)[1].tolist()
        assert one_to_one(matrix).tolist() == expected


@pytest.mark.parametrize("is_writeable", [True, False])
def test_one_to_one_leaves_the_matrix_as_it_was(is_writeable):
    matrix = np.array([[3.0, 2.0], [3.0, 0.0]])
    matrix.flags.writeable = is_writeable
    assert one_to_one(matrix).tolist() == [1, 0]
    assert matrix.tolist() == [[3, 2], [3, 0]]


def test_the_best_columns_are_those_of_a_stable_sort():
    matrix = np.random.default_rng(0).integers(0, 4, (50, 12)).astype(float)
    assert best_columns(matrix, 5).tolist() == (-matrix).argsort(kind="stable")[:, :5].tolist()


def test_a_cluster_is_never_given_a_topic_that_it_shares_nothing_with():
    matrix = np.array([[3.0, 0, 0], [2, 0, 0], [0, 0, 0]])
    assert one_to_one(matrix).tolist() == [0, UNMATCHED, UNMATCHED]
