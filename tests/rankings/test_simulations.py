"""A quick, seeded part of benchmarks/ranking_statistics.py.

The bounds leave about two standard errors of so few runs beyond 90%, 7% and 0.9.
"""

import runpy
from types import SimpleNamespace

import numpy as np
import pytest
from support import ROOT

from goldkey import evaluate_ranking

simulation = SimpleNamespace(**runpy.run_path(str(ROOT / "benchmarks/ranking_statistics.py")))
Setting = simulation.Setting


@pytest.mark.parametrize(
    "setting",
    [
        Setting(100, 5, 0.98),
        Setting(200, 30, 0.8, spread=2),
        Setting(1000, 10, 0.6, is_tied=True),
        Setting(20, 5, 0.9, groups=5),
    ],
    ids=str,
)
def test_intervals_cover_the_truth_and_tests_keep_their_size(setting):
    covered, rejected = simulation.coverage_and_size(setting, 120, np.random.default_rng(0))
    assert covered.min() >= 0.88
    assert rejected.max() <= 0.11


def test_few_positives_have_most_of_the_power_of_a_permutation_test():
    ours, theirs = simulation.power(Setting(60, 6, 0.97), 0.7, 60, np.random.default_rng(0))
    assert theirs[:2].min() > 0.4
    # For the AUC, the plain permutation test owes some of its power to its false verdicts.
    assert (ours >= [0.6, 0.85, 0.85] * theirs).all()


@pytest.mark.parametrize(("name", "auc"), [("auc", 0.9), ("average_precision", 0.7)])
def test_equal_figures_of_crossing_curves_seldom_differ(name, auc):
    setting = Setting(100, 10, auc, rival_spread=4)
    assert simulation.size_with_unequal_spreads(setting, name, 150, np.random.default_rng(0)) < 0.11


def test_a_blend_of_noise_is_neither_better_nor_worse():
    setting = Setting(200, 30, 0.5)
    covered, rejected = simulation.blend_errors(setting, 2, 60, np.random.default_rng(0))
    assert covered.min() >= 0.88
    assert rejected.max() <= 0.12


def test_a_lead_of_two_items_in_the_top_ten_is_not_significant():
    truth = np.array([1] * 8 + [0] * 4 + [1, 0, 0, 0] * 50)
    a = -np.arange(len(truth), dtype=float)
    b = a.copy()
    b[[6, 7, 10, 11]] = a[[10, 11, 6, 7]]  # Two right items leave the top, and two wrong enter.
    result = evaluate_ranking({"a": a, "b": b}, truth=truth, score=["a", "b"], by="p@10")
    (test,) = result.comparisons
    assert (test.difference, test.p) == pytest.approx((0.2, 2 / 2**4), abs=0.03)
