"""Drawing items with known probabilities, by priority sampling (Duffield, Lund and Thorup, 2007).

Each item has a weight and a random number, and those whose weight over their number is largest are
drawn. The number is a hash of the item. So the order of the rows changes nothing, and in a later
round, whatever its weights, an item's chance is simply the largest that any round gave it.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from goldkey.arrays import Array, Floats, distinct
from goldkey.threads import ordered_map

Chances = dict[str, float]

_RANK_OFFSET = 20
"""Weights fall as 1 / (rank + 20), which spends about as many marks on each tenfold of the ranks
below the first few dozen. See the benchmark of samples for what that gains."""
_RANK_STEP = 1.1
"""Ranks within a tenth of each other share a weight, which spares finding each item's rank."""
_MARGIN = 10
"""An item is not weighed if its priority must be this many times too low to be drawn."""
_MEMBERS_PER_OUTSIDER = 3.5
"""So two marks in nine go to outsiders, and each cluster has three members before its first."""

_BLOCK_BYTES = 2**17
"""Text is hashed in blocks that stay in the processor's cache."""
_BASE = 0xD1342543DE82EF95  # Any odd number serves; this is a multiplier of Steele and Vigna's.
_GAMMA, _MIXING = 0x9E3779B97F4A7C15, ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
"""SplitMix64's constants."""


def random_numbers(keys: pl.Series, seed: int) -> Floats:
    """Uniform between 0 and 1, and the same for a key whatever stands beside it.

    Each is Karp and Rabin's hash of the key's bytes, mixed as in SplitMix64. Later rounds of stored
    sheets rely on it, so it must never change, as Polars' own hash does between versions.
    """
    lengths = keys.str.len_bytes().to_numpy()
    step = 1 + int(_BLOCK_BYTES / lengths.mean())
    firsts = range(0, len(keys), step)
    most = np.add.reduceat(lengths, firsts).max()
    bases = _BASE, pow(_BASE, -1, 2**64)
    powers, inverses = (np.full(most, base, np.uint64).cumprod() for base in bases)

    def of_block(first: int) -> Array:
        block = slice(first, first + step)
        text = np.frombuffer(keys[block].str.join("").cast(pl.Binary).item(), np.uint8)
        starts = lengths[block].cumsum(dtype=np.int64) - lengths[block]
        hashes = np.add.reduceat(text * powers[: len(text)], starts) * inverses[starts]
        hashes += seed * _GAMMA % 2**64
        for shift, multiplier in _MIXING:
            hashes = (hashes ^ hashes >> shift) * multiplier
        return np.asarray((hashes + 0.5) / 2.0**64)

    return np.concatenate(list(ordered_map(of_block, firsts)))


def rank_bands(scores: Array) -> tuple[Array, Floats]:
    """From the bottom up, each band's lowest score, and its mean of 1 / (rank + 20)."""
    ordered, size = np.sort(scores), len(scores)
    ranks = (_RANK_STEP ** np.arange(np.log(size) / np.log(_RANK_STEP))).astype(np.int64)
    lowest = distinct(ordered[-np.append(ranks, size)])
    last = size - ordered.searchsorted(lowest) + _RANK_OFFSET + 0.5
    first = np.append(last[1:], _RANK_OFFSET + 0.5)
    return lowest, np.log(last / first) / (last - first)


def draw(
    keys: pl.Series, numbers: Floats, rankings: Sequence[Array], size: int, earlier: Chances
) -> Chances:
    """The `earlier` keys and `size` more, each with its chance of being drawn in any round."""
    bands = list(ordered_map(rank_bands, rankings))
    # Of a long list, only the top `share` of a ranking or of the numbers can be drawn.
    share = (_MARGIN * (size + len(earlier) + _RANK_OFFSET) / len(keys)) ** 0.5
    is_candidate = numbers < share
    for scores, (lowest, means) in zip(rankings, bands, strict=True):
        is_candidate |= scores >= lowest[means[:-1].searchsorted(1 / (share * len(keys)))]
    rows = np.flatnonzero(is_candidate)

    weights = np.zeros(len(rows))
    for scores, (lowest, means) in zip(rankings, bands, strict=True):
        weights += means[lowest.searchsorted(scores[rows], "right") - 1]
    candidates = pl.DataFrame({"key": keys[rows], "weight": weights, "number": numbers[rows]})
    is_old, priority = pl.col("key").is_in(list(earlier)), pl.col("weight") / pl.col("number")
    new = candidates.remove(is_old).with_columns(priority=priority)
    new = new.top_k(size + 1, by="priority").sort("priority", descending=True)
    # An item is drawn if its priority beats that of the first that is left out.
    threshold = new[size, "priority"] if size < len(new) else weights.min()
    drawn = [*candidates.filter(is_old).rows(), *new.head(size).rows()]
    chances = {key: min(float(weight / threshold), 1.0) for key, weight, *_ in drawn}
    return chances | {key: max(chance, chances.get(key, 0)) for key, chance in earlier.items()}


def draw_pairs(pairs: pl.DataFrame, size: int, seed: int, earlier: Chances) -> Chances:
    """As `draw`, for documents and names. The clusters take turns, so that each gets its share.

    Members come in random order, and outsiders from the nearest on. The estimates weigh a
    cluster's members alike, so each chance is given as 1.
    """
    is_member = pl.col("is_member")
    order = pl.when(is_member).then("random").otherwise(-pl.col("score"))
    place = order.rank("ordinal").over("cluster", is_member)
    turn = pl.when(is_member).then(place).otherwise(_MEMBERS_PER_OUTSIDER * place)
    shuffled = pairs.with_columns(random=random_numbers(pairs["key"], seed)).sort("random")
    keys = shuffled.sort(turn, "random")["key"]
    return dict.fromkeys([*earlier, *keys.filter(~keys.is_in(list(earlier))).head(size)], 1.0)
