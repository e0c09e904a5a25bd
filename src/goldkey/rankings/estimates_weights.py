"""Marks as stand-ins for the unmarked items, and a ranking's steps as the marks estimate them.

An item that was drawn with probability π counts as itself and as 1 / π − 1 unmarked items
(Horvitz and Thompson, 1952). The stand-ins are scaled to the true number of unmarked items, so a
stretch of the list that is marked throughout has its exact figures.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from goldkey.arrays import Array, Floats, starts_run
from goldkey.rankings.judged import Ranking
from goldkey.stats.intervals import Interval, share_interval
from goldkey.stats.steps import Steps, ratio

_TINY, _NEXT_TO_NONE = 1e-12, 1e-6


class Weights(NamedTuple):
    """Each has a row for each mark, and a column for each variant of the sample."""

    own: Array
    """1, or 0 for a mark that the variant leaves out."""
    stand_ins: Floats
    truth: Array

    @property
    def hits(self) -> Floats:
        return np.asarray((self.own + self.stand_ins) * self.truth)

    @classmethod
    def scaled(cls, own: Array, stand_ins: Floats, truth: Array, items: int) -> Self:
        stand_ins = stand_ins + _TINY * own  # Lest a variant have none at all.
        return cls(own, stand_ins * ratio(items - own.sum(axis=0), stand_ins.sum(axis=0)), truth)


class MarkedList:
    """Where the marked items stand in one whole ranking."""

    def __init__(self, marked: Ranking, unmarked: Ranking) -> None:
        self.ordered = ordered = np.concatenate([marked.scores, unmarked.scores])
        ordered.sort()
        self.ranking, self.length = marked, len(ordered) - marked.unlisted - unmarked.unlisted
        self.above = len(ordered) - ordered.searchsorted(marked.scores, "right")
        self.through = len(ordered) - ordered.searchsorted(marked.scores)

    def part_in_top(self, n: int) -> Floats:
        """For each mark 1 or 0; the tie at place n shares the places that are left."""
        part: Floats = (min(n, self.length) - self.above) / (self.through - self.above)
        return part.clip(0, 1)

    def hits_in_top(self, n: int, weights: Weights) -> Floats:
        """The marked hits, and the top's other items at the rate of their stand-ins."""
        own, stand_ins, truth = weights
        part = self.part_in_top(n)
        near = part + (_TINY / self.through) ** 2  # If the top has no mark, the nearest serve.
        rate = np.einsum("i,ij,ij->j", near, stand_ins, truth) / (near @ stand_ins + 1e-300)
        return np.asarray(part @ (own * truth) + (min(n, self.length) - part @ own) * rate)

    def precision_interval(self, n: int, weights: Weights) -> Interval:
        """Only the top's unmarked items are in doubt. `weights` has one variant."""
        part, truth = self.part_in_top(n), weights.truth[:, 0]
        known, unmarked = float(part @ truth), float(min(n, self.length) - part.sum())
        stand_ins, low, high = part * weights.stand_ins[:, 0], 0.0, 1.0
        if min(unmarked, stand_ins.sum()) > _NEXT_TO_NONE:
            # Kish's effective number of marks, less what the unmarked items' own luck takes.
            trials = 1 / (stand_ins @ stand_ins / stand_ins.sum() ** 2 + 1 / unmarked)
            low, high = share_interval(float(stand_ins @ truth / stand_ins.sum()), float(trials))
        # Items are whole, so the ends are rounded outwards.
        fewest, most = math.floor(unmarked * low), min(math.ceil(unmarked * high), unmarked)
        return (known + fewest) / n, (known + most) / n


@dataclass(frozen=True, eq=False, kw_only=True)
class EstimatedSteps(Steps):
    """Steps of weighted counts. The top n is that of the true ranks."""

    listed: MarkedList
    weights: Weights

    def hits_in_top(self, n: int) -> Array:
        return self.listed.hits_in_top(n, self.weights)

    def reciprocal_rank(self) -> Array:
        return Steps.reciprocal_rank(replace(self, hits=self.hits.round(), size=self.size.round()))


def estimated_steps(
    listed: MarkedList, weights: Weights, grades: Floats | None, never_found: int
) -> tuple[EstimatedSteps, Array]:
    """The steps, and the row of a mark in each."""
    counts, hits = weights.own + weights.stand_ins, weights.hits
    is_held, is_hit = listed.above < listed.length, weights.truth.any(axis=1)
    gains = hits if grades is None else hits * grades[:, None]
    found, none = hits.sum(axis=0), np.zeros(hits.shape[1])

    # The best order has the highest grades first. What is never found counts as of the lowest.
    levels = np.ones(len(hits)) if grades is None else grades
    (best, size, gain, above, _), _ = _ties(
        -levels[is_hit], *(x[is_hit] for x in (hits, hits, gains))
    )
    best[-1:] += never_found
    ideal = Steps(best, best, gain * ratio(best, size), above, above, none, none, none, none)

    ties, rows = _ties(np.where(is_held, listed.above, np.nan), hits, counts, gains)
    totals = found + never_found, counts.sum(axis=0) - found
    unlisted = ~is_held @ hits, ~is_held @ (counts - hits)
    return EstimatedSteps(*ties, *totals, *unlisted, ideal, listed=listed, weights=weights), rows


def _ties(places: Array, hits: Floats, counts: Floats, gains: Floats) -> tuple[list[Floats], Array]:
    """`Steps`' five arrays for the ties that hold a hit, and a row of each. NaN is no place."""
    order = places.argsort()[: np.count_nonzero(~np.isnan(places))]
    borders = np.flatnonzero(np.append(starts_run(places[order]), True))
    has_hit = np.diff(np.append(0, hits.any(axis=1)[order].cumsum())[borders]) > 0
    starts, ends = borders[:-1][has_hit], borders[1:][has_hit]
    sums = [
        np.vstack([np.zeros(x.shape[1]), x[order]]).cumsum(axis=0) for x in (hits, counts, gains)
    ]
    hits, counts, gains = (x[ends] - x[starts] for x in sums)
    return [hits, np.maximum(counts, hits), gains, sums[1][starts], sums[0][starts]], order[starts]
