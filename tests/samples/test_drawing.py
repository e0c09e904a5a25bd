"""Each item is drawn as often as its stated chance says."""

import numpy as np
import polars as pl
import pytest

from goldkey.samples.drawing import draw, rank_weights

SIZE = 2000
KEYS = pl.Series([f"item {number}" for number in range(SIZE)])
FALLING = rank_weights([-np.arange(SIZE)])
RISING = FALLING[::-1].copy()


def counts_by_tenth(draws):
    """The mean Horvitz-Thompson count of each tenth of the items."""
    totals = np.zeros(10)
    for chances in draws:
        for key, chance in chances.items():
            totals[int(key.split()[1]) * 10 // SIZE] += 1 / chance
    return totals / len(draws)


def test_weights_follow_the_ranks():
    assert pytest.approx(1 / (np.arange(SIZE) + 21), rel=0.06) == FALLING


def test_tied_items_share_the_weight_of_their_places():
    weights = rank_weights([np.array([0, 5, 0, 0]), np.array([1, 1, 1, 1])])
    everywhere, below = np.mean(1 / np.arange(21, 25)), np.mean(1 / np.arange(22, 25))
    assert weights == pytest.approx(np.array([below, 1 / 21, below, below]) + everywhere, rel=1e-3)


def test_the_chances_are_true():
    draws = [draw(KEYS, FALLING, 200, seed, {}) for seed in range(300)]
    assert {len(chances) for chances in draws} == {200}
    assert counts_by_tenth(draws) == pytest.approx([SIZE / 10] * 10, rel=0.08)


@pytest.mark.parametrize("other_hashes", [0, 1000])
def test_they_stay_true_in_a_second_round_for_another_ranking(other_hashes):
    firsts = [draw(KEYS, FALLING, 100, seed, {}) for seed in range(300)]
    draws = [draw(KEYS, RISING, 150, seed + other_hashes, x) for seed, x in enumerate(firsts)]
    assert all(len(x) == 250 and x.keys() > y.keys() for x, y in zip(draws, firsts, strict=True))
    assert counts_by_tenth(draws) == pytest.approx([SIZE / 10] * 10, rel=0.08)


def test_two_rounds_are_one_sample_of_both_sizes():
    first = draw(KEYS, FALLING, 100, 3, {})
    assert draw(KEYS, FALLING, 150, 3, first) == draw(KEYS, FALLING, 250, 3, {})


def test_the_order_of_the_rows_changes_nothing():
    assert draw(KEYS.reverse(), RISING, 100, 0, {}) == draw(KEYS, FALLING, 100, 0, {})


def test_a_short_list_is_taken_whole():
    assert draw(KEYS[:2], FALLING[:2], 500, 0, {}) == {"item 0": 1, "item 1": 1}


def test_blocks_change_nothing(monkeypatch):
    first = draw(KEYS, FALLING, 100, 0, {})
    expected = draw(KEYS, RISING, 50, 0, first)
    monkeypatch.setattr("goldkey.samples.drawing._BLOCK", 300)
    assert draw(KEYS, rank_weights([np.arange(SIZE)]), 50, 0, first) == expected
