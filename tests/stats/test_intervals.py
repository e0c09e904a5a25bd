import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.metrics import average_precision_score

from goldkey.stats import intervals
from goldkey.stats.sweep import Curve


@pytest.mark.parametrize(("hits", "trials"), [(0, 5), (3, 10), (7, 10), (52, 200), (9, 9)])
def test_wilsons_interval_equals_scipys(hits, trials):
    right = tuple(stats.binomtest(hits, trials).proportion_ci(method="wilson"))
    assert intervals.wilson_interval(hits / trials, trials) == pytest.approx(right)
    assert intervals.share_interval(hits / trials, trials) == pytest.approx(right)


@pytest.mark.parametrize("trials", [5, 10, 100])
def test_the_interval_of_a_share_covers_whatever_the_share(trials):
    hits, shares = np.arange(trials + 1), np.linspace(0.0005, 0.9995, 2000)[:, None]
    low, high = np.transpose([intervals.share_interval(x / trials, trials) for x in hits])
    covered = stats.binom.pmf(hits, trials, shares) * ((low <= shares) & (shares <= high))
    assert covered.sum(axis=1).min() > 0.9


@pytest.mark.parametrize(("auc", "m", "n"), [(0.75, 9, 9), (0.998, 5, 95), (0.3, 2, 40)])
def test_newcombes_interval_solves_his_equation(auc, m, n):
    def excess(x):
        shape = 1 + ((m + n) / 2 - 1) * ((1 - x) / (2 - x) + x / (1 + x))
        return (x - auc) ** 2 - stats.norm.ppf(0.975) ** 2 * x * (1 - x) * shape / (m * n)

    right = optimize.brentq(excess, 0, auc), optimize.brentq(excess, auc, 1)
    assert intervals.newcombe_interval(auc, m, n) == pytest.approx(right, abs=1e-6)


@pytest.mark.parametrize("places", [[1, 2, 3, 4, 6], [1, 2, 3, 4, 5]])
def test_five_positives_leave_the_auc_in_doubt(places):
    ranks = np.arange(1, 101)
    low, high = intervals.auc_interval(Curve.of(np.isin(ranks, places), -ranks))
    assert 0.7 < low < 0.8
    assert high > 0.9999


def test_the_interval_of_ap_is_about_the_jackknifes():
    random = np.random.default_rng(0)
    truth = random.random(400) < 0.4
    scores = random.normal(size=400) + truth
    ap = average_precision_score(truth, scores)
    others = (np.arange(400) != row for row in range(400))
    left_out = [Curve.of(truth[rows], scores[rows]).steps().average_precision() for rows in others]
    low, high = intervals.average_precision_interval(ap, Curve.of(truth, scores).steps())
    assert (high - low) / 3.92 == pytest.approx(np.std(left_out) * 399**0.5, rel=0.05)


def test_a_steep_fall_in_precision_widens_its_interval():
    ranks = np.arange(1, 1001)
    level = Curve.of(ranks % 2 == 0, -ranks)
    steep = Curve.of((ranks <= 50) | (ranks > 800), -ranks)
    assert intervals.precision_interval(level, 100, 1000) == intervals.wilson_interval(0.5, 100)
    # A trial's variance is 0.25, and the fall adds 0.5² × (1 − 50 / 250).
    right = intervals.wilson_interval(0.5, 100 * 0.25 / 0.45)
    assert intervals.precision_interval(steep, 100, 1000) == pytest.approx(right)
