"""Quick forms of the simulations in benchmarks/ranking_statistics.py."""

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from goldkey import evaluate_ranking

ITEMS, RUNS = 1000, 200


def twins(random):
    """Two rankings that are equally good."""
    truth, shared = random.random(ITEMS) < 0.15, random.normal(size=ITEMS)
    return truth, {name: shared + random.normal(size=ITEMS) + 1.5 * truth for name in "ab"}


def plain_figures(truth, scores):
    hits = truth[np.argsort(-scores["a"])]
    return (hits.cumsum() / np.arange(1, ITEMS + 1))[hits].mean(), hits[:100].mean()


def test_intervals_cover_the_truth_and_tests_keep_their_size():
    random = np.random.default_rng(0)
    ap, precision = np.mean([plain_figures(*twins(random)) for _ in range(2000)], axis=0)
    covered, rejected = [], []
    for seed in range(RUNS):
        truth, scores = twins(random)
        result = evaluate_ranking(
            scores, truth=truth, score=["a", "b"], at=100, resamples=200, seed=seed
        )
        for r in result.rankings:
            pairs = (r.average_precision_ci, ap), (r.precision_at_ci[100], precision)
            covered.append([low <= right <= high for (low, high), right in pairs])
        rejected.append([tests[0].winner is not None for tests in result.tests.values()])
    # About two and a half standard errors of so few runs.
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 2, abs=0.03)
    assert np.mean(rejected, axis=0) == pytest.approx([0.05] * 3, abs=0.04)


def test_the_interval_of_ap_holds_with_few_positives():
    random, truth = np.random.default_rng(1), np.arange(ITEMS) < 10
    many = np.tile(truth, 1000)
    ap = average_precision_score(many, random.normal(size=len(many)) + 1.5 * many)
    lists = (random.normal(size=ITEMS) + 1.5 * truth for _ in range(RUNS))
    results = (evaluate_ranking(scores, truth=truth, resamples=200) for scores in lists)
    intervals = (result.best.average_precision_ci for result in results)
    assert np.mean([low <= ap <= high for low, high in intervals]) > 0.89


def test_a_lead_of_two_items_in_the_top_ten_is_not_significant():
    truth = np.array([1] * 8 + [0] * 4 + [1, 0, 0, 0] * 50)
    a = -np.arange(len(truth), dtype=float)
    b = a.copy()
    b[[6, 7, 10, 11]] = a[[10, 11, 6, 7]]  # Two right items leave the top, and two wrong enter.
    result = evaluate_ranking({"a": a, "b": b}, truth=truth, score=["a", "b"], by="p@10")
    (test,) = result.comparisons
    assert (test.difference, test.p) == pytest.approx((0.2, 2 / 2**4))
