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
_BLOCK = 2**17
"""Items are weighed and drawn in blocks that stay in the processor's cache."""
_RANK_STEP = 1.1
"""Ranks within a tenth of each other share a weight, which spares finding each item's rank."""
_MEMBERS_PER_OUTSIDER = 3.5
"""So two marks in nine go to outsiders, and each cluster has three members before its first."""


def rank_weights(rankings: Sequence[Array]) -> Floats:
    """For each item, the sum of 1 / (rank + 20) over the rankings, in which higher is better."""
    bands, total = list(ordered_map(_bands, rankings)), np.zeros(len(rankings[0]))

    def add_block(start: int) -> None:
        block = slice(start, start + _BLOCK)
        for scores, (borders, means) in zip(rankings, bands, strict=True):
            total[block] += means[borders.searchsorted(scores[block], "right")]

    list(ordered_map(add_block, range(0, len(total), _BLOCK)))
    return total


def _bands(scores: Array) -> tuple[Array, Floats]:
    """The scores at which a higher band of ranks starts, and each band's mean weight."""
    ordered, size = np.sort(scores), len(scores)
    ranks = (_RANK_STEP ** np.arange(np.log(size) / np.log(_RANK_STEP))).astype(np.int64)
    lowest = distinct(ordered[-np.append(ranks, size)])  # The lowest score of each band.
    last = size - ordered.searchsorted(lowest) + _RANK_OFFSET + 0.5
    first = np.append(last[1:], _RANK_OFFSET + 0.5)
    return lowest[1:], np.log(last / first) / (last - first)


def random_numbers(keys: pl.Series, seed: int) -> Floats:
    """Uniform between 0 and 1, and the same for a key whatever stands beside it."""
    hashes = keys.hash(seed).hash(seed)  # Once leaves keys that are alike with related hashes.
    return np.asarray((hashes.to_numpy() + 0.5) / 2.0**64)


def draw(
    keys: pl.Series, weights: Floats, size: int, seed: int, earlier: Mapping[str, float]
) -> dict[str, float]:
    """`size` keys that are not among the `earlier`, and those too.

    Each has its chance of having been drawn in this round or an earlier one.
    """
    old = keys.is_in(list(earlier)).arg_true().to_numpy() if earlier else np.zeros(0, np.int64)
    if (random_numbers(keys[old], seed) > [earlier[key] for key in keys[old]]).any():
        # Another version of Polars hashed the earlier round. Its items then stand for themselves
        # alone, and this round for the rest, which is unbiased too, but less precise.
        earlier = dict.fromkeys(earlier, 1.0)

    def leading_rows(start: int) -> Array:
        block = slice(start, start + _BLOCK)
        priorities = weights[block] / random_numbers(keys[block], seed)
        count = min(size + len(old) + 1, len(priorities))
        return start + priorities.argpartition(-count)[-count:]

    new = np.setdiff1d(np.hstack([*ordered_map(leading_rows, range(0, len(keys), _BLOCK))]), old)
    priorities = weights[new] / random_numbers(keys[new], seed)
    order = (-priorities).argsort()
    rows = np.append(old, new[order[:size]])
    # An item is drawn if its priority beats that of the first that is left out.
    threshold = priorities[order[size]] if size < len(new) else weights.min()
    chances = (weights[rows] / threshold).clip(max=1)
    drawn = zip(keys.gather(rows), chances.tolist(), strict=True)
    return dict(earlier) | {key: max(chance, earlier.get(key, 0)) for key, chance in drawn}


def draw_pairs(
    pairs: pl.DataFrame, size: int, seed: int, earlier: Mapping[str, float]
) -> dict[str, float]:
    """As `draw`, for documents and names. The clusters take turns, so that each gets its share.

    Members come in random order, and outsiders from the nearest on. The estimates weigh a
    cluster's members alike, so each chance is given as 1.
    """
    is_member = pl.col("is_member")
    order = pl.when(is_member).then("random").otherwise(-pl.col("score"))
    place = order.rank("ordinal").over("cluster", is_member)
    turns = (
        pairs.with_columns(random=random_numbers(pairs["key"], seed))
        .sort("random")
        .with_columns(turn=pl.when(is_member).then(place).otherwise(_MEMBERS_PER_OUTSIDER * place))
        .remove(pl.col("key").is_in(list(earlier)))
    )
    return dict.fromkeys([*earlier, *turns.sort("turn", "random")["key"].head(size)], 1.0)
