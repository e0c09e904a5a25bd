import itertools
import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from goldkey import InputError, evaluate_ranking, roc_auc, roc_curve
from goldkey.stats.paired import auc_variance, delong_test, placements


def rows(columns=1, most=30, least_of_each=1):
    row = st.tuples(st.booleans(), *[st.integers(-3, 3)] * columns)
    lists = st.lists(row, min_size=2 * least_of_each, max_size=most)
    mixed = lists.filter(lambda x: least_of_each <= sum(r[0] for r in x) <= len(x) - least_of_each)
    return mixed.map(lambda x: [np.array(column) for column in zip(*x, strict=True)])


@given(rows(), st.sampled_from([0.1, 0.25, 0.5, 1.0]))
def test_figures_equal_scikit_learns(columns, max_fpr):
    truth, scores = columns
    theirs = metrics.roc_curve(truth, scores, drop_intermediate=False)
    for ours, expected in zip(roc_curve(truth, scores), theirs, strict=True):
        assert ours.tolist() == pytest.approx(expected.tolist())
    result = evaluate_ranking(scores, truth=truth, max_fpr=max_fpr)
    found = result.best
    assert (
        found.auc == roc_auc(truth, scores) == pytest.approx(metrics.roc_auc_score(truth, scores))
    )
    assert found.average_precision == pytest.approx(metrics.average_precision_score(truth, scores))
    partial = metrics.roc_auc_score(truth, scores, max_fpr=max_fpr)
    assert found.partial_auc_mcclish == pytest.approx(partial)
    assert found.best_youden.value == pytest.approx(max(theirs[1] - theirs[0]))
    f1s = {cut: metrics.f1_score(truth, scores >= cut) for cut in set(scores)}
    assert found.best_f1.value == pytest.approx(max(f1s.values()))
    assert found.best_f1.value == pytest.approx(f1s[found.best_f1.threshold])
    for _, _, score, tp, fp, _, _ in result.walk().rows():
        assert (tp, fp) == (truth[scores >= score].sum(), (~truth)[scores >= score].sum())


@pytest.mark.parametrize("digits", [1, 4, 15])
@pytest.mark.parametrize("share", [0.05, 0.5])
def test_large_inputs_equal_scikit_learn(digits, share):
    random = np.random.default_rng(0)
    truth = random.random(300_000) < share
    scores = (random.normal(size=len(truth)) + truth).round(digits)
    assert roc_auc(truth, scores) == pytest.approx(metrics.roc_auc_score(truth, scores), abs=1e-12)
    # The same ties, among scores that are no short decimals.
    assert roc_auc(truth, scores / 3) == roc_auc(truth, scores)
    theirs = metrics.roc_curve(truth, scores, drop_intermediate=False)
    assert all(map(np.allclose, roc_curve(truth, scores), theirs))


@pytest.mark.parametrize(
    ("kind", "odd"),
    [
        (np.int64, -3),
        (np.int64, 2**30),
        (np.uint8, 255),
        (np.uint64, 2**64 - 1),
        (float, 0.5),
        (float, math.inf),
    ],
)
def test_one_odd_score_among_many_counts(kind, odd):
    random = np.random.default_rng(0)
    truth = random.random(300_000) < 0.3
    scores = (random.integers(9, size=len(truth)) + truth).astype(kind)
    scores[-2] = odd
    theirs = metrics.roc_curve(
        truth, np.unique(scores, return_inverse=True)[1], drop_intermediate=False
    )
    fpr, tpr, thresholds = roc_curve(truth, scores)
    assert (fpr.tolist(), tpr.tolist()) == (theirs[0].tolist(), theirs[1].tolist())
    assert thresholds[1:].tolist() == np.unique(scores)[::-1].tolist()


@pytest.mark.parametrize(
    "pair",
    [(0.5, 7), (1, 1), (0.0, -0.0), (-0.0, 0.0), (1, math.nextafter(1, 2)), (math.inf, -math.inf)],
)
def test_one_odd_pair_among_many_distinct_scores(pair):
    random = np.random.default_rng(0)
    truth, scores = random.random(5000) < 0.5, random.normal(size=5000)
    truth[1:3], scores[1:3] = (True, False), pair
    ranks = np.unique(scores, return_inverse=True)[1]
    assert roc_auc(truth, scores) == pytest.approx(metrics.roc_auc_score(truth, ranks), abs=1e-12)
    scores[1] = math.nan
    with pytest.raises(InputError, match="row 2"):
        roc_auc(truth, scores)


@given(rows(most=6), st.integers(1, 7))
def test_precision_at_n_is_the_mean_over_tie_orders(columns, n):
    truth, scores = columns
    orders = itertools.permutations(range(len(truth)))
    hits = [truth[sorted(order, key=lambda row: -scores[row])[:n]].sum() for order in orders]
    found = evaluate_ranking(scores, truth=truth, at=n).best
    assert found.precision_at[n] == pytest.approx(np.mean(hits) / n)
    assert found.precision_at_range[n] == (min(hits) / n, max(hits) / n)
    assert found.recall_at[n] == pytest.approx(np.mean(hits) / truth.sum())


@given(rows(columns=2, least_of_each=2))
def test_delong_equals_its_definition(columns):
    truth, *scores = columns
    a, b = ((np.sign(s[truth][:, None] - s[~truth]) + 1) / 2 for s in scores)

    def variance(wins):
        return sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))

    result = evaluate_ranking({"a": scores[0], "b": scores[1]}, truth=truth, score=["a", "b"])
    assert auc_variance(result.curves["a"]) == pytest.approx(variance(a))
    curves = zip(result.curves.values(), scores, strict=True)
    z, _ = delong_test(*(placements(curve, truth, curve.segments_of(s)) for curve, s in curves))
    unseen = 0.15 * sum(1 / size**2 for size in a.shape)  # Lists so short have few misplaced.
    assert z == pytest.approx((a - b).mean() / math.sqrt(variance(a - b) + unseen))


def test_arrays_of_any_kind_are_left_unchanged():
    scores = np.array([3, 1, 2, 0], dtype=np.uint8)
    truths = [
        [1, 1, 0, 0],
        list("YyNn"),
        pd.Series([True, True, False, False]),
        pl.Series([1, 1, 0, 0]),
    ]
    assert [roc_auc(truth, scores) for truth in truths] == [3 / 4] * 4
    assert roc_auc(truths[0], scores, lower_is_better=True) == 1 / 4
    assert scores.tolist() == [3, 1, 2, 0]


@pytest.mark.parametrize(
    ("truth", "scores", "message"),
    [
        ([1, 1], [1, 2], "no negatives"),
        ([], [], "no positives"),
        ([1, 0], [1, math.nan], "row 2"),
        ([1, 0], np.ma.array([1, 2], mask=[0, 1]), "row 2"),
        ([1, 2], [1, 2], "a mark is"),
        ([1, 0], [1], "one length"),
    ],
)
def test_bad_arrays(truth, scores, message):
    with pytest.raises(InputError, match=message):
        roc_auc(truth, scores)


PROC = {
    "am.log.likelihood": (0.797743, 0.781358, 0.814129, 0.289092, 0.018912, 0.573219),
    "am.t.score": (0.789648, 0.772785, 0.806511, 0.286175, 0.018656, 0.571875),
    "am.MI": (0.764771, 0.748595, 0.780946, 0.210206, 0.008671, 0.519320),
    "f": (0.624264, 0.598615, 0.649913, 0.188037, 0.012608, 0.540044),
}


def test_krenn_equals_proc(data):
    result = evaluate_ranking(data / "krenn/pp-verb.tsv", truth="b.TP", score=list(PROC), at=200)
    for r in result.rankings:
        auc, low, high, *others = PROC[r.name]
        found = r.auc, r.average_precision, r.partial_auc_raw, r.partial_auc_mcclish
        assert found == pytest.approx((auc, *others), abs=5e-7)
        assert r.auc_ci == pytest.approx((low, high), abs=0.001)  # Ours is on the logit scale.
    test = result.comparisons[0]
    assert test.z == pytest.approx(2.066274, abs=5e-7)
    assert test.p == pytest.approx(0.038803, abs=0.0005)  # pROC reads z as normal.
    assert test.verdict == "am.log.likelihood is better than am.t.score"
    assert result["f"].precision_at == {200: 0.2625}


def test_marks_of_one_and_minus_one():
    assert roc_auc([1, -1, 1, -1], [4, 3, 2, 1]) == 0.75
    with pytest.raises(InputError, match=r"row 2.*a mark is"):
        roc_auc([1, -1, 0], [3, 2, 1])
