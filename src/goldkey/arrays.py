"""Array types, and the few NumPy idioms that more than one core needs."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

# Once glibc has seen so large a block freed, it keeps the memory of temporary arrays for the next
# ones, in place of having the kernel clear it every time.
np.empty(30 * 2**20, np.uint8)


def starts_run(ordered: Array) -> Bools:
    """True at the first of each run of equal values."""
    starts = np.empty(len(ordered), dtype=bool)
    starts[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


def runs(ordered: Array) -> tuple[Array, Ints]:
    """The distinct values of a sorted array, and how often each occurs."""
    edges = np.append(starts_run(ordered), True).nonzero()[0]
    return ordered.take(edges[:-1]), edges[1:] - edges[:-1]


def distinct(values: Array) -> Array:
    """Sorted distinct values. Sorting beats `np.unique`, which hashes integers."""
    ordered = np.sort(values)
    return ordered.compress(starts_run(ordered))


def sort_together(keys: Ints, values: Array) -> None:
    """Sort both in place, by key and then by value. No value is below 0, and no key below -1."""
    bits = int(values.max(initial=0)).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.lexsort([values, keys])
        keys[:], values[:] = keys[order], values[order]
        return
    keys <<= bits  # Sorting values is far quicker than sorting indices.
    keys |= values
    keys.sort()
    np.bitwise_and(keys, (1 << bits) - 1, out=values, casting="unsafe")
    keys >>= bits


def ranges(starts: Array, lengths: Array) -> Ints:
    """`range(start, start + length)` for each pair, end to end."""
    before = np.cumsum(lengths) - lengths
    places: Ints = np.repeat(starts - before, lengths) + np.arange(lengths.sum(), dtype=np.int64)
    return places


def portions(ends: Array, size: int) -> list[tuple[int, int]]:
    """Ranges of items that weigh about `size` each. `ends` has the running total of the weights."""
    cuts = ends.searchsorted(np.arange(size, ends[-1:].sum(), size, dtype=ends.dtype))
    return list(pairwise(sorted({0, *cuts.tolist(), len(ends)})))


def look_up(ordered: Array, wanted: Array) -> tuple[Ints, Bools]:
    """Where each wanted value stands in a sorted array, and whether it is there at all."""
    places = ordered.searchsorted(wanted)
    found = places < len(ordered)
    found[found] = ordered[places[found]] == wanted[found]
    return places, found


def in_rows(matrix: Array, columns: Ints) -> Array:
    """Each row's cells in its own row of `columns`."""
    return np.take_along_axis(matrix, columns, axis=1)


def reversed_order(values: Array) -> Array:
    """Values that sort the other way, and back. Unlike `-`, `~` overflows on no integer."""
    return -values if values.dtype.kind == "f" else ~values


def unit(vectors: Array) -> Array:
    """Each vector scaled to length 1."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Array = vectors / np.maximum(lengths, 1e-12)
    return scaled
