"""Ranked lists reduced to what every figure needs: where their positives stand."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from goldkey.arrays import Array, Floats, Ints, ranges

_BY_STEP = "hits", "size", "gain", "above", "hits_above", "owner"


def ratio(part: Array, whole: Array) -> Floats:
    """`part / whole` for counts, with 0 / 0 as 0."""
    return np.divide(part, np.maximum(whole, 1e-12))


@dataclass(frozen=True, eq=False)
class Steps:
    """One list or many. A step is a score that a positive has, with all the items tied at it.

    A figure is written once over these arrays, and so serves one list, the list of each group,
    and each permutation. Steps run from the top down along the first axis. Permutations lie along a
    second axis; the steps of groups lie end to end, told apart by `owner`.
    """

    # For each step:
    hits: Array
    """Its positives."""
    size: Array
    """Its items."""
    gain: Array
    """The sum of its positives' grades; `hits` if marks are not graded."""
    above: Array
    """The items that rank higher."""
    hits_above: Array

    # For each list:
    positives: Array
    """All that count, whether the list holds them or not."""
    negatives: Array
    unlisted_hits: Array
    """The positives that only other lists hold. No step includes them."""
    unlisted_misses: Array
    ideal: "Steps | None" = None
    """The best possible order of the positives."""
    owner: Ints | None = None
    """With groups, the list that each step is in."""

    @cached_property
    def misses_above(self) -> Array:
        return np.subtract(self.above, self.hits_above)

    @cached_property
    def hits_through(self) -> Array:
        """The positives in each step and above it."""
        return np.add(self.hits_above, self.hits)

    @cached_property
    def through(self) -> Array:
        """The items in each step and above it."""
        return np.add(self.above, self.size)

    def each(self, by_list: Array) -> Array:
        """A value of each list, as a value of each of its steps."""
        return by_list if self.owner is None else by_list[self.owner]

    def total(self, by_step: Array) -> Array:
        """The sum over each list's steps."""
        if self.owner is None:
            return np.asarray(by_step.sum(axis=0))
        return np.bincount(self.owner, by_step, len(self.positives)).astype(np.float64, copy=False)

    def largest(self, by_step: Array) -> Array:
        """The largest among each list's steps, and at least 0."""
        if self.owner is None:
            return np.asarray(by_step.max(axis=0, initial=0))
        largest = np.zeros(len(self.positives))
        np.maximum.at(largest, self.owner, by_step)
        return largest

    def top(self, n: float) -> "Steps":
        """Only the steps that begin within the first n places."""
        if n not in self._tops:  # Several figures ask for the same.
            self._tops[n] = self._where(self.above < n)
        return self._tops[n]

    @cached_property
    def _tops(self) -> dict[float, "Steps"]:
        return {}

    def _where(self, is_kept: Array) -> "Steps":
        """In one list, the steps kept must be its first; in permutations, those kept in any."""
        if is_kept.all():
            return self
        in_any = is_kept.any(axis=1) if is_kept.ndim > 1 else is_kept
        kept = slice(np.count_nonzero(in_any)) if self.owner is None else np.flatnonzero(is_kept)
        by_step = {name: x[kept] for name in _BY_STEP if (x := getattr(self, name)) is not None}
        return replace(self, **by_step)

    def average_precision(self) -> Array:
        """Each positive has the precision at the end of its tie."""
        return ratio(self.total(self.hits * ratio(self.hits_through, self.through)), self.positives)

    def roc_area(self, max_fpr: float) -> Array:
        """Up to a false-positive rate. Here alone, unlisted items count: as tied last."""

        def area(hits: Array, tied_misses: Array, room: Array) -> Array:
            """`room` is how many more negatives may pass before the area ends."""
            if max_fpr == 1:
                return np.multiply(hits, room - tied_misses / 2)
            room = np.maximum(room, 0)
            passed = np.minimum(room, tied_misses)
            share = np.where(tied_misses > 0, ratio(passed, tied_misses), 1)
            return np.asarray(hits * share * (room - passed / 2))

        limit, pairs = max_fpr * self.negatives, self.positives * self.negatives
        top = self if max_fpr == 1 else self._where(self.misses_above < self.each(limit))
        listed = top.total(area(top.hits, top.size - top.hits, top.each(limit) - top.misses_above))
        room = limit - (self.negatives - self.unlisted_misses)
        unlisted = area(self.unlisted_hits, self.unlisted_misses, room)
        return ratio(listed + unlisted, pairs)

    def hits_range_in_top(self, n: int) -> tuple[Array, Array]:
        """The fewest and the most, over the orders of a tie."""
        top = self.top(n)
        taken = top._taken(n)
        fewest = np.maximum(taken - (top.size - top.hits), 0)
        return top.total(fewest), top.total(np.minimum(taken, top.hits))

    def hits_in_top(self, n: int) -> Array:
        """Inside a tie, the expectation over its orders."""
        top = self.top(n)
        return top.total(ratio(top.hits * top._taken(n), top.size))

    def _taken(self, n: int) -> Array:
        """How many of each step's places are among the first n."""
        return np.asarray(np.minimum(np.maximum(n - self.above, 0), self.size))

    def discounted_gain(self, n: int | None = None) -> Array:
        """DCG: each grade over log2(1 + its place). Tied items share their places evenly."""
        steps = self if n is None else self.top(n)
        start, end = steps.above, steps.through
        if n is not None:
            start, end = np.minimum(start, n), np.minimum(end, n)
        discounts = 1 / np.log2(start + 2)
        if (is_tie := steps.size != 1).any() or start.ndim > 1:
            is_tie |= start.ndim > 1  # In a permutation, a step may be empty.
            discounts[is_tie] = ratio(_discounts(start[is_tie], end[is_tie]), steps.size[is_tie])
        return steps.total(steps.gain * discounts)

    def reciprocal_rank(self) -> Array:
        """One over the place of the first positive, averaged over the orders of its tie."""
        is_first = (self.hits_above == 0) & (self.hits > 0)
        above = self.above[is_first]
        hits, size = (np.ceil(x[is_first]).astype(np.int64) for x in (self.hits, self.size))
        # The chance that the first positive comes later than 40 times its usual place is 1e-17.
        reach = np.minimum(size - hits + 1, 40 * size // hits)
        tie, passed = np.arange(len(reach)).repeat(reach), ranges(np.zeros_like(reach), reach)
        is_hit = hits[tie] / (size[tie] - passed)  # Given that the `passed` before it are misses.
        misses = np.log1p(-np.where(is_hit < 1, is_hit, 0))
        before = misses.cumsum() - misses
        chances = is_hit * np.exp(before - before[reach.cumsum() - reach][tie])
        by_step = np.zeros(self.hits.shape)
        by_step[is_first] = np.bincount(tie, chances / (above[tie] + passed + 1), len(reach))
        return self.total(by_step)


def ideal_steps(grades: Floats, counts: Array, owner: Ints | None = None, lists: int = 1) -> Steps:
    """Lists of positives alone: `counts` of each of the `grades`, which descend in each list."""
    above = counts.cumsum() - counts
    if owner is not None:
        above -= above[owner.searchsorted(owner)]
    none = np.zeros(lists)
    return Steps(counts, counts, grades * counts, above, above, none, none, none, none, owner=owner)


def _discounts(start: Array, end: Array) -> Floats:
    """The sum of the discounts of the places after `start`, up to `end`."""
    sums = np.arange(1.0, int(end.max(initial=0)) + 3)  # Becomes the sum up to each place.
    sums[0] = np.inf
    np.reciprocal(np.log2(sums, out=sums), out=sums).cumsum(out=sums)

    def up_to(places: Array) -> Floats:
        whole = places.astype(np.int64)
        return np.asarray(sums[whole] + (places - whole) * (sums[whole + 1] - sums[whole]))

    return up_to(end) - up_to(start)
