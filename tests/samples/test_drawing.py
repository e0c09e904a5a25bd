"""Each item is drawn as often as its stated chance says."""

import numpy as np
import polars as pl
import pytest

from goldkey.samples import drawing
from goldkey.samples.drawing import random_numbers, rank_bands

SIZE = 2000
KEYS = pl.Series([f"item {number}" for number in range(SIZE)])
FALLING, RISING = [-np.arange(SIZE)], [np.arange(SIZE)]


def draw(keys, rankings, size, seed, earlier):
    return drawing.draw(keys, random_numbers(keys, seed), rankings, size, earlier)


def weights(scores):
    lowest, means = rank_bands(scores)
    return means[lowest.searchsorted(scores, "right") - 1]


def counts_by_tenth(draws):
    """The mean Horvitz-Thompson count of each tenth of the items."""
    totals = np.zeros(10)
    for chances in draws:
        for key, chance in chances.items():
            totals[int(key.split()[1]) * 10 // SIZE] += 1 / chance
    return totals / len(draws)


def test_weights_follow_the_ranks():
    assert pytest.approx(1 / (np.arange(SIZE) + 21), rel=0.06) == weights(*FALLING)


def test_tied_items_share_the_weight_of_their_places():
    total = weights(np.array([0, 5, 0, 0])) + weights(np.array([1, 1, 1, 1]))
    everywhere, below = np.mean(1 / np.arange(21, 25)), np.mean(1 / np.arange(22, 25))
    assert total == pytest.approx(np.array([below, 1 / 21, below, below]) + everywhere, rel=1e-3)


def test_the_chances_are_true():
    draws = [draw(KEYS, FALLING, 200, seed, {}) for seed in range(300)]
    assert {len(chances) for chances in draws} == {200}
    assert counts_by_tenth(draws) == pytest.approx([SIZE / 10] * 10, rel=0.08)


def test_they_stay_true_in_a_second_round_for_another_ranking():
    firsts = [draw(KEYS, FALLING, 100, seed, {}) for seed in range(150)]
    draws = [draw(KEYS, RISING, 150, seed, x) for seed, x in enumerate(firsts)]
    assert all(len(x) == 250 and x.keys() > y.keys() for x, y in zip(draws, firsts, strict=True))
    assert counts_by_tenth(draws) == pytest.approx([SIZE / 10] * 10, rel=0.08)


def test_two_rounds_are_one_sample_of_both_sizes():
    first = draw(KEYS, FALLING, 100, 3, {})
    assert draw(KEYS, FALLING, 150, 3, first) == draw(KEYS, FALLING, 250, 3, {})


def test_the_order_of_the_rows_changes_nothing():
    assert draw(KEYS.reverse(), [FALLING[0][::-1]], 100, 0, {}) == draw(KEYS, FALLING, 100, 0, {})


def test_a_short_list_is_taken_whole():
    assert draw(KEYS[:2], [np.arange(2)], 500, 0, {}) == {"item 0": 1, "item 1": 1}


@pytest.mark.parametrize("tie", [1, 700, SIZE])
def test_blocks_and_unweighed_items_change_nothing(monkeypatch, tie):
    def two_rounds(seed):
        first = draw(KEYS, FALLING, 5, seed, {})
        return draw(KEYS, [RISING[0] // tie, RISING[0] % 9], 3, seed, first)

    expected = list(map(two_rounds, range(20)))
    monkeypatch.setattr("goldkey.samples.drawing._BLOCK_BYTES", 3000)
    monkeypatch.setattr("goldkey.samples.drawing._MARGIN", SIZE)
    assert list(map(two_rounds, range(20))) == expected


def test_the_random_numbers_are_plain_arithmetic_that_no_library_can_change():
    def number(key, seed):
        x = sum(byte * 0xD1342543DE82EF95**place for place, byte in enumerate(key.encode()))
        x = (x + seed * 0x9E3779B97F4A7C15) % 2**64
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        return (x ^ x >> 27) * 0x94D049BB133111EB % 2**64 / 2**64

    keys = ["a", "für 雪", "long " * 60, "full moon"]
    assert random_numbers(pl.Series(keys), 7) == pytest.approx([number(key, 7) for key in keys])


def test_keys_and_seeds_that_are_alike_get_unrelated_numbers():
    keys = pl.select(pl.format("{} x", pl.int_range(40_000))).to_series()
    numbers = random_numbers(keys, 0)
    for others in (random_numbers(keys, 1), np.roll(numbers, 1), np.roll(numbers, 10_000)):
        counts = np.histogram2d(numbers, others, 10)[0]
        assert ((counts - 400) ** 2 / 400).sum() < 150  # χ² on 99 degrees of freedom.
