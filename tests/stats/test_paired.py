import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from goldkey.stats.distributions import normal_p, student_p, student_quantile
from goldkey.stats.paired import holm, sign_flip_p


@given(st.lists(st.integers(-5, 5), min_size=2, max_size=9))
def test_the_sign_flip_test_equals_scipys(tenths):
    differences = np.array(tenths) / 10
    theirs = stats.permutation_test([tenths], np.sum, permutation_type="samples")
    assert sign_flip_p(differences) == pytest.approx(theirs.pvalue)


def test_few_groups_cannot_be_significant():
    assert sign_flip_p(np.array([0.5, 0.503])) == 0.5
    assert sign_flip_p(np.full(5, 0.2)) == sign_flip_p(np.array([0.2] * 4 + [0.21])) == 1 / 16
    assert sign_flip_p(np.array([0.0, np.nan])) == 1


@pytest.mark.parametrize(("wins", "losses"), [(16, 5), (18, 8), (60, 40)])
def test_many_equal_differences_give_the_sign_test(wins, losses):
    differences = np.repeat([0.2, -0.2], [wins, losses])
    right = stats.binomtest(wins, wins + losses).pvalue
    assert sign_flip_p(differences) == pytest.approx(right, abs=0.003)


def test_holm():
    assert holm([0.04, None, 0.01, 0.03, 0.6]) == pytest.approx([0.09, None, 0.04, 0.09, 0.6])


@pytest.mark.parametrize("freedom", [1, 2, 3.7, 10, 49, 5000, 10**6])
def test_the_distributions_equal_scipys(freedom):
    for t in (0, 1e-9, 0.5, 1.73, 1.74, 2, -4, 30):
        assert student_p(t, freedom) == pytest.approx(2 * stats.t.sf(abs(t), freedom), 1e-7, 0)
        assert normal_p(t) == pytest.approx(2 * stats.norm.sf(abs(t)), 1e-7, 0)
    assert student_quantile(0.05, freedom) == pytest.approx(stats.t.ppf(0.975, freedom), 1e-7)
