import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
from support import EXAMPLES

from goldkey import InputError, evaluate_clusters

PAIRS = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 4)), min_size=1, max_size=40)


def figures_of(clusters, classes, **options):
    return evaluate_clusters(None, clusters, classes=classes, **options).classes


def assert_as_scikit_learn(clusters, classes):
    found = figures_of(clusters, classes)
    table, size = metrics.cluster.contingency_matrix(clusters, classes), len(clusters)
    expected = {
        "nmi": metrics.normalized_mutual_info_score(classes, clusters),
        "ami": metrics.adjusted_mutual_info_score(classes, clusters),
        "ari": metrics.adjusted_rand_score(classes, clusters),
        "purity": table.max(axis=1).sum() / size,
        "inverse_purity": table.max(axis=0).sum() / size,
        "accuracy": table[linear_sum_assignment(table, maximize=True)].sum() / size,
    }
    assert {key: getattr(found, key) for key in expected} == pytest.approx(expected, abs=1e-9)
    assert len(set(found.mapping.values())) == len(found.mapping)
    assert sum(found.table[c][k] for c, k in found.mapping.items()) / size == found.accuracy


@given(PAIRS)
def test_figures_equal_scikit_learns(pairs):
    assert_as_scikit_learn(*map(list, zip(*pairs, strict=True)))


@pytest.mark.parametrize(("clusters", "classes"), [(2, 2), (40, 7), (3, 300)])
def test_large_and_uneven_groups(clusters, classes):
    random = np.random.default_rng(0)
    found = (clusters * random.random(30_000) ** 3).astype(int)
    known = np.where(
        random.random(30_000) < 0.3, found % classes, random.integers(0, classes, 30_000)
    )
    assert_as_scikit_learn(found, known)


@given(PAIRS)
def test_bcubed_by_its_definition(pairs):
    clusters, classes = zip(*pairs, strict=True)
    precision = np.mean([pairs.count(pair) / clusters.count(pair[0]) for pair in pairs])
    recall = np.mean([pairs.count(pair) / classes.count(pair[1]) for pair in pairs])
    expected = 2 * precision * recall / (precision + recall)
    assert figures_of(clusters, classes).bcubed_f == pytest.approx(expected)


def test_outliers_are_left_out_or_counted_but_always_mentioned():
    clusters, classes = [0, 0, 1, -1, -1], list("aabab")
    without = evaluate_clusters(None, clusters, classes=classes)
    assert (without.classes.purity, without.classes.outliers) == (1, 2)
    assert "2 outliers (40%)" in without.text()
    counted = evaluate_clusters(None, clusters, classes=classes, outliers=True)
    assert (counted.classes.purity, counted.classes.outliers) == (0.8, 0)
    assert "counted the outliers" in counted.notes[0]
    with pytest.raises(InputError, match="every document is in cluster -1"):
        figures_of([-1, -1], ["a", "b"])


def test_a_document_without_a_class_is_left_out_aloud(write):
    result = evaluate_clusters(write("a.csv", "cluster,kind\n0,a\n0,\n1,b\n"), class_column="kind")
    assert result.classes.table == {"0": {"a": 1}, "1": {"b": 1}}
    assert "1 document with no class" in result.notes[0]


def test_several_columns_are_compared():
    posts = pd.read_csv(EXAMPLES / "posts.csv").drop(columns="text")
    result = evaluate_clusters(posts, cluster_column=["kmeans", "topic"], class_column="forum")
    assert [(x.name, x.outliers) for x in result.clusterings] == [("kmeans", 0), ("topic", 2)]
    assert result.table()["ami"][0] == pytest.approx(
        metrics.adjusted_mutual_info_score(posts["forum"], posts["kmeans"])
    )
    assert "'topic' agrees best" in result.text()
    assert "count outliers against a run" in result.text()
    assert result.class_table().row(2) == ("2", 8, 7, 0, 0)


@pytest.mark.parametrize(("classes", "counted"), [("1 1 2 2 NA", 4), ("EU EU SA SA NA", 5)])
def test_na_is_a_missing_class_only_among_numbers(write, classes, counted):
    rows = "".join(f"{n // 2},{name}\n" for n, name in enumerate(classes.split()))
    result = evaluate_clusters(write("known.csv", f"topic,known\n{rows}"), class_column="known")
    assert result.clusterings[0].documents == counted


@pytest.mark.parametrize(
    ("documents", "kinds", "right"), [(60, 4, 0.0), (60, 4, 0.7), (1000, 2, 0.8)]
)
def test_of_two_equally_good_runs_one_is_seldom_said_to_lead(documents, kinds, right):
    random = np.random.default_rng(0)

    def is_sure(first_right):
        classes = random.integers(kinds, size=documents)
        runs = {
            name: np.where(random.random(documents) < share, classes, random.permutation(classes))
            for name, share in (("a", first_right), ("b", right))
        }
        table = pd.DataFrame({"class": classes, **runs})
        result = evaluate_clusters(table, cluster_column=["a", "b"], class_column="class")
        return "could be chance" not in result.text()

    assert np.mean([is_sure(right) for _ in range(60)]) <= 0.1
    assert is_sure(1)
