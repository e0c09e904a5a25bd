"""Drawing items with known probabilities, by priority sampling (Duffield, Lund and Thorup, 2007).

Each item has a weight and a random number, and those whose weight over their number is largest are
drawn. The number is a hash of the item. So the order of the rows changes nothing, and in a later
round, whatever its weights, an item's chance is simply the largest that any round gave it.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from goldkey.arrays import Array, Floats, distinct
from goldkey.threads import ordered_map

_RANK_OFFSET = 20
"""Weights fall as 1 / (rank + 20), which spends about as many marks on each tenfold of the ranks
below the first few dozen. See the benchmark of samples for what that gains."""
_RANK_STEP = 1.1
"""Ranks within a tenth of each other share a weight, which spares finding each item's rank."""


def rank_weights(rankings: Sequence[Array]) -> Floats:
    """For each item, the sum of 1 / (rank + 20) over the rankings, in which higher is better."""
    total = np.zeros(len(rankings[0]))
    for weights in ordered_map(_weights, rankings):
        total += weights
    return total


def _weights(scores: Array) -> Floats:
    ordered, size = np.sort(scores), len(scores)
    ranks = (_RANK_STEP ** np.arange(np.log(size) / np.log(_RANK_STEP))).astype(np.int64)
    lowest = distinct(ordered[-np.append(ranks, size)])  # The lowest score of each band.
    last = size - ordered.searchsorted(lowest) + _RANK_OFFSET + 0.5
    first = np.append(last[1:], _RANK_OFFSET + 0.5)
    band_means = np.log(last / first) / (last - first)
    return np.asarray(band_means[lowest[1:].searchsorted(scores, "right")])


def random_numbers(keys: pl.Series, seed: int) -> Floats:
    """Uniform between 0 and 1, and the same for a key whatever stands beside it."""
    hashes = keys.hash(seed).hash(seed)  # Once leaves keys that are alike with related hashes.
    return np.asarray((hashes.to_numpy() + 0.5) / 2.0**64)


def draw(
    keys: pl.Series, weights: Floats, size: int, seed: int, earlier: Mapping[str, float]
) -> dict[str, float]:
    """`size` keys that are not among the `earlier`, and those of the earlier that are in `keys`.

    Each has its chance of having been drawn in this round or an earlier one.
    """
    priorities = weights / random_numbers(keys, seed)
    old = keys.is_in(list(earlier)).arg_true().to_numpy() if earlier else np.zeros(0, np.int64)
    priorities[old] = 0
    if size < len(keys) - len(old):
        first_left_out, *new = priorities.argpartition(-size - 1)[-size - 1 :]
        rows = np.append(old, new).astype(np.int64)
        chances = (weights[rows] / priorities[first_left_out]).clip(max=1)
    else:
        rows, chances = np.arange(len(keys)), np.ones(len(keys))
    drawn = zip(keys.gather(rows), chances.tolist(), strict=True)
    return {key: max(chance, earlier.get(key, 0)) for key, chance in drawn}
