import itertools

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from support import EXAMPLES

from goldkey.labels.mapping import UNMATCHED, many_to_one, one_to_one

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

Best one-to-one mapping
Cluster  Topic      Score  Rank  Margin  Runner-up
───────  ─────────  ─────  ────  ──────  ─────────
0        Baking       169     1     168  Gardening
1        Astronomy    220     1     198  Cycling
2        Gardening    181     1     159  Astronomy
3        Cycling      220     1     209  Astronomy
"""


def test_the_original_method_prints_what_it_always_did(run):
    files = EXAMPLES / "clusters.label", EXAMPLES / "topics.gold"
    output = run("labels", *files, "--scorer", "lesk", "--mapping", "automate").stdout
    assert ORIGINAL in output
    assert "\nAccuracy: 90.91% (evenly spread cells would give 25.00%)\n" in output


@pytest.mark.parametrize("shape", [(1, 1), (2, 2), (3, 7), (6, 6)])
def test_with_no_more_clusters_than_topics_both_are_the_hungarian_mapping(shape):
    for matrix in np.random.default_rng(0).random((50, *shape)):
        expected = linear_sum_assignment(matrix, maximize=True)[1].tolist()
        assert many_to_one(matrix).tolist() == one_to_one(matrix).tolist() == expected


def test_many_to_one_is_the_best_mapping_that_leaves_no_topic_out():
    onto = [m for m in itertools.product(range(3), repeat=5) if len(set(m)) == 3]
    for matrix in np.random.default_rng(0).random((50, 5, 3)):
        best = onto[matrix[range(5), onto].sum(axis=1).argmax()]
        assert tuple(many_to_one(matrix)) == best


def test_a_cluster_is_never_given_a_topic_that_it_shares_nothing_with():
    matrix = np.array([[3.0, 0, 0], [2, 0, 0], [0, 0, 0]])
    assert many_to_one(matrix).tolist() == [0, 0, UNMATCHED]
    assert one_to_one(matrix).tolist() == [0, UNMATCHED, UNMATCHED]
